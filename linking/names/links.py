"""What ties a name to names in other groups. A run keeps this, so that its doubts can follow people's merges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from linking.names.doubts import Link
from linking.names.grouping import Grouping
from linking.names.linker import Linker
from linking.names.normalise import STOP_WORDS, preprocess
from linking.names.pool import Pool
from linking.names.words import core_words, word_statistics

_LONGEST_MENTION = 8
# A name of one word that this many registered organisations share, such as "Research", is mentioned by accident.
_EVERYDAY = 60


def cross_links(
    pool: Pool, linker: Linker, grouping: Grouping, uses: Sequence[int]
) -> tuple[list[list[Link]], list[str]]:
    """Each name's links, which both ends hold, and the wordings that their `reason` points into."""
    group = grouping.group.tolist()
    mentions = set(_mentions(pool, group, uses))
    scored = {(name, other): p for name, near in enumerate(grouping.neighbours) for other, p in near}
    scored |= {(other, name): p for (name, other), p in scored.items()}
    pairs = sorted(
        {
            (min(a, b), max(a, b))
            for a, b in {*mentions, *scored, *_namesakes(pool, group, uses)}
            if group[a] != group[b]
        }
    )
    left, right = [a for a, _ in pairs], [b for _, b in pairs]
    unscored = [each for each in pairs if each not in scored]
    probabilities = linker.probabilities(pool, [a for a, _ in unscored], [b for _, b in unscored])
    scored.update(zip(unscored, probabilities.tolist(), strict=True))

    wordings: dict[str, int] = {}
    links: list[list[Link]] = [[] for _ in group]
    for (a, b), phrases in zip(pairs, linker.reasons(pool, left, right), strict=True):
        reason = wordings.setdefault(", ".join(phrases), len(wordings))
        p, forth, back = round(scored[a, b], 3), int((a, b) in mentions), int((b, a) in mentions)
        links[a].append(Link(b, p, forth, back, reason))
        links[b].append(Link(a, p, back, forth, reason))
    return links, list(wordings)


def _mentions(pool: Pool, group: Sequence[int], uses: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Pairs in which the first name holds the whole of the second, as a unit's name often holds its parent's."""
    words = [[word for word in preprocess(name).split() if word not in STOP_WORDS] for name in pool.names]
    counts = word_statistics().counts
    bearers = defaultdict(list)
    for name, own in enumerate(words):
        everyday = len(own) == 1 and (len(own[0]) < 2 or counts.get(core_words(own)[0], 0) > _EVERYDAY)
        if own and not everyday and not pool.placeholders[name]:
            bearers[tuple(own)].append(name)
    bearer = {run: min(names, key=lambda name: (-uses[name], pool.names[name])) for run, names in bearers.items()}
    for name, own in enumerate(words):
        reach = 0
        for start in range(len(own) if not pool.placeholders[name] else 0):
            # The longest run only: "Institute of Health" inside "National Institute of Health" is no mention.
            for end in range(min(len(own), start + _LONGEST_MENTION), max(start, reach), -1):
                if (other := bearer.get(tuple(own[start:end]))) is not None and end - start < len(own):
                    reach = end
                    if group[other] != group[name]:
                        yield name, other
                    break


def _namesakes(pool: Pool, group: Sequence[int], uses: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each name, with the most used name of the groups that most often use one of its rare words."""
    counts = word_statistics().counts
    bearers: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for name, core in enumerate(pool.cores):
        for word in () if pool.placeholders[name] else set(core):
            if len(word) > 2 and counts.get(word, 0) <= _EVERYDAY:
                bearers[word][group[name]].append(name)
    for by_group in bearers.values():
        if 1 < len(by_group) <= _EVERYDAY:
            chiefs = [min(names, key=lambda name: (-uses[name], pool.names[name])) for names in by_group.values()]
            chiefs.sort(key=lambda name: (-sum(uses[each] for each in by_group[group[name]]), pool.names[name]))
            yield from ((name, chief) for name in chiefs for chief in chiefs[:2])
