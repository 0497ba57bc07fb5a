"""Compare the thesis's four classifiers on the review decisions. The job stores its report, and no model."""

from typing import Any

import numpy as np

from curation import jobs
from curation.actions.writing import require_role
from curation.jobs.catalogue import FUNCTIONS
from curation.models import Job, Role, Study, User
from curation.queries.answers import labelled_pairs
from curation.queries.linker import study_names
from curation.queries.linker_models import LEAST_TO_COMPARE
from curation.queries.snapshot import snapshot
from linking.names.validation import Labelled, learning_from, shortfall

SEED = 0


def start_comparison(curator: User) -> Job:
    require_role(curator, Role.CURATOR)
    return jobs.submit("compare", FUNCTIONS["compare"], curator)


def compare_models(execution: jobs.Execution) -> None:
    # Imported here, since scikit-learn would add a second to every command.
    from linking.names import comparison

    execution.progress("Reading decisions", 0)
    with snapshot():
        names = study_names()
        answered = labelled_pairs(Study.get().grouping_id, names.index)
    rng = np.random.default_rng(SEED)
    look_alike = answered.sample(comparison.MOST_PAIRS, rng)
    if lacking := shortfall(look_alike, LEAST_TO_COMPARE):
        with execution.publishing(f"Too few answers to compare classifiers. Needed: {'; and '.join(lacking)}."):
            return

    def trial(key: str, pairs: Labelled, start: float) -> dict[str, Any]:
        report = comparison.compare(
            names.pool,
            pairs,
            # The linker learns as a retrain would: from answers, and never from the pairs drawn at random.
            learning_from(names.pool, answered),
            seed=SEED,
            progress=lambda done: execution.progress(f"Comparing on {key} pairs", start + 0.45 * done),
        )
        return {"key": key, **report}

    drawn = comparison.with_random_negatives(answered, np.flatnonzero(~names.pool.placeholders), rng)
    samples = [trial("random", drawn, 0.1), trial("look-alike", look_alike, 0.55)]
    best = max(samples[-1]["models"], key=lambda model: model["pooled"]["f1"])
    outcome = (
        f"Compared on {len(drawn):,} random and {len(look_alike):,} look-alike pairs. "
        f"Best on the look-alike ones: {best['name']}, with F1 {best['pooled']['f1']:.3f}."
    )
    with execution.publishing(outcome, {"samples": samples}):
        pass
