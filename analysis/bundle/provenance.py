"""The settings, seeds and versions that the results came from."""

import platform
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from analysis.bundle.results import Results
from analysis.stats import tallies
from curation.models import Batch, Decision
from linking.names import evaluation

LIBRARIES = ("django", "numba", "numpy", "rapidfuzz", "scikit-learn", "scipy", "sparse-dot-topn")


def provenance(results: Results) -> dict[str, Any]:
    study, influence, run = results.study, results.influence, results.study.grouping
    # A batch's name is left out, since it is often a coder's.
    batches = Batch.objects.order_by("id").values("id", "required_codings", "double_share", "suggestions", "practice")
    return {
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "caveats": results.caveats,
        "versions": {
            "coi_curator": settings.VERSION,
            "python": platform.python_version(),
            **{library: version(library) for library in LIBRARIES},
        },
        "codebook_version": study.codebook_version,
        "last_decision": Decision.objects.aggregate(last=Max("id"))["last"],
        "batches": list(batches),
        "recluster": run
        and {
            "run": run.pk,
            "made_at": run.created_at.isoformat(timespec="seconds"),
            "linker": f"retrained in run {run.linker_id}" if run.linker_id else "shipped",
            **run.settings,
        },
        "agreement": {"method": results.agreement["method"], "resamples": tallies.RESAMPLES, "seed": tallies.SEED},
        "gold_metrics": {"resamples": evaluation.RESAMPLES, "seed": evaluation.SEED},
        "audits": [{"audit": each.audit.pk, "seed": each.audit.seed} for each in results.audits],
        "influence": influence
        and {
            "run": influence.pk,
            "made_at": influence.created_at.isoformat(timespec="seconds"),
            "seed": influence.seed,
            "graphs": influence.graphs,
            "minimum_engagements": influence.minimum,
            "rolled_up": influence.roll_up,
            "with_investigators": influence.investigators,
            "parents_at_publication": influence.at_publication,
            "definition": influence.definition or None,
            "recluster_run": influence.basis["grouping"],
            "last_decision": influence.basis["last_decision"],
            "caveats": influence.caveats,
        },
    }
