import re
from difflib import SequenceMatcher

from django import template
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import OSA

register = template.Library()


@register.filter
def differing_from(name: object, other: object) -> SafeString:
    """The name, with what the other lacks marked: letters where they are nearly the same, else words."""
    text, rival = str(name or ""), str(other or "")
    close = OSA.distance(text, rival) <= 2
    pieces = [list(each) if close else re.findall(r"\w+|\W", each) for each in (text, rival)]
    parts = []
    for change, start, end, _, _ in SequenceMatcher(None, pieces[0], pieces[1], autojunk=False).get_opcodes():
        piece = "".join(pieces[0][start:end])
        parts.append(
            format_html("<mark>{}</mark>", piece) if piece and change != "equal" else conditional_escape(piece)
        )
    return mark_safe("".join(parts))


@register.filter
def type_label(key: str) -> str:
    return key.replace("_", " ")
