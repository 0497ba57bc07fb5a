"""Carry on training from a finished model, with one study's articles."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from linking.text.relations.coded import Coded, in_order, key_of, ties_of
from linking.text.relations.fitting import fit
from linking.text.relations.known import count_uses, known_spans
from linking.text.relations.lessons import linker_lesson, relationships_of, tagger_lesson, typer_lesson
from linking.text.relations.reading import Reading
from linking.text.relations.suggester import Suggester, outline_of
from linking.text.relations.training import LINKER, TAGGER, TYPER

Progress = Callable[[float], object]
_SET_ASIDE = 5
# Gentle, so that a few articles shift the model and do not replace it. Types differ most between teams.
_TAGGER = TAGGER._replace(epochs=2, rate=0.01, least_articles=2, most_features=2 * TAGGER.most_features)
_LINKER = LINKER._replace(epochs=3, rate=0.01, least_articles=2, most_features=2 * LINKER.most_features)
_TYPER = TYPER._replace(epochs=10, rate=0.03, least_articles=2, most_features=2 * TYPER.most_features, batch_articles=2)


class Trial(NamedTuple):
    articles: int
    relations: int
    # F1, or None where there is nothing to find.
    before: float | None
    after: float | None


def adapt(model: Suggester, articles: Sequence[Coded], progress: Progress = lambda done: None) -> Suggester:
    articles = in_order(articles)
    ties = list(map(ties_of, articles))
    relationships = relationships_of(articles, model.relationships)
    tagging, linking, typing = [], [], []
    for at, (article, tied) in enumerate(zip(articles, ties, strict=True)):
        progress(0.6 * at / len(articles))
        reading = Reading(article.statement, article.authors)
        outline = outline_of(reading, known_spans(reading, model.uses), model.tagger)
        tagging.append(tagger_lesson(reading, outline.known, tied))
        linking.append(linker_lesson(outline, tied))
        typing.append(typer_lesson(outline, tied, model.linker, relationships))
    return replace(
        model,
        tagger=fit(tagging, _TAGGER, model.tagger, lambda: progress(0.6)),
        linker=fit(linking, _LINKER, model.linker, lambda: progress(0.8)),
        typer=fit(typing, _TYPER, model.typer.widened(len(relationships)), lambda: progress(0.9)),
        uses=count_uses([name for _, name in tied] for tied in ties) + Counter(model.uses),
        relationships=relationships,
    )


def try_adapting(model: Suggester, articles: Sequence[Coded], progress: Progress = lambda done: None) -> Trial:
    """Adapts without a fifth of the articles, and scores both models on those."""
    articles = in_order(articles)
    aside = articles[::_SET_ASIDE]
    adapted = adapt(model, [article for at, article in enumerate(articles) if at % _SET_ASIDE], progress)
    truth = {(at, who, how, key_of(name)) for at, each in enumerate(aside) for who, how, name in each.relations}

    def f1(suggester: Suggester) -> float | None:
        found = set()
        for at, each in enumerate(aside):
            progress(1)
            suggested = suggester.suggest(each.statement, each.authors)
            found |= {(at, one.author, one.relationship, key_of(one.organisation)) for one in suggested}
        return 2 * len(found & truth) / (len(found) + len(truth)) if truth else None

    return Trial(len(aside), len(truth), f1(model), f1(adapted))
