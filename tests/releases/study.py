"""Works a little on the demo, for a release's fixture: `python -m tests.releases.study`, with an empty COI_DATA_DIR."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.test.utils import setup_test_environment


def work_on_the_demo(folder):
    from curation.actions import clusters
    from curation.actions.adjudicate import adjudicate
    from curation.actions.entries import Entry
    from curation.actions.undo import undo
    from curation.management.commands.demo import Command as Demo
    from curation.management.database import prepare_database
    from curation.models import Article, Role, User
    from curation.queries.codings import coded_articles
    from tests.curation.loading import coi
    from tests.curation.study import by, seen
    from tests.curation.test_blinding import code_in_secret, review_some
    from tests.curation.test_models import BRANDS

    prepare_database()
    Demo().build()
    admin = User.objects.create_user("admin", role=Role.ADMIN)
    code_in_secret(User.objects.create_user("coder"))
    review_some(folder, admin)
    undo(by(admin), clusters.defer(by(admin), seen(BRANDS[0])).pk)
    [coded] = coded_articles([Article.objects.filter(status="disputed").earliest("id").pk], None)
    tie = coded.originals[0].ties[0]
    adjudicate(by(admin), coded.article, coded.version, [Entry(tie.author, tie.relationship, BRANDS[1])])
    coi("token", "admin", "--role", "admin")
    coi("retrain")
    coi("recluster")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "coi_site.settings"
    django.setup()
    setup_test_environment()
    with TemporaryDirectory() as scratch:
        work_on_the_demo(Path(scratch))
