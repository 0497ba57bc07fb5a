from collections.abc import Mapping

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.jobs.catalogue import start
from curation.models import Job, Role, User
from curation.queries.gold import Standard
from curation.queries.linker import clustering_settings
from curation.queries.thresholds import settings_version
from linking.names.grouping import DEFAULT_THRESHOLDS, LINKAGES, TREE_FLOOR


def apply_thresholds(admin: User, thresholds: Mapping[str, float], linkage: str, was: str) -> Job:
    """Store the settings and recluster. `was` is the version of the settings that the admin saw."""
    require_role(admin, Role.ADMIN)
    if linkage not in LINKAGES or not all(TREE_FLOOR <= value <= 1 for value in thresholds.values()):
        raise Refused(f"A threshold lies between {TREE_FLOOR} and 1, and a linkage is one of {', '.join(LINKAGES)}.")
    gold = [cluster.state.id for cluster in Standard().clusters]
    with study_transaction() as study:
        before = clustering_settings(study)
        wanted = {**before["thresholds"], **thresholds}
        if (wanted, linkage) != (before["thresholds"], before["linkage"]):
            if was != settings_version(before):
                raise Stale("Someone has changed these settings since you opened the page. Preview yours again.")
            study.thresholds = {key: value for key, value in wanted.items() if value != DEFAULT_THRESHOLDS.get(key)}
            study.linkage = linkage
            # Whoever chose them could see every gold cluster's scores.
            study.tuned_on = gold if study.thresholds or linkage != "average" else []
            study.save(update_fields=["thresholds", "linkage", "tuned_on"])
        return start(admin, "recluster")
