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
    from curation.actions.focus import answer_focus
    from curation.actions.investigators import answer_investigators
    from curation.actions.send_back import send_for_recoding
    from curation.actions.undo import undo
    from curation.management.commands.demo import Command as Demo
    from curation.management.database import prepare_database
    from curation.models import Article, Role, User
    from curation.queries.codings import coded_articles
    from curation.queries.focus import focus_of
    from curation.queries.investigators import version_of, waiting_sources
    from tests.curation.demo_work import review_some
    from tests.curation.loading import coi
    from tests.curation.study import by, seen
    from tests.curation.test_blinding import code_in_secret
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
    send_for_recoding(by(admin), [Article.objects.filter(status="agreed").earliest("id").pk], "A second look")
    source = waiting_sources().earliest("id")
    answer_investigators(by(admin), source.article_id, version_of(source, None), ["Robin Larch"])
    shown = next(each for each in focus_of(list(Article.objects.all())) if each.terms)
    answer_focus(by(admin), shown.article.pk, shown.version, [{"term": shown.terms[0][0].pk, "focus": True}])
    coi("token", "admin", "--role", "admin")
    coi("retrain")
    coi("recluster")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "coi_site.settings"
    django.setup()
    setup_test_environment()
    with TemporaryDirectory() as scratch:
        work_on_the_demo(Path(scratch))
