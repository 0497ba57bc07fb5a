"""Tell apart the entities that a name fits equally well: by confirmed links, by context and by graph."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from linking.registry.context import ContextModel, Descriptions
from linking.registry.graph import Floats, Graph, choose_jointly
from linking.registry.knowledge import KnowledgeBase

_POPULARITY_WEIGHT = 0.3
_CONFIRMED_WEIGHT = 0.6
_GRAPH_WEIGHT = 3.0


class Question(NamedTuple):
    """`rivals` are positions in the knowledge base. Without log-probabilities in `priors`, popularity serves."""

    name: str
    context: str
    document: str
    rivals: tuple[int, ...]
    priors: tuple[float, ...] = ()


class Weighing(NamedTuple):
    """Log-odds for each rival of a question, by where they come from. Their sum decides."""

    prior: Floats
    confirmed: Floats
    context: Floats
    place: Floats
    graph: Floats

    @property
    def total(self) -> Floats:
        return self.prior + self.confirmed + self.context + self.place + self.graph


class Disambiguator:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._graph = Graph(knowledge)
        self._descriptions = Descriptions(knowledge, self._graph)

    def weigh(self, questions: Sequence[Question], confirmed: Iterable[tuple[str, str]] = ()) -> list[Weighing]:
        """A question that is repeated in a document has one say in it, and one answer."""
        model = ContextModel(self._descriptions, confirmed)
        weighed = {question: self._alone(question, model) for question in sorted(set(questions))}
        documents = defaultdict(list)
        for question in weighed:
            if question.document:
                documents[question.document].append(question)
        for asked in documents.values():
            if len(asked) > 1 and any(len(question.rivals) > 1 for question in asked):
                closeness = self._graph.closeness(np.concatenate([question.rivals for question in asked]))
                # Otherwise the graph would drown all else in a long document.
                bonus = closeness * (_GRAPH_WEIGHT / math.sqrt(len(asked) - 1))
                gains = choose_jointly([weighed[question].total for question in asked], bonus)
                weighed |= {each: weighed[each]._replace(graph=gain) for each, gain in zip(asked, gains, strict=True)}
        return [weighed[question] for question in questions]

    def _alone(self, question: Question, model: ContextModel) -> Weighing:
        name, context, _, rivals, priors = question
        entities, nothing = [self._knowledge.entities[position] for position in rivals], np.zeros(len(rivals))
        return Weighing(
            np.array(priors) if priors else _POPULARITY_WEIGHT * np.log1p([entity.popularity for entity in entities]),
            _CONFIRMED_WEIGHT * np.log1p([model.times_confirmed(position) for position in rivals]),
            np.array(model.fits(name, context, rivals)) if context and len(rivals) > 1 else nothing,
            np.array(model.places(name, context, entities)) if context else nothing,
            nothing,
        )
