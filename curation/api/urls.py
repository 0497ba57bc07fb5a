from django.urls import include, path

from curation.api import (
    articles,
    clusters,
    codings,
    decisions,
    exports,
    focus,
    gold,
    investigators,
    jobs,
    metrics,
    questions,
    queues,
    reconcile,
    reference,
)

_SECTIONS = (
    reference,
    articles,
    questions,
    codings,
    queues,
    investigators,
    decisions,
    clusters,
    gold,
    jobs,
    metrics,
    exports,
    focus,
)

urlpatterns = [
    path("api/", include([route for section in _SECTIONS for route in section.routes])),
    path("reconcile/", include(reconcile.routes)),
]
