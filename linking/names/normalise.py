"""Two forms of a name: the tidy one that is stored, and the preprocessed one that is compared (thesis, 3.3.1)."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

# Each word that is compared, with the abbreviations, spellings and translations that stand for it.
_VARIANTS = {
    "and": "und et",
    "association": "assn assoc",
    "center": "centre ctr centro centrum zentrum",
    "centers": "centres",
    "clinic": "klinik kliniken klinikken",
    "company": "co cie",
    "corporation": "corp",
    "department": "dept dpt dep",
    "division": "div",
    "foundation": "fdn fondation fondazione fundacion fundacao fundacio stiftung",
    "government": "govt",
    "hospital": "hosp hopital hospitalet klinikum krankenhaus ospedale ospedaliera sairaala sjukhus sjukhuset sygehus "
    "sykehus ziekenhuis",
    "incorporated": "inc",
    "institute": "inst institut instituto istituto institutet instituut",
    "international": "intl",
    "laboratories": "labs laboratoires laboratorios",
    "laboratory": "lab laboratoire",
    "limited": "ltd",
    "ministry": "ministere ministerio ministero ministerium",
    "national": "natl nacional nazionale nationale",
    "organization": "organisation",
    "pharmaceuticals": "pharma pharm",
    "program": "programme",
    "saint": "st",
    "university": "univ universite universitat universitaet universidad universidade universita universiteit "
    "universitet universitaria universitario",
}
EXPANSIONS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}
_DOTTED_LETTERS = re.compile(r"\b(?:[A-Za-z]\.)+[A-Za-z]\b|\bA/S\b")
_INNER_AMPERSAND = re.compile(r"(?<=[A-Z]{2})&(?=[A-Z]{2})")
# French and Italian articles, and the possessive of an acronym.
_CLITICS = re.compile(r"\b(?i:[dl]|dell|all)['’`´](?=\w)|(?<=[A-Z]{2})['’]s\b")

STOP_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "through", "to", "with"}
    | {"de", "degli", "del", "della", "der", "des", "di", "du", "fur", "la", "le", "van", "voor", "y"}
    | {"das", "dei", "delle", "dos", "en", "les", "para", "per", "pour", "sur", "zur"}
    | {"da", "do", "el", "fuer", "im", "las", "los", "och", "og", "zu"}
)


class _Folding(dict[int, str]):
    """A table for `str.translate` that drops accents and turns punctuation into spaces."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in "'’`´ʼ":
            folded = ""
        elif character == "&":
            folded = " and "
        elif unicodedata.category(character)[0] not in "LMN":
            folded = " "
        elif "LATIN" in unicodedata.name(character, ""):
            folded = "".join(filter(str.isalnum, anyascii(character)))
        else:
            # Transliterating other scripts would merge names that only sound alike, as many Chinese ones do.
            folded = character
        self[code] = folded
        return folded


_FOLDING = _Folding()


def tidy(text: str) -> str:
    """The form in which a name is stored: Unicode NFC, with white space collapsed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def split_words(name: str) -> list[str]:
    """The words in their own letter case, without accents or punctuation. "U.S." is one word."""
    joined = _DOTTED_LETTERS.sub(lambda letters: letters[0][::2], unicodedata.normalize("NFC", name))
    if "&" in joined:
        joined = _INNER_AMPERSAND.sub("", joined)
    if not joined.isascii() or "'" in joined:
        joined = _CLITICS.sub(" ", joined)
    return joined.translate(_FOLDING).split()


@lru_cache(maxsize=200_000)
def expand(word: str) -> str:
    """The word in lower case, written out if it is a common abbreviation."""
    lower = word.casefold()
    return EXPANSIONS.get(lower, lower)


def preprocess(name: str) -> str:
    return " ".join(map(expand, split_words(name)))
