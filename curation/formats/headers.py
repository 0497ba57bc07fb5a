"""The ways in which people head a column."""

import unicodedata
from collections.abc import Mapping, Sequence

# Each column's name, with its other spellings from the surest to the vaguest.
Spellings = Mapping[str, Sequence[str]]


def caseless(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold(text: str) -> str:
    """What is left of a heading or a type without case, spaces and punctuation."""
    return "".join(filter(str.isalnum, caseless(text))).replace("organiz", "organis")


def find_columns(header: Sequence[str], spellings: Spellings) -> dict[str, int]:
    """Each column's index. Its surest spelling wins, so `text` beside `statement` is just another column."""
    indexes = {fold(heading): index for index, heading in reversed(list(enumerate(header))) if len(heading) < 100}
    found = {}
    for column, others in spellings.items():
        for spelling in (column, *others):
            if (index := indexes.pop(fold(spelling), None)) is not None:
                found[column] = index
                break
    return found
