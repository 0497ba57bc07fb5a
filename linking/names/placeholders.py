"""Recognise the obvious stand-ins for a name, such as "several companies". People mark the rest."""

import re

from rapidfuzz.distance import OSA

from linking.names.normalise import split_words

# Phrases are compared without spaces, which typing slips often move.
_SHORT = frozenset({"", "na", "nil", "none", "null", "unknown", "unnamed", "other", "others", "various", "several"})
_LONG = (
    "noentity",
    "notapplicable",
    "notavailable",
    "notdisclosed",
    "notnamed",
    "notreported",
    "notspecified",
    "notstated",
    "undisclosed",
    "unspecified",
    "unspecifiedentity",
    "pharmaceuticalcompanies",
    "pharmaceuticalindustry",
    "severalcompanies",
    "severalpharmaceuticalcompanies",
    "variouscompanies",
    "variouspharmaceuticalcompanies",
    "multiplecompanies",
    "multiplepharmaceuticalcompanies",
)
_HOW_MANY = (
    "a number of|a variety of|anonymous|different|many|multiple|numerous|other|several|some|undisclosed|unknown|"
    "unnamed|unspecified|various"
)
_WHICH = "and|biotech|biotechnology|commercial|device|drug|industry|law|medical|pharma|pharmaceutical|private"
_WHAT = (
    "compan(?:y|ies)|corporations?|donors?|entit(?:y|ies)|firms|funders?|institutions|manufacturers|"
    "organi[sz]ations?|sources|sponsors?"
)
_VAGUE = re.compile(rf"(?:(?:{_HOW_MANY}) )+(?:(?:{_WHICH}) )*(?:{_WHAT})|(?:(?:{_WHICH}) )*(?:companies|industry)")
_COMPANIES = re.compile(r"\b(?:compan(?:y|ies)|corporations?|firms|industry|manufacturers)\b", re.IGNORECASE)


def is_placeholder(name: str) -> bool:
    text = " ".join(split_words(name)).casefold().removeprefix("the ")
    letters = text.replace(" ", "")
    if letters in _SHORT or _VAGUE.fullmatch(text):
        return True
    return any(OSA.distance(letters, phrase, score_cutoff=1) <= 1 for phrase in _LONG)


def stands_for_companies(placeholder: str) -> bool:
    return bool(_COMPANIES.search(placeholder))
