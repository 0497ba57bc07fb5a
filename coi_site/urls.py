from django.urls import include, path

urlpatterns = [path("", include("curation.urls")), path("", include("analysis.urls"))]
