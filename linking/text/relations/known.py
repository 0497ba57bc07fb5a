"""How often coders have used a name, by its checksum. It is one hint among many: most names in a new study are new."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from zlib import crc32

from linking.text.author_names import fold
from linking.text.relations.reading import Reading

_MOST_TOKENS = 14
_LEVELS = (1, 2, 4, 12)

Known = dict[tuple[int, int], int]


def checksum(name: str) -> int:
    return crc32(fold(name).encode())


def count_uses(articles: Iterable[Iterable[str]]) -> Counter[int]:
    return Counter(key for names in articles for key in {checksum(name) for name in names if name})


def known_spans(reading: Reading, uses: Mapping[int, int], own: Collection[int] = ()) -> Known:
    """Token spans with a level of familiarity. In training an article's `own` use is left out, as a new one's is."""
    folded = [fold(token).encode() for token in reading.tokens]
    found = {}
    for start, token in enumerate(reading.tokens):
        if not folded[start] or (token.islower() and reading.tokens[start - 1] not in (",", "and", "from", "for")):
            continue
        key = 0
        for end, part in enumerate(folded[start : start + _MOST_TOKENS], start + 1):
            key = crc32(part, key)
            if part and key in uses and (count := uses[key] - (key in own)) > 0:
                found[start, end] = sum(count >= level for level in _LEVELS)
    return found
