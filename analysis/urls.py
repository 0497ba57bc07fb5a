from analysis.views import agreement, bundle, definitions, influence, network, overview

_SECTIONS = (agreement, bundle, definitions, influence, network, overview)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
