"""The recluster and restore jobs. A run holds what the model alone found, so it never needs a person's decisions."""

from typing import Any

from django.conf import settings as django_settings

from curation.actions import placements
from curation.actions.link_names import NameLinks
from curation.actions.propose_dyads import NewDyad, find_dyads
from curation.actions.settle import follow_decisions
from curation.actions.writing import insert_in_chunks, refresh_statistics
from curation.errors import Refused
from curation.formats.problems import counted
from curation.jobs import Execution
from curation.models import Article, Cluster, Dyad, Name, Placement, Run, Study
from curation.queries.changes import describe_changes
from curation.queries.linker import StudyNames, active_linker, clustering_settings, study_names
from curation.queries.placements import Placements
from linking.names.grouping import Grouping, group_names
from linking.names.linker import Linker
from linking.names.links import cross_links


def recluster(execution: Execution) -> None:
    study = Study.get()
    execution.progress("Reading names", 0)
    names, linker = study_names(), active_linker(study)
    if not names.ids:
        with execution.publishing("There are no names to cluster. Load codings first."):
            return
    execution.log(
        f"{counted(len(names.ids), 'name')}, linked by {'the retrained' if study.linker else 'the shipped'} model."
    )

    execution.progress("Proposing dyads", 0.1)
    dyads = find_dyads(names, linker)
    execution.log(f"{counted(len(dyads), 'dyad')}, {sum(dyad.confident for dyad in dyads):,} confident.")
    settings = clustering_settings(study)
    grouping = group_study(execution, names, linker, dyads, settings)
    registry = None
    if study.registry_id:
        execution.progress("Linking names to the registry", 0.75)
        registry = NameLinks(study.registry_id, names)
        execution.log(f"{counted(sum(bool(link.id) for link in registry.links), 'name')} linked to {study.registry}.")
        grouping = registry.regrouped(grouping)
    execution.log(f"The model alone finds {counted(len(set(grouping.group.tolist())), 'group')}.")

    execution.progress("Weighing doubts", 0.75)
    links, wordings = cross_links(names.pool, linker, grouping, names.uses)

    execution.progress("Suggesting types and meanings" if registry else "Suggesting types", 0.75)
    run = Run.objects.create(
        kind=Run.Kind.RECLUSTER,
        job=execution.job,
        data_version=study.data_version,
        linker=study.linker,
        registry_id=study.registry_id,
        version=django_settings.VERSION,
        settings=settings,
        wordings=wordings,
    )
    placed = placements.placement_rows(run, names, grouping, links, registry)
    for done in insert_in_chunks(Placement, placements.FIELDS, placed):
        execution.progress("Saving the run", 0.75 + 0.1 * done / len(names.ids))
    rows = ((run.pk, *dyad, "automatic" if dyad.confident else "doubtful") for dyad in dyads)
    for _ in insert_in_chunks(Dyad, ["run", *NewDyad._fields, "state"], rows):
        execution.progress("Saving the run", 0.85)
    _put_to_use(execution, run)


def group_study(
    execution: Execution, names: StudyNames, linker: Linker, dyads: list[NewDyad], settings: dict[str, Any]
) -> Grouping:
    return group_names(
        names.pool,
        linker,
        uses=names.uses,
        types=names.types,
        thresholds=settings["thresholds"],
        linkage=settings["linkage"],
        evidence=[(names.index[d.name_a], names.index[d.name_b], d.probability or 0) for d in dyads if d.confident],
        progress=lambda stage, fraction: execution.progress(stage, 0.25 + 0.5 * fraction),
    )


def restore(execution: Execution) -> None:
    runs = Run.objects.filter(kind=Run.Kind.RECLUSTER, published=True)
    run = runs.filter(pk=execution.job.parameters["run"]).first()
    if run is None:
        raise Refused("There is no such run to restore.")
    _put_to_use(execution, run)


def _put_to_use(execution: Execution, run: Run) -> None:
    """Decisions are read inside the last transaction, so one made while the run computed counts too."""
    execution.progress("Applying decisions", 0.9)
    refresh_statistics(Placement, Dyad, Name, Cluster)
    of_run, names = Placements(run.pk), list(Name.objects.values_list("id", flat=True))
    for read_ahead in (of_run.with_group_mates, of_run.types, of_run.known):
        read_ahead(names)
    with execution.publishing() as study:
        linked = Dyad.objects.filter(state__in=Dyad.LINKED).values_list("article_id", "name_a_id", "name_b_id")
        realigned = set(linked.filter(run_id=study.grouping_id or 0)) ^ set(linked.filter(run=run))
        Run.objects.filter(pk=run.pk).update(published=True)
        study.grouping = run
        study.save(update_fields=["grouping"])
        everything = Name.objects.values_list("id", flat=True)
        regrouping = follow_decisions(
            study, everything, articles={article for article, _, _ in realigned}, placements=of_run
        )

        doubtful = run.dyads.filter(state=Dyad.State.DOUBTFUL).values("name_a", "name_b").distinct().count()
        execution.result = {"changes": describe_changes(regrouping.moves)}
        clusters, disputed = Cluster.objects.filter(live=True), Article.objects.filter(status=Article.Status.DISPUTED)
        execution.outcome = (
            f"{counted(clusters.count(), 'cluster')}; {counted(len(regrouping.moves), 'name')} moved. "
            f"{counted(doubtful, 'doubtful dyad')} and {counted(disputed.count(), 'article')} wait for a person."
        )
