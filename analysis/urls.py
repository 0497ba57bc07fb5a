from analysis.views import agreement, influence, network, overview

_SECTIONS = (agreement, influence, network, overview)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
