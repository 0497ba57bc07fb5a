import re
from difflib import SequenceMatcher
from functools import cache

from django import template
from django.core.signals import request_started
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import OSA

from curation.models import Code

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


@cache
def _type_labels() -> dict[str, str]:
    return dict(Code.objects.filter(kind=Code.Kind.ORGANISATION).values_list("key", "label"))


# One query serves a whole page, and a renamed type shows on the next.
request_started.connect(lambda **_: _type_labels.cache_clear(), weak=False)


@register.filter
def type_label(key: str) -> str:
    return _type_labels().get(key, key).lower()
