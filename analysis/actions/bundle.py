from io import BytesIO

from django.utils import timezone

from analysis.bundle.archive import write_bundle
from analysis.models import Bundle
from curation.actions.writing import require_role
from curation.jobs import Execution, submit
from curation.models import Job, Role, User

KIND = "bundle"


def start_bundle(curator: User) -> Job:
    require_role(curator, Role.CURATOR)
    return submit(KIND, f"{__name__}.make_bundle", curator)


def make_bundle(execution: Execution) -> None:
    as_of, file = timezone.now(), BytesIO()
    write_bundle(file, execution.progress)
    content = file.getvalue()
    with execution.publishing("The replication bundle is ready to download."):
        Bundle.objects.all().delete()
        Bundle.objects.create(as_of=as_of, size=len(content), content=content)
