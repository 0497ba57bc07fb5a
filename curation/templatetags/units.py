import re

from django import template

register = template.Library()


@register.filter
def counting(unit: str, n: int) -> str:
    """A unit such as "pairs of codings", in the singular for one."""
    return re.sub(r"^(\w+)s\b", r"\1", unit) if n == 1 else unit


@register.filter
def spaced(key: str) -> str:
    return key.replace("_", " ")
