"""Build a small study through the real loader, and make decisions as a page would."""

import csv
import io
from collections import defaultdict
from uuid import uuid4

from django.urls import reverse

from curation.actions.decide import Gesture
from curation.models import Article, Cluster, Name
from tests.curation.loading import coi, load

HEADER = ["article_id", "statement", "coder", "author_id", "author_name", "relationship", "organisation"]


def load_codings(folder, rows, options=()):
    """Rows of article, coder, organisation, and optionally relationship, author and organisation type."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow([*HEADER, "organisation_type"])
    for article, coder, organisation, *rest in rows:
        relationship, author, kind = [*rest, *["Consultant", "Ash", ""][len(rest) :]]
        stored = Article.objects.filter(identifier=article).first()
        first = [row[2] for row in rows if row[:2] == next(r[:2] for r in rows if r[0] == article)]
        statement = stored.statement if stored else f"Nothing else. Dr Ash consults for {' and '.join(first)}."
        writer.writerow([article, statement, coder, author, author, relationship, organisation, kind])
    load(folder, sheet.getvalue(), options=options)


def load_names(folder, uses, prefix="N"):
    """One singly coded article for each use of each name."""
    texts = [text for text, count in uses.items() for _ in range(count)]
    load_codings(folder, [(f"{prefix}{index}", "ana", text) for index, text in enumerate(texts)])


def recluster():
    return coi("recluster")


def by(user, overriding=()):
    return Gesture(user, uuid4().hex, overriding)


def name(text):
    return Name.objects.get(text=text)


def cluster(text):
    return name(text).cluster


def seen(text):
    return list(cluster(text).names.values_list("id", flat=True))


def members(text):
    return set(cluster(text).names.values_list("text", flat=True))


def status(article):
    return Article.objects.get(identifier=article).status


def grouping():
    groups = defaultdict(set)
    for text, cluster_id in Name.objects.filter(cluster__isnull=False).values_list("text", "cluster_id"):
        groups[cluster_id].add(text)
    assert set(groups) == set(Cluster.objects.filter(live=True).values_list("id", flat=True))
    return {cluster_id: frozenset(texts) for cluster_id, texts in groups.items()}


def post(client, action, key=None, overriding=(), **fields):
    body = {"key": key or uuid4().hex, "overriding": list(overriding), "fields": fields}
    return client.post(reverse("decide", args=[action]), body, content_type="application/json")
