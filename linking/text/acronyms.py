"""Tell an author's initials from an acronym. On a long author list, almost any few capitals are someone's initials."""

import re
from collections.abc import Sequence
from itertools import pairwise

from linking.text.authors import Mention

_COMMON = frozenset(re.findall(r"\w+", "AIDS HIV TB UK US USA EU UN WHO NIH NHS MRC CDC FDA NCI GSK BMS MSD DNA CI"))
_LIST_GAP = re.compile(r",? (?:and |& )?")
_VERB = re.compile(r"(?:['’]s| (?:is|was|ha[sd]|did|wrote|led|holds|owns|reports|declares|serves|receives|[a-z]+ed))\b")
# "Bethesda, MD", "Ann Clark, MD" and "the SPORT trial".
_LEAD_IN = re.compile(r"\b(?:[A-Z][a-z]{2,},|[Tt]he) $")


def without_acronyms(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """A common acronym, a state or a degree counts as an author only before a verb, or in a list of initials."""

    def is_doubtful(mention: Mention) -> bool:
        written = text[mention.start : mention.end]
        if not (written.isalpha() and written[-2:].isupper()):
            return False
        return written in _COMMON or bool(_LEAD_IN.search(text, max(0, mention.start - 40), mention.start))

    doubtful = set(filter(is_doubtful, mentions))
    for pair in pairwise(mentions):
        left, right = (text[each.start : each.end] for each in pair)
        listed = _LIST_GAP.fullmatch(text, pair[0].end, pair[1].start)
        if listed and left.isupper() and right.isupper() and not all(map(is_doubtful, pair)):
            doubtful -= set(pair)
    return [mention for mention in mentions if mention not in doubtful or _VERB.match(text, mention.end)]
