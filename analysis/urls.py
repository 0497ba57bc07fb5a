from analysis.views import agreement

_SECTIONS = (agreement,)

urlpatterns = [route for section in _SECTIONS for route in section.routes]
