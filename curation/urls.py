from curation.views import (
    adjudicate,
    articles,
    audits,
    clusters,
    codebook,
    decide,
    dyads,
    exports,
    history,
    home,
    jobs,
    linker_models,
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
    audits,
    history,
    uploads,
    exports,
    jobs,
    linker_models,
    people,
    codebook,
)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
