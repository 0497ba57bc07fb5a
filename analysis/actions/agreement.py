from analysis.queries.agreement import computed_report
from curation.actions.writing import require_role
from curation.formats.problems import counted
from curation.jobs import Execution, submit
from curation.models import Job, Role, User
from curation.queries.snapshot import snapshot

KIND = "agreement"


def start_measuring(curator: User) -> Job:
    require_role(curator, Role.CURATOR)
    return submit(KIND, "analysis.actions.agreement.measure", curator)


def measure(execution: Execution) -> None:
    execution.progress("Comparing codings", 0.3)
    with snapshot():
        report = computed_report()
    articles = counted(report.groups["independent"]["articles"], "article")
    with execution.publishing(f"Measured agreement on {articles} with independent codings."):
        report.save()
