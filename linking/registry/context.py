"""How well the words around a name fit an entity (Wang, 3.2): a smoothed unigram model of each entity.

An entity's words come from the contexts in which people confirmed it. Until there are many, they come mostly from its
description, its names and those of its neighbours in the graph. The constants were tuned on `kb/abbreviations`.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from statistics import fmean

from linking.names.countries import MARK
from linking.names.normalise import split_words
from linking.registry.graph import Graph
from linking.registry.knowledge import Entity, KnowledgeBase
from linking.registry.wording import Words, words_of

Weights = dict[str, float]

# The share of a context's words that are about the entity. The rest are those of any text.
_TOPICAL = 0.2
# What the knowledge base says of an entity counts as this many confirmed words.
_PRIOR_WORDS = 1000
_MAIN_NAME, _OWN_TEXT, _NEIGHBOURS = 0.1, 0.3, 0.6
_FULL_DESCRIPTION = 100
_MOST_NEIGHBOURS = 300
_CONFIRMED_BACKGROUND = 0.8
_WEIGHT, _ADJACENT_WEIGHT, _ADJACENT_PRIOR = 2.5, 0.6, 30
_BACKGROUND_ENTITIES = 20_000
_MOST_EXAMPLES = 200
# Characters kept on either side of a name. A long statement is mostly about other organisations.
_REACH = 2500
_PLACE_REACH = 40
_BEFORE = re.compile(r"[\w' ’]*$")
# The place must end its phrase: in "MRC, Canadian Cancer Society" it belongs to the next name.
_AFTER = re.compile(r"[ ,(]+((?:\w\.\w\.|[\w ])+?)(?:[,;.()]| and | for |$)")
# Set by judgement: no labelled data has places in contexts.
_OWN_PLACE, _OTHER_COUNTRY = 8.0, -4.0


def _around(name: str, context: str, reach: int) -> str:
    start = max(context.find(name), 0)
    return context[max(start - reach, 0) : start + len(name) + reach]


def _weights(text: str) -> Weights:
    return {word: 1 + math.log(count) for word, count in Counter(words_of(text)).items()}


def _adjacent(names: Iterable[str], context: str) -> set[str]:
    """The two words on each side of a name, with the side of the nearest: "on PD" is not "with PD"."""
    text = f" . . {' '.join(split_words(context)).lower()} . . "
    found: set[str] = set()
    for name in filter(None, (" ".join(split_words(name)).lower() for name in names)):
        start = 0
        while (start := text.find(f" {name} ", start + 1)) > 0:
            before, after = (
                text[max(start - 80, 0) : start].split()[-2:],
                text[start + len(name) + 1 :][:80].split()[:2],
            )
            found.update(before, after, [f"<{word}" for word in before[-1:]], [f">{word}" for word in after[:1]])
    return found


def _attached(name: str, context: str) -> list[Words]:
    """What may be the name's own place: the words just before it, or the phrase after it."""
    before, found, after = context.partition(name)
    if not found:
        return []
    ahead, behind = _BEFORE.search(before[-_PLACE_REACH:]), _AFTER.match(after[:_PLACE_REACH])
    last = words_of(ahead[0].rpartition(" and ")[2]) if ahead else ()
    return [last[-1:], last[-2:], words_of(behind[1]) if behind else ()]


