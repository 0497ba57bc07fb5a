"""The people in a text, apart from their sites, degrees and roles."""

import re

_WORD = r"[A-ZÀ-Þ][a-zß-ž’'-]+(?:[A-Z][a-z]+)?"
_NAME = re.compile(rf"(?:[A-Z][. -]*){{1,3}} {_WORD}|{_WORD}(?: [A-Z]\.?)* {_WORD}|{_WORD} [A-Z]{{1,3}}")
_SITE = re.compile("Hospital|Universit|Cent|Institut|Clinic|Group|Committee|Study|Medic")


def names_in(text: str) -> list[str]:
    """As written, in order, each once."""
    parts = (part.strip(" .") for part in re.split(r"[,;:\n]| and |\(.*?\)", text))
    return list(dict.fromkeys(part for part in parts if _NAME.fullmatch(part) and not _SITE.search(part)))
