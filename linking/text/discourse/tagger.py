"""Give each sentence of an abstract one of the paper's discourse labels."""

from typing import NamedTuple

from linking.text.discourse.model import LABELS, SECTIONS, shipped
from linking.text.discourse.outline import sentences

# The labels are learned from the bodies of biology papers. In an abstract, the section says which of them can apply.
_POSSIBLE = {
    "background": ("fact", "problem", "hypothesis", "goal"),
    "objective": ("goal", "fact", "problem", "hypothesis"),
    "methods": ("method",),
    "results": ("result",),
    "conclusions": ("implication", "hypothesis", "problem"),
    "other": ("none",),
}
# How many times likelier a section makes the first of its labels.
_USUAL = 4
_FIT = {
    section: [(LABELS.index(label), _USUAL if label == possible[0] else 1) for label in possible]
    for section, possible in _POSSIBLE.items()
}


class Sentence(NamedTuple):
    start: int
    end: int
    section: str
    label: str


def tag(abstract: str, title: str = "") -> list[Sentence]:
    """The abstract's own headings give the sections where it has them, and the model elsewhere."""
    spans = list(sentences(abstract))
    if not spans:
        return []
    chances = shipped().probabilities([abstract[span.start : span.end] for span in spans], title)
    # A lone heading, such as "Conclusion:" or "Background:", marks where a section starts but not where it ends.
    is_structured = len({span.section for span in spans} & set(SECTIONS)) > 1
    tagged, previous = [], ""
    for span, likeliest, labels in zip(
        spans, chances["sections"].argmax(axis=1), chances["labels"].tolist(), strict=True
    ):
        is_headed = is_structured or span.section != previous or span.section in ("conclusions", "other")
        section = (is_headed and span.section) or SECTIONS[likeliest]
        _, label = max((labels[at] * weight, at) for at, weight in _FIT[section])
        tagged.append(Sentence(span.start, span.end, section, LABELS[label]))
        previous = span.section
    return tagged
