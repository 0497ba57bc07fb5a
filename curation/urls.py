from curation.views import (
    adjudicate,
    articles,
    clusters,
    codebook,
    decide,
    dyads,
    exports,
    history,
    home,
    jobs,
    organisations,
    people,
    uploads,
)

_SECTIONS = (
    home,
    adjudicate,
    dyads,
    clusters,
    decide,
    organisations,
    articles,
    history,
    uploads,
    exports,
    jobs,
    people,
    codebook,
)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
