"""Teach the suggestion model a study's own way of coding. Each retrain starts afresh from the shipped model."""

from base64 import b64encode

from curation.formats.problems import counted
from curation.jobs import Execution
from curation.models import Run, Study
from curation.queries.settled_statements import settled_statements
from linking.text.relations.adapting import adapt, try_adapting
from linking.text.relations.coded import LEAST_ARTICLES
from linking.text.relations.suggester import shipped


def retrain_suggester(execution: Execution) -> None:
    version = Study.get().data_version
    execution.progress("Reading settled articles", 0)
    articles = settled_statements()
    if len(articles) < LEAST_ARTICLES or not any(article.relations for article in articles):
        execution.outcome = (
            f"Too little to learn from: {counted(len(articles), 'settled article')}. "
            f"It takes {LEAST_ARTICLES}, some of them with relations. Suggestions stay as they were."
        )
        return
    trial = try_adapting(shipped(), articles, lambda done: execution.progress("Trying it out", 0.05 + 0.5 * done))
    if trial.before is None or trial.after is None:
        figures = f"F1 is undefined on the {counted(trial.articles, 'article')} set aside, which hold no relations."
    else:
        figures = (
            f"On {counted(trial.articles, 'article')} set aside, with {counted(trial.relations, 'relation')}, "
            f"F1 is {trial.after:.3f} when retrained and {trial.before:.3f} as shipped."
        )
        if trial.after < trial.before:
            _use(execution, None, version, f"Retraining did not help, so the shipped model is in use. {figures}")
            return
    model = adapt(shipped(), articles, lambda done: execution.progress("Training", 0.55 + 0.45 * done))
    stored = {"arrays": b64encode(model.to_bytes()).decode()}
    _use(execution, stored, version, f"Suggestions now follow {counted(len(articles), 'settled article')}. {figures}")


def use_shipped(execution: Execution) -> None:
    _use(execution, None, Study.get().data_version, "Suggestions come from the shipped model again.")


def _use(execution: Execution, model: dict[str, str] | None, version: int, outcome: str) -> None:
    with execution.publishing(outcome):
        Run.objects.create(
            kind=Run.Kind.SUGGESTER,
            job=execution.job,
            published=True,
            data_version=version,
            settings={"retrained": model is not None},
            model=model,
        )
