"""The job behind the metrics and thresholds pages. It stores a report, and changes no model and no cluster."""

from typing import Any

import numpy as np

from curation.actions.link_names import NameLinks
from curation.actions.propose_dyads import find_dyads
from curation.actions.recluster import group_study
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused
from curation.formats.problems import counted
from curation.jobs import Execution, submit
from curation.models import Job, Measurement, Role, Run, Study, User
from curation.queries.gold import Standard
from curation.queries.linker import StudyNames, study_names
from curation.queries.metrics import MEASURE, Scorer, as_scores, measuring_job
from curation.queries.snapshot import snapshot
from linking.names import training
from linking.names.candidates import candidate_pairs
from linking.names.evaluation import Match, figures
from linking.names.linker import Linker
from linking.names.tuning import THRESHOLDS, recommend

# As in clustering, a lower probability counts as 0.
NEGLIGIBLE = 0.01


def start_measuring(user: User, run: Run) -> Job:
    require_role(user, Role.CURATOR)
    standard = Standard()
    with study_transaction():
        job = measuring_job(run, standard)
        if job and job.state in Job.UNFINISHED:
            return job
        return submit(MEASURE, f"{__name__}.measure", user, {"run": run.pk, "gold": standard.digest})


def measure(execution: Execution) -> None:
    run = Run.objects.get(pk=execution.job.parameters["run"])
    with snapshot():
        report, gold = _report(execution, run)
    with execution.publishing(f"Measured run {run.job_id} on {counted(gold, 'gold cluster')}."):
        Measurement.objects.update_or_create(run=run, defaults={"job": execution.job, **report})


def _report(execution: Execution, run: Run) -> tuple[dict[str, Any], int]:
    """The fields of a measurement, and the number of gold clusters behind it."""
    execution.progress("Reading names and gold", 0)
    names, scorer = study_names(), Scorer()
    if not scorer.standard.clusters:
        raise Refused("No finished gold cluster has a member in the study.")
    linker, placements = Linker.shipped(), None
    if run.linker:
        execution.progress("Training without gold names", 0.1)
        linker = _trained_without_gold(run.linker, names, scorer.standard)
        grouping = group_study(execution, names, linker, find_dyads(names, linker), run.settings)
        # Only the release in use is kept.
        if run.registry_id and (registry := Study.get().registry_id):
            grouping = NameLinks(registry, names).regrouped(grouping)
        rows = zip(
            names.ids, grouping.group.tolist(), grouping.joined_to.tolist(), grouping.level.tolist(), strict=True
        )
        placements = [(name, names.ids[group], names.ids[to] if to >= 0 else None, at) for name, group, to, at in rows]

    execution.progress("Scoring the pairs of gold names", 0.75 if run.linker else 0.2)
    scores = _gold_scores(names, linker, scorer)
    execution.progress("Cutting the tree", 0.9)
    sweep = _sweep(scorer, run, placements or scorer.clusterings.placements(run), scores)
    report = {"gold_digest": scorer.standard.digest, "scores": scores, "placements": placements, "sweep": sweep}
    return report, len(scorer.standard.clusters)


def _trained_without_gold(retrain: Run, names: StudyNames, standard: Standard) -> Linker:
    """The retrain again, without its answers about any name that a gold cluster holds or may hold."""
    gold = standard.names.among(text for c in standard.clusters for text in c.state.having("member", "unsure"))
    allowed = names.index.keys() - gold
    answers = retrain.settings["answers"]
    kept = sorted((names.index[a], names.index[b], same) for a, b, same in answers if a in allowed and b in allowed)
    left, right, same = zip(*kept, strict=True) if kept else ((), (), ())
    return training.retrain(names.pool, left, right, same)


def _gold_scores(names: StudyNames, linker: Linker, scorer: Scorer) -> list[list[Any]]:
    ids = np.array(names.ids)
    is_gold = np.isin(ids, [name for gold in scorer.standard.gold for name in gold.members])
    left, right = candidate_pairs(names.pool)
    touching = is_gold[left] | is_gold[right]
    left, right = left[touching], right[touching]
    probability = np.tile(linker.probabilities(names.pool, left, right), 2)
    name, other = np.r_[left, right], np.r_[right, left]
    kept = is_gold[name] & (probability >= NEGLIGIBLE)
    return [ids[name[kept]].tolist(), ids[other[kept]].tolist(), probability[kept].tolist()]


def _sweep(scorer: Scorer, run: Run, placements: list[Any], columns: list[list[Any]]) -> list[dict[str, Any]]:
    """Curves and advice for the gold whose names have no coded type, under the key "", and for each type's gold."""
    clusterings, scores = scorer.clusterings, as_scores(columns)
    tree, thresholds = clusterings.tree(placements), run.settings["thresholds"]
    cuts = [scorer.matches(clusterings.shown(tree.cut(threshold)), scores) for threshold in THRESHOLDS]
    as_run = scorer.matches(clusterings.groups(placements), scores)
    untyped = [
        i for i, gold in enumerate(scorer.standard.gold) if clusterings.coded_types.keys().isdisjoint(gold.members)
    ]

    def report(key: str, places: list[int]) -> dict[str, Any]:
        def own(matches: list[Match]) -> list[Match]:
            return [matches[place] for place in places]

        sweep = list(map(own, cuts))
        return {
            "type": key,
            "gold": [scorer.standard.clusters[place].state.id for place in places],
            "several": sum(len(match.members) > 1 for match in own(as_run)),
            "names": sum(len(match.members) for match in own(as_run)),
            "curve": list(map(figures, sweep)),
            "as_run": figures(own(as_run)),
            "advice": recommend(sweep, thresholds.get(key, thresholds[""]))._asdict(),
        }

    return [report(key, places) for key, places in {"": untyped, **scorer.standard.by_type()}.items() if places]
