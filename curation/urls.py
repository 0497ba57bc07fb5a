from django.urls import URLPattern

from curation.views import exports, jobs, people, uploads

urlpatterns: list[URLPattern] = [
    *people.routes,
    *uploads.routes,
    *exports.routes,
    *jobs.routes,
]
