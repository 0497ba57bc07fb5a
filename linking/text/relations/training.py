"""Train a model from nothing. The same articles give the same model."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from linking.text.relations.coded import Coded, in_order, ties_of
from linking.text.relations.fitting import Schedule, fit
from linking.text.relations.known import checksum, count_uses, known_spans
from linking.text.relations.lessons import linker_lesson, relationships_of, tagger_lesson, typer_lesson
from linking.text.relations.reading import Reading
from linking.text.relations.suggester import Suggester, outline_of

TAGGER = Schedule(width=24, epochs=4, rate=0.05, dropout=0.2, least_articles=4, most_features=90_000)
LINKER = Schedule(width=24, epochs=6, rate=0.03, dropout=0.2, least_articles=4, most_features=30_000)
TYPER = Schedule(width=48, epochs=10, rate=0.05, dropout=0.2, least_articles=3, most_features=30_000)
FOLDS = 3

Item = TypeVar("Item")


def _without(items: Sequence[Item], fold: int) -> list[Item]:
    return [item for at, item in enumerate(items) if at % FOLDS != fold]


def train(articles: Sequence[Coded], other_names: Iterable[str] = ()) -> Suggester:
    """`other_names` are organisations' names from elsewhere."""
    articles = in_order(articles)
    readings = [Reading(article.statement, article.authors) for article in articles]
    ties = list(map(ties_of, articles))
    names = [[name for _, name in tied] for tied in ties]
    uses = count_uses([*names, other_names])
    known = [known_spans(reading, uses, set(map(checksum, own))) for reading, own in zip(readings, names, strict=True)]
    tagging = list(map(tagger_lesson, readings, known, ties))
    # The later networks must see spans as doubtful as those of new text, so each comes from a tagger that never saw it.
    taggers = [fit(_without(tagging, fold), TAGGER) for fold in range(FOLDS)]
    outlines = [outline_of(reading, known[at], taggers[at % FOLDS]) for at, reading in enumerate(readings)]
    linker = fit(list(map(linker_lesson, outlines, ties)), LINKER)
    relationships = relationships_of(articles)
    typer = fit([typer_lesson(*each, linker, relationships) for each in zip(outlines, ties, strict=True)], TYPER)
    return Suggester(fit(tagging, TAGGER), linker, typer, relationships, uses)
