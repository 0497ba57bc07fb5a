from django import template
from django.utils.html import format_html

from analysis.queries.results import Cell
from analysis.views.result_choices import address_of

register = template.Library()


@register.filter
def opens(cell: Cell) -> str:
    """A count, as a link to its articles."""
    if not cell.n:
        return format_html('<span class="muted">{}</span>', 0)
    return format_html('<a href="{}">{}</a>', address_of(cell.conditions), f"{cell.n:,}")


@register.filter
def address(cell: Cell) -> str:
    return address_of(cell.conditions)


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


@register.filter
def ratio(value: float) -> str:
    return f"{value:.2f}" if value >= 0.1 or not value else f"{value:.2g}"
