"""Index a registry once, store it out of sight, and put it to use whole; or take it out of use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.core.files import File

from curation.actions.recount import fold
from curation.actions.settle import follow_decisions
from curation.actions.uploads import GONE, store_upload
from curation.actions.writing import insert_in_chunks, require_role, study_transaction
from curation.errors import Refused
from curation.formats.problems import counted
from curation.formats.tables import Source
from curation.jobs import Execution, submit
from curation.jobs.catalogue import FUNCTIONS
from curation.models import (
    Cluster,
    Job,
    Name,
    Registry,
    RegistryIndex,
    RegistryRecord,
    Role,
    Study,
    Upload,
    UploadedFile,
    User,
)
from curation.queries.clusters import live_clusters

if TYPE_CHECKING:
    from linking.registry.knowledge import Entity, KnowledgeBase

KIND = "registry"
_FIELDS = (
    "registry", "identifier", "current", "name", "other_names", "place", "types", "status", "parents", "successors",
    "ancestors", "popularity", "folded",
)  # fmt: skip


def start_upload(user: User, file: File | None) -> Job:
    if file is None:
        raise Refused("Choose a file.")
    with study_transaction():
        return submit(KIND, f"{__name__}.load_upload", user, {"upload": store_upload(user, [file]).pk})


def load_upload(execution: Execution) -> None:
    upload = execution.job.parameters["upload"]
    file = UploadedFile.objects.filter(upload_id=upload).first()
    if file is None:
        raise Refused(GONE)
    try:
        load_registry(execution, file.name, bytes(file.content), then_recluster=True)
    except Refused:
        Upload.objects.filter(pk=upload).delete()
        raise
    Upload.objects.filter(pk=upload).delete()


def load_registry(execution: Execution, file_name: str, content: bytes, then_recluster: bool = False) -> None:
    # Slow to import, and the page that starts the job never needs them.
    from curation.formats.registries import read_registry
    from linking.registry.linker import RegistryLinker

    execution.progress("Reading the registry", 0)
    knowledge = read_registry(Source(file_name, content))
    if any(len(entity.id) > RegistryRecord.LONGEST_ID for entity in knowledge):
        raise Refused(f"{file_name}: An id is longer than {RegistryRecord.LONGEST_ID} characters.")

    execution.progress("Indexing its names", 0.25)
    index = RegistryLinker(knowledge).to_bytes()
    release = (knowledge.release or file_name)[-255:]
    registry = Registry.objects.create(job=execution.job, release=release, size=len(knowledge))
    RegistryIndex.objects.create(registry=registry, content=index)
    for done in insert_in_chunks(RegistryRecord, _FIELDS, _rows(registry, knowledge)):
        execution.progress("Storing its records", 0.6 + 0.3 * done / len(knowledge))

    execution.progress("Carrying links over", 0.9)
    with execution.publishing() as study:
        confirmed = live_clusters().filter(link=Cluster.Link.CONFIRMED).values_list("id", "registry_id")
        before = dict(confirmed)
        _put_to_use(study, registry)
        said = [f"Loaded {counted(len(knowledge), 'record')} of {release}."]
        if moved := sum(before.get(cluster, id) != id for cluster, id in confirmed.all()):
            said.append(f"{counted(moved, 'confirmed link')} moved to a successor.")
        if lost := live_clusters().filter(link=Cluster.Link.WITHDRAWN).count():
            said.append(f"The Registry queue lists {counted(lost, 'link')} to withdrawn records.")
        execution.outcome = " ".join(said)
        if then_recluster:
            _recluster(execution)


def start_removal(user: User) -> Job:
    require_role(user, Role.ADMIN)
    return submit(KIND, f"{__name__}.remove_registry", user, {"then_recluster": True})


def remove_registry(execution: Execution) -> None:
    """Decisions about links stay, and hold again once a registry is loaded."""
    with execution.publishing("The study has no registry to remove.") as study:
        if study.registry is None:
            return
        execution.outcome = f"Removed {study.registry}. Confirmed links return if a registry is loaded again."
        _put_to_use(study, None)
        if execution.job.parameters.get("then_recluster"):
            _recluster(execution)


def _put_to_use(study: Study, registry: Registry | None) -> None:
    study.registry = registry
    study.save(update_fields=["registry"])
    follow_decisions(study, Name.objects.values_list("id", flat=True))


def _recluster(execution: Execution) -> None:
    if live_clusters().exists():
        submit("recluster", FUNCTIONS["recluster"], execution.job.started_by)


def _rows(registry: Registry, knowledge: "KnowledgeBase") -> Iterator[tuple[Any, ...]]:
    import pycountry

    countries = {each.alpha_2: getattr(each, "common_name", each.name) for each in pycountry.countries}
    for entity in knowledge:
        current, others = knowledge.current(entity.id), [*entity.acronyms, *entity.names[1:]]
        place = ", ".join(filter(None, [*entity.places[:1], countries.get(entity.country, entity.country)]))
        yield (
            registry.pk,
            entity.id,
            current.id if current else "",
            entity.name,
            others,
            place,
            entity.types,
            entity.status,
            [parent.name for parent in knowledge.related(entity, "parent")],
            [successor.name for successor in knowledge.related(entity, "successor")],
            _ancestors(knowledge, entity),
            entity.popularity,
            fold("|".join(["", entity.name, *others, place, entity.id, ""])),
        )


def _ancestors(knowledge: "KnowledgeBase", entity: "Entity") -> list[str]:
    line = [entity.id]
    while len(parents := entity.targets("parent")) == 1 and (parent := knowledge.current(parents[0])):
        if parent.id in line:
            # Records that are each other's parents have no top.
            return line[1 : line.index(parent.id) + 1]
        line.append(parent.id)
        entity = parent
    return line[1:]