class Descriptions:
    """What the knowledge base alone says of each entity, worked out when first needed."""

    def __init__(self, knowledge: KnowledgeBase, graph: Graph) -> None:
        self.knowledge, self._graph = knowledge, graph
        self._own = cache(self._own_words)
        self.of = lru_cache(maxsize=4096)(self._distribution)

    def _own_words(self, position: int) -> frozenset[str]:
        entity = self.knowledge.entities[position]
        return frozenset(words_of(" ".join([*entity.names, entity.description, *entity.places])))

    @cached_property
    def background(self) -> tuple[Counter[str], int]:
        sample = range(0, len(self.knowledge), 1 + len(self.knowledge) // _BACKGROUND_ENTITIES)
        counts = Counter(word for position in sample for word in self._own(position))
        return counts, max(counts.total(), 10_000)

    @cached_property
    def _trust(self) -> float:
        """Descriptions that are only addresses, as in ROR, say next to nothing of the words around a name."""
        lengths = [len(entity.description) for entity in self.knowledge if entity.description]
        return min(1, fmean(lengths or [0]) / _FULL_DESCRIPTION) ** 4

    def _distribution(self, position: int) -> Weights:
        """It sums to less than 1 where little is known: the rest is background."""
        near: Weights = defaultdict(float)
        for neighbour in islice(self._graph.neighbours(position), _MOST_NEIGHBOURS):
            words = self._own(neighbour)
            say = 1 / math.log(2 + self._graph.degrees[neighbour]) / math.sqrt(len(words) + 1)
            for word in words:
                near[word] += say
        scale = _NEIGHBOURS / (sum(near.values()) + 10)
        shares = defaultdict(float, {word: weight * scale for word, weight in near.items()})
        name = set(words_of(self.knowledge.entities[position].name))
        for word in name:
            shares[word] += _MAIN_NAME / len(name)
        for word in (own := self._own(position)):
            shares[word] += _OWN_TEXT / (len(own) + 5)
        return {word: share * self._trust for word, share in shares.items()}


class ContextModel:
    def __init__(self, descriptions: Descriptions, confirmed: Iterable[tuple[str, str]] = ()) -> None:
        """`confirmed` gives an entity's id and a context in which it was meant. Unknown ids are skipped."""
        self._descriptions, self._knowledge = descriptions, descriptions.knowledge
        self._contexts: dict[int, list[str]] = defaultdict(list)
        for id, context in sorted(confirmed):
            if entity := self._knowledge.current(id):
                self._contexts[self._knowledge.position[entity.id]].append(context)
        self._words = lru_cache(maxsize=20_000)(_weights)
        self._learnt = cache(self._learn)

    def times_confirmed(self, position: int) -> int:
        return len(self._contexts.get(position, ()))

    def _learn(self, position: int) -> tuple[Weights, float, Counter[str]]:
        entity, contexts = self._knowledge.entities[position], list(filter(None, self._contexts.get(position, ())))
        counts: Weights = defaultdict(float)
        adjacent = Counter[str]()
        forms = [*entity.acronyms, entity.name]
        for context in contexts[:: 1 + len(contexts) // _MOST_EXAMPLES]:
            text = _around(next((form for form in forms if form in context), ""), context, _REACH)
            adjacent.update(_adjacent(forms, text))
            for word, weight in self._words(text).items():
                counts[word] += weight
        return dict(counts), math.fsum(counts.values()), adjacent

    @cached_property
    def _confirmed_background(self) -> tuple[Weights, float, Counter[str], int]:
        counts: Weights = defaultdict(float)
        adjacent = Counter[str]()
        for position in self._contexts:
            own, _, beside = self._learnt(position)
            adjacent.update(beside)
            for word, weight in own.items():
                counts[word] += weight
        return counts, math.fsum(counts.values()), adjacent, adjacent.total()

    def fits(self, name: str, context: str, positions: Sequence[int]) -> list[float]:
        """A log-likelihood for each entity. Words are not independent, so their sum is damped by its root."""
        text, own = _around(name, context, _REACH), set(words_of(name))
        words = {word: weight for word, weight in self._words(text).items() if word not in own}
        known, known_total = self._descriptions.background
        seen, seen_total, all_adjacent, adjacent_total = self._confirmed_background
        share = _CONFIRMED_BACKGROUND * seen_total / (seen_total + _PRIOR_WORDS)
        background = {
            word: share * seen.get(word, 0) / (seen_total or 1) + (1 - share) * (known[word] + 0.5) / known_total
            for word in words
        }
        beside = sorted(_adjacent([name], text)) if adjacent_total else []
        fits = []
        for position in positions:
            prior, (counts, total, adjacent) = self._descriptions.of(position), self._learnt(position)
            rest, fit = 1 - math.fsum(prior.values()), 0.0
            for word, weight in words.items():
                lift = (counts.get(word, 0) + _PRIOR_WORDS * prior.get(word, 0)) / background[word]
                fit += weight * math.log(
                    1 - _TOPICAL + _TOPICAL * (lift + _PRIOR_WORDS * rest) / (total + _PRIOR_WORDS)
                )
            size = adjacent.total() + _ADJACENT_PRIOR
            local = sum(
                math.log((adjacent[word] * adjacent_total / (all_adjacent[word] + 0.3) + _ADJACENT_PRIOR) / size)
                for word in beside
            )
            fit *= _WEIGHT / math.sqrt(sum(words.values()) + 1)
            fits.append(fit + _ADJACENT_WEIGHT * local / math.sqrt(len(beside) + 1))
        return fits

    def places(self, name: str, context: str, entities: Sequence[Entity]) -> list[float]:
        """Log-odds from a place that the context attaches to the name. Others there are most often other names'."""
        attached = [place for place in _attached(name, context) if place]
        countries = {place[0] for place in attached if len(place) == 1 and place[0].startswith(MARK)} - {MARK + "EU"}
        odds = []
        for entity in entities:
            if any(place in attached for place in [(MARK + entity.country,), *map(words_of, entity.places)]):
                odds.append(_OWN_PLACE)
            else:
                odds.append(_OTHER_COUNTRY if countries and entity.country and "company" not in entity.types else 0.0)
        return odds
