"""Bytes as text, for every kind of file that does not state its encoding."""

import re

import ftfy

_WINDOWS = "sloppy-windows-1252"
# Accents and punctuation where writing has them. Either encoding, misread as the other, puts them elsewhere.
_NATURAL = re.compile(r"(?!ís\b)(?:\B[ß-öø-ÿ]|[ß-öø-ÿ]\B)|\b[À-Þ][a-z]|[’–—“”®](?![a-rt-z])|(?<=\b[dlDL])’")


def guess_text(content: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    text, encoding = ftfy.guess_bytes(content)
    # ftfy takes lines that end in CR alone as proof of Mac Roman, but Windows-1252 is saved with them too.
    if encoding == "macroman":
        other = content.decode(_WINDOWS)
        if len(_NATURAL.findall(other)) > len(_NATURAL.findall(text)):
            return other, _WINDOWS
    return text, encoding
