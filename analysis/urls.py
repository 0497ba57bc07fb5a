from analysis.views import agreement, bundle, definitions, evidence, influence, network, overview, product_ties, results

_SECTIONS = (agreement, bundle, definitions, evidence, influence, network, overview, product_ties, results)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
