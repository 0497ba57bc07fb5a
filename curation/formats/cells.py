"""How text is kept safe in a spreadsheet's cell, and comes back out unchanged."""

import re
import unicodedata
from datetime import UTC, datetime

Cell = str | int | float | None

# Text that starts with quotes before a trigger is guarded too, or reading could not tell its quote from ours.
_TRIGGER = r"(?:\s*[=+\-@＝＋－＠]|[\t\r\n])"
_NEEDS_GUARD = re.compile(f"'*{_TRIGGER}")
_GUARDED = re.compile(f"'+{_TRIGGER}")

# A workbook's cell holds 32,767 UTF-16 units, and a character takes up to two.
WORKBOOK_CELL_UNITS = 32_767
CONTINUED = re.compile(r"(.+) \(continued \d+\)", re.DOTALL)

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,.' ]\d{3})+")
_NUMBER = re.compile(r"\d{1,15}(?:[.,]\d{1,15})?(?:[eE]\+?\d{1,2})?")


def whole_number(text: str) -> int | None:
    """As spreadsheets and scripts write one: 1200, 1,200, 1.200, 1200.0 or 1.2e+03. None for anything else."""
    plain = unicodedata.normalize("NFKC", text[:40]).strip()
    if _GROUPED.fullmatch(plain):
        return int(re.sub(r"\D", "", plain))
    if _NUMBER.fullmatch(plain) and (number := float(plain.replace(",", "."))).is_integer():
        return int(number)
    return None


def moment(text: str) -> datetime | None:
    """A time in ISO 8601, in UTC unless it says otherwise. None for anything else, since 01/02 is ambiguous."""
    try:
        time = datetime.fromisoformat(text.strip())
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def guard(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if _GUARDED.match(text) else text


def pieces(text: str) -> list[str]:
    """The text in parts that each fit a workbook's cell."""
    size = WORKBOOK_CELL_UNITS // 2
    if len(text) <= size or len(text.encode("utf-16-le")) // 2 <= WORKBOOK_CELL_UNITS:
        return [text]
    return [text[start : start + size] for start in range(0, len(text), size)]
