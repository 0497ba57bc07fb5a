"""A chart is an SVG at an address of its own, so that a page never waits for it and it downloads as it is shown."""

import io
import threading
from collections.abc import Callable
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from django.http import HttpResponse

from curation.formats.graphs import without_forbidden

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#999933"]
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler('color', {[colour[1:] for colour in COLOURS]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "coi",
    # A name with two dollar signs is not a formula.
    "text.parse_math": False,
}
# Matplotlib's settings and fonts are shared by all threads.
_drawing = threading.Lock()


def chart(draw: Callable[["Figure"], object], width: float = 6, height: float = 3.4) -> HttpResponse:
    # Imported here, since it would add half a second to every command.
    import matplotlib
    from matplotlib.figure import Figure

    svg = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE):
        figure = Figure((width, height), layout="constrained")
        draw(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return HttpResponse(svg.getvalue(), "image/svg+xml", headers={"Content-Security-Policy": policy})


def footnote(figure: "Figure", note: str) -> None:
    """A chart that leaves its page must still say what it counts."""
    text = fill(shorten(without_forbidden(note), 900), int(18 * figure.get_figwidth()))
    figure.supxlabel(text, x=0.01, ha="left", fontsize=7, color="#555555")
