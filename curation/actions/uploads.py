"""Files sent through the page wait here between their preview and their import."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from curation.actions.load import load
from curation.actions.load_plan import Plan
from curation.actions.load_types import Mapping
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused
from curation.formats import limits
from curation.formats.batch import Batch
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.study_files import read_batch
from curation.formats.tables import Source
from curation.jobs import Execution, submit
from curation.jobs.catalogue import FUNCTIONS
from curation.models import Job, Role, Upload, UploadedFile, User
from curation.queries.questions import question_headings

KEPT_FOR = timedelta(days=1)
GONE = "These files are no longer here: they were loaded, discarded or left for over a day."


def store_upload(user: User, files: Sequence[File], role: Role = Role.ADMIN) -> Upload:
    require_role(user, role)
    if not files:
        raise Refused("Choose at least one file.")
    if sum(file.size for file in files) > limits.UPLOAD_BYTES:
        raise Refused("These files are larger than the limit of 500 MB an upload.")
    with transaction.atomic():
        upload = Upload.objects.create(user=user)
        for file in files:
            UploadedFile.objects.create(upload=upload, name=str(file.name)[-255:], content=file.read())
    return upload


def waiting_uploads(user: User) -> QuerySet[Upload]:
    """One's own alone, since they may hold blind codings."""
    return Upload.objects.filter(user=user, created_at__gte=timezone.now() - KEPT_FOR).order_by("-id")


def delete_old_uploads() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        old.delete()


def discard_upload(user: User, upload_id: int) -> None:
    require_role(user, Role.ADMIN)
    Upload.objects.filter(user=user, pk=upload_id).delete()


def read_upload(upload_id: int, skip_bad: bool = False, meanings: ColumnMeanings | None = None) -> Batch:
    files = UploadedFile.objects.filter(upload_id=upload_id).order_by("id").values_list("name", "content")
    if not files:
        raise Refused(GONE)
    return read_batch((Source(name, bytes(content)) for name, content in files), skip_bad, meanings)


def import_of(upload_id: int) -> Job | None:
    """The job that is loading the upload, or has loaded it."""
    states = [*Job.UNFINISHED, Job.State.DONE]
    return Job.objects.filter(kind="load", parameters__upload=upload_id, state__in=states).first()


def start_import(
    user: User,
    upload: Upload,
    require: int | None,
    mappings: Sequence[Mapping],
    skip_bad: bool = False,
    columns: dict[str, str] | None = None,
) -> Job:
    require_role(user, Role.ADMIN)
    parameters = {
        "upload": upload.pk,
        "require": require,
        "skip_bad": skip_bad,
        "columns": columns,
        "mappings": [list(mapping) for mapping in mappings],
    }
    with study_transaction():
        return import_of(upload.pk) or submit("load", f"{__name__}.import_upload", user, parameters)


def import_upload(execution: Execution) -> None:
    parameters = execution.job.parameters

    def follow_up(plan: Plan) -> None:
        Upload.objects.filter(pk=parameters["upload"]).delete()
        if plan.reveals_codings:
            submit("recluster", FUNCTIONS["recluster"], execution.job.started_by)

    execution.progress("Reading the files", 0)
    mappings = [Mapping(*mapping) for mapping in parameters["mappings"]]
    meanings = ColumnMeanings(parameters["columns"], question_headings())
    batch = read_upload(parameters["upload"], parameters["skip_bad"], meanings)
    load(execution, batch, parameters["require"], mappings, follow_up)
