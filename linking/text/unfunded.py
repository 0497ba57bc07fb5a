import re

_NO_FUNDING = re.compile(
    r"\b(?:funding|financial support|grant support|funding sources?|funding/support|sponsors?)\s*[:.]\s*"
    r"(?:none|nil)\b(?! of)"
    r"|\b(?:no|without|not receive any) (?:(?:specific|external|outside|dedicated|direct|sources? of) )*"
    r"(?:grants? from any\b|(?:funding|financial support)\b"
    r"(?! (?:source|bod|agenc|organi|from|with|for this activity|for their)))"
    r"|\b(?:was|is) (?:not funded|unfunded)\b",
    re.IGNORECASE,
)


def says_unfunded(statement: str) -> bool:
    """A starting point for a coder, who sees it and can change it."""
    return bool(_NO_FUNDING.search(statement))
