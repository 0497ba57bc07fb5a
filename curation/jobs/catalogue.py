"""The jobs that an admin can start by name."""

from curation.actions.writing import require_role
from curation.jobs.queue import submit
from curation.models import Job, Role, User

FUNCTIONS = {
    "recluster": "curation.actions.recluster.recluster",
    "retrain": "curation.actions.retrain.retrain",
    "compare": "curation.actions.compare_models.compare_models",
    "retrain suggestions": "curation.actions.retrain_suggester.retrain_suggester",
    "reset suggestions": "curation.actions.retrain_suggester.use_shipped",
    "model coding": "curation.actions.model_coder.code_batch",
    "retrain focus": "curation.actions.focus_rules.retrain_focus",
    "restore": "curation.actions.recluster.restore",
}


def start(admin: User, kind: str, **parameters: object) -> Job:
    require_role(admin, Role.ADMIN)
    return submit(kind, FUNCTIONS[kind], admin, parameters)
