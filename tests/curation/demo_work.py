"""Work done on the demo, so that every kind of page has something to show."""

from django.core.files.uploadedfile import SimpleUploadedFile

from curation.actions import clusters
from curation.actions.uploads import store_upload
from curation.models import Cluster, Study
from tests.curation.desk import client_of
from tests.curation.loading import ARTICLES
from tests.curation.study import by, load_names, name, recluster, seen
from tests.curation.test_models import BRANDS

# Forms that start the jobs whose pages the demo lacks.
JOBS = {
    "/jobs/retrain/": {},
    "/models/compare/": {},
    "/agreement/update/": {},
    "/bundle/make/": {},
    "/metrics/measure/{run}/": {},
}


def review_some(folder, user):
    """Enough for the pages that need decisions: a comparison of models, and an ambiguous name's meanings."""
    load_names(folder, {brand + end: 1 + (not end) for brand in BRANDS for end in ("", " Inc", " Canada")})
    recluster()
    for brand in BRANDS:
        clusters.eject(by(user), seen(brand), name(f"{brand} Canada").pk)
        clusters.accept(by(user), seen(brand))
    lone = Cluster.objects.filter(live=True, size=1).earliest("id").anchor
    clusters.mark_name(by(user), lone.pk, lone.mark, "ambiguous")


def fill_other_pages(folder, admin, run_jobs):
    review_some(folder, admin)
    for address, form in JOBS.items():
        assert client_of(admin).post(address.format(run=Study.get().grouping_id), form).status_code < 400, address
        run_jobs()
    store_upload(admin, [SimpleUploadedFile("articles.csv", ARTICLES.encode())])
