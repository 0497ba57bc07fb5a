"""Words that say the same kind of thing, so that what is learned of one in a position serves for the others."""

import re
from functools import lru_cache

_CUES = {
    "grant": r"grants?|grantee|r01",
    "funding": r"fund(s|ed|ing)?|financ(ed|ial|ially|ing)|sponsor(ed|ship)",
    "support": r"support(s|ed|ing)?",
    "research": r"research|stud(y|ies)|trials?|projects?",
    "investigator": r"(co)?investigators?|pi",
    "speaking": r"speak\w*|spoken?|lectur(e|es|ed|ing)|talks?|presentations?|presenting|symposi\w+|bureaux?s?",
    "teaching": r"education\w*|teaching|cme|training|courses?",
    "consulting": r"consult\w*",
    "advice": r"advis\w+|advice",
    "board": r"(ad)?boards?|panels?|directors|trustees?",
    "committee": r"committees?|steering|dsmb|monitoring|adjudicat\w+",
    "honorarium": r"honorar\w+",
    "fees": r"fees?|payments?|paid|compensat\w+|remunerat\w+|income",
    "travel": r"travel\w*|accommodations?|attend\w*|expenses|reimburs\w+|hospitality|trips?|congress\w*",
    "equity": r"stocks?|stockholders?|shares?|sharehold\w+|equity|options|owns?|owners?|ownership",
    "employment": r"employ(ee|ees|ed|ment)|works|worked|staff|officer|president|ceo",
    "former": r"former\w*|previous\w*|past|was|were|formerly",
    "patent": r"patent\w*|(co)?inventors?|inventions?",
    "licence": r"licen[cs]\w+",
    "royalty": r"royalt\w+",
    "founder": r"(co)?found(er|ers|ed|ing)",
    "testimony": r"testi(mony|fied|fy)|witness\w*|litigation|legal|lawsuits?|plaintiffs?|attorneys?",
    "award": r"award\w*|prize",
    "fellowship": r"fellow\w*",
    "scholarship": r"scholar\w*|studentships?|bursary",
    "chair": r"chairs?|professorships?",
    "salary": r"salar\w+|stipends?",
    "materials": r"donat\w+|suppl(y|ied|ies)|equipment|materials?|drugs?|medications?|devices?|placebos?|"
    r"kits?|reagents?",
    "institution": r"institution\w*|employers?|department|university|laboratory|hospital|unit|behalf",
    "industry": r"compan(y|ies)|manufacturers?|industry|pharmaceutical|entities|various|several|multiple|numerous",
    "thanks": r"thanks?|grateful|indebted|acknowledge",
}
_PATTERN = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _CUES.items()))
# These can declare a tie without naming anyone.
CUES_OF_UNNAMED = frozenset(
    {
        "patent",
        "royalty",
        "testimony",
        "industry",
        "consulting",
        "speaking",
        "honorarium",
        "equity",
        "grant",
        "committee",
    }
)


@lru_cache(maxsize=1 << 16)
def cue_of(word: str) -> str:
    found = _PATTERN.fullmatch(word)
    return (found.lastgroup or "") if found else ""


def cues_of(words: list[str]) -> list[str]:
    return [cue for cue in dict.fromkeys(map(cue_of, words)) if cue]
