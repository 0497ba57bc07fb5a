from django.urls import include, path

urlpatterns = [
    path("", include("curation.urls")),
    path("", include("curation.api.urls")),
    path("", include("analysis.urls")),
]
