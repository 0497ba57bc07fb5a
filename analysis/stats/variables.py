"""Columns that R, Stata and Excel all read as they are meant."""

import re
from collections.abc import Iterable, Sequence

from anyascii import anyascii

Value = str | int | float | None

LONGEST_NAME = 32
# R's reserved words, then Stata's and Mata's, in lower case as every name here is.
_RESERVED = re.compile(
    "if|else|repeat|while|function|for|in|next|break"
    r"|byte|double|float|int|long|str\d+|strl|using|with"
    "|aggregate|array|boolean|case|catch|class|colvector|complex|const|continue|default|delegate|delete|do|eltypedef"
    "|end|enum|explicit|export|external|friend|global|goto|inline|local|pragma|protected|quad|rowvector|short|typedef"
    "|typename|virtual"
)
# No leading zero and at most 15 digits, or a code would not survive as a number.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,17})?")
_UNPRINTABLE = re.compile(r"[\s\0-\x1f\x7f-\x9f]+")
# How R, Stata and spreadsheets write a missing number.
_MISSING = {"na", "n/a", "nan", "#n/a", "."}


class VariableNames:
    """Hands out names that are valid everywhere, and none twice."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, wanted: str, endings: Sequence[str] = ()) -> str:
        """The nearest free name. Its forms with each ending are then taken too, and are as valid."""
        stem = re.sub(r"[^a-z0-9]+", "_", anyascii(wanted).lower()).strip("_") or "unnamed"
        if stem[0].isdigit() or _RESERVED.fullmatch(stem):
            stem = f"x_{stem}"
        room = LONGEST_NAME - max(map(len, endings), default=0)
        name, copies = stem[:room].rstrip("_"), 1
        while self._taken.intersection(forms := [name + ending for ending in ("", *endings)]):
            copies += 1
            name = f"{stem[: room - len(str(copies)) - 1].rstrip('_')}_{copies}"
        self._taken.update(forms)
        return name


def one_line(text: str) -> str:
    """Stata ends a row at any line break, even inside quotes."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text).strip()


def typed(texts: Sequence[str | None]) -> list[Value]:
    """Numbers if every text that is not missing is one, and otherwise lines of text. None for a blank."""
    lines = {text: one_line(text).strip() for text in set(texts) if text}
    given = {text: line for text, line in lines.items() if line and line.lower() not in _MISSING}
    values: dict[str | None, Value]
    if given and all(map(_NUMBER.fullmatch, given.values())):
        values = {text: int(n) if (n := float(line)).is_integer() else n for text, line in given.items()}
    else:
        values = {text: line for text, line in lines.items() if line}
    return list(map(values.get, texts))
