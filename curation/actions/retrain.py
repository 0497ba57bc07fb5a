from curation.jobs import Execution
from curation.models import Run, Study
from curation.queries.answers import answered_pairs
from curation.queries.linker import study_names
from linking.names import training


def retrain(execution: Execution) -> None:
    study = Study.get()
    execution.progress("Reading decisions", 0)
    names = study_names()
    answers = answered_pairs(study.grouping_id, names.index)
    if not answers:
        outcome = "Nothing to learn from: no standing decision says that names are the same or different."
        with execution.publishing(f"{outcome} The shipped model is in use.") as study:
            study.linker = None
            study.save(update_fields=["linker"])
            return

    execution.progress("Training", 0.4)
    left, right, same = zip(
        *sorted((names.index[a], names.index[b], said) for (a, b), said in answers.items()), strict=True
    )
    linker = training.retrain(names.pool, left, right, same)
    counts = f"{sum(same):,} pairs of the same organisation and {len(same) - sum(same):,} of different ones"
    execution.log(f"Learned from {counts}, on top of the shipped model.")
    with execution.publishing(f"Learned from {counts}. Recluster to put the model to work.") as study:
        study.linker = Run.objects.create(
            kind=Run.Kind.RETRAIN,
            job=execution.job,
            published=True,
            data_version=study.data_version,
            model=linker.to_data(),
        )
        study.save(update_fields=["linker"])
