"""DOIs, PMIDs, PMCIDs and ORCIDs, each in one spelling. Anything else gives an empty string."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:? ?)?(10\.\d{1,9}(?:\.\d+)*/\S{1,230})", re.I)
_PMID = re.compile(r"(?:(?:pmid|medline):? ?)?([1-9]\d{0,8})(?:\.0)?", re.I)
_PMCID = re.compile(r"(?:pmcid:? ?)?(?:pmc)?([1-9]\d{0,8})(?:\.\d+)?", re.I)
_ORCID = re.compile(r"(?<!\d)(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])(?!\d)", re.I)
# A smaller bare number is likelier to be a team's own numbering than a PMID.
_LEAST_PMID_DIGITS = 7

# From the surest. An accession is a database's own number, such as WOS:000444108200009.
KEYS = ("pmid", "pmcid", "doi", "accession")


def doi(text: str) -> str:
    found = _DOI.fullmatch(unquote(text.strip()) if "doi.org" in text else text.strip())
    return found[1].lower() if found else ""


def pmid(text: str) -> str:
    return found[1] if (found := _PMID.fullmatch(text.strip())) else ""


def pmcid(text: str) -> str:
    return f"PMC{found[1]}" if (found := _PMCID.fullmatch(text.strip())) else ""


def _accession(text: str) -> str:
    return text.strip()


def orcid(text: str) -> str:
    """With its check digit tested, since a mistyped one would join two people."""
    if not (found := _ORCID.search(text)):
        return ""
    digits, total = "".join(found.groups()).upper(), 0
    for digit in digits[:-1]:
        total = (total + int(digit)) * 2
    return "-".join(found.groups()).upper() if "0123456789X"[(12 - total % 11) % 11] == digits[-1] else ""


def is_orcid(identifier: str) -> bool:
    return len(identifier) == 19 and orcid(identifier) == identifier


def keys_of(identifier: str, fields: Mapping[str, str | None]) -> dict[str, str]:
    """What an article can be matched by: its fields, and its identifier where that has the form of one."""
    own = {
        "pmid": pmid(identifier) if len(identifier) >= _LEAST_PMID_DIGITS else "",
        "pmcid": pmcid(identifier) if identifier[:3].upper() == "PMC" else "",
        "doi": doi(identifier),
    }
    readers = zip(KEYS, (pmid, pmcid, doi, _accession), strict=True)
    return {key: value for key, read in readers if (value := read(str(fields.get(key) or "")) or own.get(key))}
