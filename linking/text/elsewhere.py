"""Statements that send the reader to forms held elsewhere, and declare no interests themselves.

This is a hint about what to recode. It never stands in for a coder's answer.
"""

import re

_POINTER = re.compile(
    r"\b(?:disclosures?|disclosure (?:forms?|statements?)|(?:icmje|coi|interests?) (?:forms?|statements?))\b"
    r"(?: (?!and\b)[\w'’-]+){0,6}? (?:(?:are|is) (?:available|provided)|can be (?:viewed|found|accessed|downloaded))"
    r" (?:with|at|online|in|on|from|as)\b"
)
_DECLARATION = re.compile(
    r"\bno (?:other )?(?:potential |relevant )?(?:conflicts?|competing)|\bnone (?:was |were )?(?:disclos|declar|report)"
    r"|\breport(?:s|ed)? (?:receiv|being|hav|serv|hold|own|that|no\b|grant|personal)"
    r"|\bdeclares?\b|\bnothing to disclose"
    r"|\b(?:consultancies|honoraria|employment|grants received):|\b(?:consulting|lecture|personal) fees"
)
# Words that every pointer holds. Plain ones are found many times as fast as a pattern.
_CUES = [re.compile(words) for words in (" available ", " provided ", " can be ")]
_SUBJECTS = ("disclosure", "icmje", "coi ", "interest")


def only_points_elsewhere(statement: str) -> bool:
    for cue in _CUES:
        for found in cue.finditer(statement):
            around = statement[max(found.start() - 100, 0) : found.end() + 30].lower()
            if any(word in around for word in _SUBJECTS) and _POINTER.search(" ".join(around.split())):
                return not _DECLARATION.search(statement.lower())
    return False
