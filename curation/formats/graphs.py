"""Write an undirected graph as GraphML or GEXF, the formats that networkx and Gephi read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from operator import itemgetter
from xml.sax.saxutils import escape

from curation.formats.output import ROWS_AT_ONCE, Cell, Format, Sheet

# XML cannot hold these, even as references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_ATTRIBUTES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


@dataclass(kw_only=True)
class Graph(Sheet):
    """As a sheet, it lists the edges: source, target and weight, then `edge_attributes` among other columns."""

    description: str
    # Each an id, a label, then `node_attributes`.
    nodes: Iterable[Sequence[Cell]]
    node_attributes: dict[str, type]
    edge_attributes: dict[str, type]

    @property
    def edges(self) -> Iterable[Sequence[Cell]]:
        """Each a source, a target and a weight, then `edge_attributes`."""
        return map(itemgetter(0, 1, 2, *map(self.header.index, self.edge_attributes)), self.rows)


def without_forbidden(text: str) -> str:
    return _FORBIDDEN.sub("\ufffd", text)


def _xml(cell: Cell) -> str:
    return escape(without_forbidden(cell), _IN_ATTRIBUTES) if isinstance(cell, str) else str(cell)


def _graphml(graph: Graph) -> Iterator[str]:
    xml = cache(_xml)
    node_keys, edge_keys = {"label": str, **graph.node_attributes}, {"weight": float, **graph.edge_attributes}

    def data(prefix: str, keys: Iterable[str], cells: Sequence[Cell]) -> str:
        given = zip(keys, cells, strict=False)
        return "".join(f'<data key="{prefix}{key}">{xml(cell)}</data>' for key, cell in given if cell not in (None, ""))

    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, prefix, keys in (("node", "", node_keys), ("edge", "e_", edge_keys)):
        for key, kind in keys.items():
            spelt = {str: "string", int: "int", float: "double"}[kind]
            yield f'<key id="{prefix}{key}" for="{owner}" attr.name="{key}" attr.type="{spelt}"/>'
    # Not a key of the graph, which Gephi's importer reports as an error.
    yield f'<graph edgedefault="undirected"><desc>{xml(graph.description)}</desc>'
    for node, *cells in graph.nodes:
        yield f'<node id="{xml(node)}">{data("", node_keys, cells)}</node>'
    for source, target, *cells in graph.edges:
        yield f'<edge source="{xml(source)}" target="{xml(target)}">{data("e_", edge_keys, cells)}</edge>'
    yield "</graph></graphml>"


def _gexf(graph: Graph) -> Iterator[str]:
    xml = cache(_xml)

    def values(keys: Iterable[str], cells: Sequence[Cell]) -> str:
        given = ((key, cell) for key, cell in zip(keys, cells, strict=False) if cell not in (None, ""))
        listed = "".join(f'<attvalue for="{key}" value="{xml(cell)}"/>' for key, cell in given)
        return f"<attvalues>{listed}</attvalues>"

    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">'
    yield f"<meta><creator>COI Curator</creator><description>{xml(graph.description)}</description></meta>"
    yield '<graph defaultedgetype="undirected" mode="static">'
    for owner, attributes in (("node", graph.node_attributes), ("edge", graph.edge_attributes)):
        yield f'<attributes class="{owner}" mode="static">'
        for key, kind in attributes.items():
            spelt = {str: "string", int: "integer", float: "double"}[kind]
            yield f'<attribute id="{key}" title="{key}" type="{spelt}"/>'
        yield "</attributes>"
    yield "<nodes>"
    for node, label, *cells in graph.nodes:
        yield f'<node id="{xml(node)}" label="{xml(label)}">{values(graph.node_attributes, cells)}</node>'
    yield "</nodes><edges>"
    for number, (source, target, weight, *cells) in enumerate(graph.edges):
        ends = f'source="{xml(source)}" target="{xml(target)}"'
        yield f'<edge id="{number}" {ends} weight="{weight}">{values(graph.edge_attributes, cells)}</edge>'
    yield "</edges></graph></gexf>"


def _document(lines: Iterator[str]) -> Iterator[bytes]:
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n'
    while chunk := list(islice(lines, ROWS_AT_ONCE)):
        yield ("\n".join(chunk) + "\n").encode()


GRAPH_FORMATS = {
    "graphml": Format("GraphML", "application/graphml+xml", lambda graph: _document(_graphml(graph))),
    "gexf": Format("GEXF", "application/gexf+xml", lambda graph: _document(_gexf(graph))),
}
