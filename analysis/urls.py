from analysis.views import agreement, influence

_SECTIONS = (agreement, influence)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
