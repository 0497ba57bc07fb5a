from analysis.views import agreement, bundle, definitions, influence, network, overview, results

_SECTIONS = (agreement, bundle, definitions, influence, network, overview, results)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
