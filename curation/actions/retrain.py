"""Train a model on the review decisions, and choose the model that the next recluster uses."""

from typing import Any

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.jobs import Execution
from curation.models import Role, Run, Study, User
from curation.queries.answers import in_pool, labelled_pairs
from curation.queries.linker import StudyNames, study_names
from curation.queries.linker_models import LEAST_TO_RETRAIN, label, loads, retrains
from linking.names import validation
from linking.names.linker import Linker
from linking.names.validation import Labelled, learning_from


def retrain(execution: Execution) -> None:
    study = Study.get()
    execution.progress("Reading decisions", 0)
    names = study_names()
    pairs = labelled_pairs(study.grouping_id, names.index)
    active = study.linker if study.linker and loads(study.linker) else None
    if lacking := validation.shortfall(pairs, LEAST_TO_RETRAIN):
        opening = "Too few answers to test a new model" if len(pairs) else "Nothing to learn from"
        # With every decision withdrawn, so is what was learned from them.
        _keep(execution, study, active if len(pairs) else None, f"{opening}. Needed: {'; and '.join(lacking)}.")
        return

    execution.progress("Training", 0.1)
    model = learning_from(names.pool, pairs)(()).to_data()
    if active and active.model == model:
        _keep(execution, study, active, "Nothing new to learn: these answers give the same model again.")
        return

    scores = _cross_validate(execution, names, pairs, active)
    worse = validation.is_worse(scores[0], scores[1])
    same = int(pairs.same.sum())
    result = {"scores": scores, "pairs": len(pairs), "same": same, "worse": worse}
    with execution.publishing(result=result) as now:
        run = Run.objects.create(
            kind=Run.Kind.RETRAIN,
            job=execution.job,
            published=True,
            data_version=study.data_version,
            model=model,
            settings={"answers": [[names.ids[a], names.ids[b], said] for a, b, said in pairs.rows()]},
        )
        if now.linker_id != study.linker_id:
            verdict = "It is stored but not put to use, because an admin chose another model meanwhile."
        else:
            now.linker = active if worse else run
            now.save(update_fields=["linker"])
            verdict = "It is worse, so it is stored but not put to use." if worse else "Recluster to put it to work."
        execution.outcome = (
            f"{label(run)} learned from {same:,} pairs of the same organisation and {len(pairs) - same:,} of different "
            f"ones. Its cross-validated F1 is {scores[0]['f1']:.3f}, against {scores[1]['f1']:.3f} for "
            f"{label(active).lower()}. {verdict}"
        )


def _keep(execution: Execution, before: Study, run: Run | None, reason: str) -> None:
    with execution.publishing() as study:
        if study.linker_id == before.linker_id:
            study.linker = run
            study.save(update_fields=["linker"])
        execution.outcome = f"{reason} {label(study.linker)} is in use."


def _cross_validate(
    execution: Execution, names: StudyNames, pairs: Labelled, active: Run | None
) -> list[dict[str, Any]]:
    """The new model's scores, then its rivals', all on the same held-out pairs.

    The model in use has seen some of them, so it too is trained again for each fold, on its own answers.
    """
    trainers = {"This model": learning_from(names.pool, pairs)}
    if active:
        its_own = in_pool(active.settings["answers"], names.index, pairs.organisations)
        trainers[label(active)] = learning_from(names.pool, its_own)
    trainers[label(None)] = lambda held_out: Linker.shipped()
    folds = validation.split(pairs)
    steps = iter(range(1, len(trainers) * len(folds) + 1))

    def tick() -> None:
        execution.progress("Cross-validating", 0.2 + 0.8 * next(steps) / (len(trainers) * len(folds)))

    return [
        {
            "name": name,
            **validation.linker_scores(pairs.same, validation.out_of_fold(names.pool, pairs, folds, train, tick)),
        }
        for name, train in trainers.items()
    ]


def use_model(admin: User, run_id: int | None, was: int | None) -> Run | None:
    """Put a stored model to use, or with None the shipped one. `was` is the one that the admin saw in use."""
    require_role(admin, Role.ADMIN)
    with study_transaction() as study:
        run = retrains().filter(pk=run_id).first() if run_id else None
        if run_id and run is None:
            raise Refused("There is no such model.")
        if run and not loads(run):
            raise Refused(f"{label(run)} was trained by another version of the linker. Retrain instead.")
        if study.linker_id not in (was, run_id):
            raise Stale(f"{label(study.linker)} was put to use meanwhile, so nothing changed.")
        study.linker = run
        study.save(update_fields=["linker"])
    return run
