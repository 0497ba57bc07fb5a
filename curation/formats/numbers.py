"""Numbers as people and spreadsheets write them. A table's other numbers tell what the mark in 1,200 means."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+)(?:[{mark}]\d*)?)(?<=[\d{mark}])(?:e[-+]?\d\d?)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}


def _readings(cell: str) -> dict[str, Decimal]:
    """Its value under each decimal mark that it could have."""
    text = unicodedata.normalize("NFKC", cell[:80]).strip().lower().replace("−", "-").replace("’", "'")
    return {
        mark: Decimal(re.sub(rf"[^-+\de{mark}]", "", text).replace(mark, "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text) and re.match(r"[-+]?[.,]?\d", text)
    }


def decimal_mark(cells: Iterable[str], semicolons: bool) -> str:
    """The point, unless the cells show the comma. Nothing where that cannot be told."""
    shown = {mark for cell in set(cells) if len(readings := _readings(cell)) == 1 for mark in readings}
    return shown.pop() if len(shown) == 1 else "" if shown or semicolons else "."


def plain_number(cell: str, mark: str) -> str:
    """With a point and no grouping. What is no number stays as it is. Raises a ValueError if it could be two."""
    readings = _readings(cell)
    values = sorted({readings[mark]} if mark in readings else set(readings.values()))
    if len(values) > 1:
        small, large = (format(each.normalize(), "f") for each in values)
        advice = "Leave out a thousands separator, or add a 0 to three decimals."
        raise ValueError(f"{cell.strip()} could be {small} or {large}. {advice}")
    # A spreadsheet's own results, such as 0.1 + 0.2, have noise past 15 decimals.
    return f"{values[0]:.15f}" if values else cell
