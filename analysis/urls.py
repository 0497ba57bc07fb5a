from analysis.views import agreement, bundle, influence, network, overview

_SECTIONS = (agreement, bundle, influence, network, overview)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
