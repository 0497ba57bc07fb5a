"""A zone's text, with the gaps that keep one person's name from running into what follows."""

import re

# Stands in for a line break while white space is collapsed. It is of Unicode's private use area.
LINE_BREAK = "\ue000"
_FOOTNOTE_LETTERS = re.compile(r"[a-z](, ?[a-z])*,?")


def apart(superscript: str | None) -> str | None:
    """Else Smith with footnote a would be Smitha."""
    return f" {superscript}" if superscript and _FOOTNOTE_LETTERS.fullmatch(superscript) else superscript


def as_lines(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, text.split(LINE_BREAK))))
