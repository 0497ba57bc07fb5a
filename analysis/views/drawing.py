"""Lay columns of nodes out for templates/network/drawing.svg. Columns, unlike a force layout, never hide a label."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
from django.urls import reverse

from analysis.queries.neighbourhood import Column
from analysis.queries.network import Network, Subject, subjects
from analysis.queries.selection import UNTYPED
from curation.formats.problems import counted
from curation.models import Cluster
from curation.views.charts import COLOURS

WIDTH, NODE_WIDTH, NODE_HEIGHT, ROW, TOP = 1120, 270, 20, 24, 30
_LINE_CHARACTERS = 180
_NO_COLOUR = "#9aa0a6"


class Node(NamedTuple):
    key: str
    x: int
    y: int
    label: str
    title: str
    figure: int
    url: str
    colour: str = ""
    predicted: bool = False


class Line(NamedTuple):
    ends: str
    path: str
    width: str
    title: str
    url: str


def subject_url(subject: Subject) -> str:
    if subject.article:
        return reverse("article", args=[subject.article])
    return reverse("author", query={"id": subject.identifier})


def lay_out(
    network: Network, columns: Sequence[Column], edge_url: Callable[[Subject, int], str], note: str = ""
) -> dict[str, Any]:
    codes, organisations = network.selected.codes, network.selected.organisations
    named = subjects(network.ties, {each for column in columns if not column.of_organisations for each in column.nodes})
    colours = dict(zip(dict.fromkeys(codes.families.values()), COLOURS, strict=False))
    height = ROW * max(len(column.nodes) for column in columns)
    lefts = np.linspace(1, WIDTH - NODE_WIDTH - 1, len(columns)).astype(int).tolist()
    legend: dict[str, str] = {}

    def node(column: Column, number: int, x: int, y: int) -> Node:
        count = column.nodes[number]
        if not column.of_organisations:
            return Node(f"s{number}", x, y, named[number].label, named[number].label, count, subject_url(named[number]))
        name, key, source, _ = organisations[number]
        family, predicted = codes.families.get(key, UNTYPED), source == Cluster.TypeSource.PREDICTED
        colour = legend[codes.types[family]] = colours.get(family, _NO_COLOUR)
        title = f"{name} ({codes.types.get(key or UNTYPED, key).lower()}{', predicted' * predicted})"
        return Node(f"o{number}", x, y, name, title, count, reverse("organisation", args=[number]), colour, predicted)

    placed = []
    for column, x in zip(columns, lefts, strict=True):
        step = height / len(column.nodes)
        tops = (TOP + round(step * (row + 0.5) - NODE_HEIGHT / 2) for row in range(len(column.nodes)))
        placed.append({number: node(column, number, x, y) for number, y in zip(column.nodes, tops, strict=True)})

    lines = []
    for column, (left, right) in zip(columns, pairwise(placed), strict=False):
        clusters, people = (left, right) if column.of_organisations else (right, left)
        drawn = np.isin(network.cluster, list(clusters)) & np.isin(network.subject, list(people))
        for cluster, number, weight in np.c_[network.cluster, network.subject, network.weight][drawn].tolist():
            start, end = sorted((clusters[cluster], people[number]), key=lambda each: each.x)
            title = f"{people[number].label} and {clusters[cluster].label}: {counted(weight, 'article')}"
            width = f"{min(weight**0.5, 8):.1f}"
            lines.append(
                Line(f"{start.key} {end.key}", _curve(start, end), width, title, edge_url(named[number], cluster))
            )

    nodes, foot = [each for column in placed for each in column.values()], TOP + height + 14
    notes = [(foot + 44 + 14 * row, text) for row, text in enumerate(wrap(note, _LINE_CHARACTERS))]
    return {
        "width": WIDTH,
        "height": foot + 34 + 14 * len(notes) + 4,
        "node_width": NODE_WIDTH,
        "node_height": NODE_HEIGHT,
        "foot": foot,
        "columns": list(zip(columns, lefts, strict=True)),
        "nodes": nodes,
        "lines": lines,
        "legend": _legend(legend, any(each.predicted for each in nodes)),
        "notes": notes,
    }


def _curve(start: Node, end: Node) -> str:
    x, y, end_y = start.x + NODE_WIDTH, start.y + NODE_HEIGHT // 2, end.y + NODE_HEIGHT // 2
    bend = (end.x - x) // 3
    return f"M{x} {y}C{x + bend} {y} {end.x - bend} {end_y} {end.x} {end_y}"


def _legend(colours: dict[str, str], any_predicted: bool) -> list[Node]:
    entries = [(label, colour, False) for label, colour in sorted(colours.items())]
    entries += [("Hollow: type predicted", _NO_COLOUR, True)] * any_predicted
    legend, x = [], 0
    for label, colour, predicted in entries:
        legend.append(Node("", x, 0, label, label, 0, "", colour, predicted))
        x += 34 + 6 * len(label)
    return legend
