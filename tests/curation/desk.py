"""Load uncoded articles, and code them as the Code screen would."""

import csv
import io
from uuid import uuid4

from django.test import Client

from curation.actions.entries import Entry
from curation.actions.store_coding import store_coding
from curation.actions.writing import study_transaction
from curation.models import Article, Author, Code
from tests.curation.loading import load

STATEMENT = "Dr Ash consults for Zorvane. Dr Birch owns shares in Quillotex."


def load_articles(folder, identifiers, statement=STATEMENT, authors=("Ash", "Birch")):
    articles, people = io.StringIO(), io.StringIO()
    csv.writer(articles).writerows([["article_id", "statement"], *([each, statement] for each in identifiers)])
    rows = [[each, author, author] for each in identifiers for author in authors]
    csv.writer(people).writerows([["article_id", "author_id", "author_name"], *rows])
    load(folder, articles.getvalue(), people.getvalue())
    return [article(each) for each in identifiers]


def article(identifier):
    return Article.at_desk.get(identifier=identifier)


def entry(identifier, organisation, relationship="Consultant", author="Ash", kind=None, **more):
    subject = author and Author.at_desk.get(article__identifier=identifier, identifier=author).pk
    codes = dict(Code.objects.values_list("key", "id"))
    return Entry(subject, codes[relationship], organisation, codes.get(kind), **more)


def store(user, identifier, *entries, **answers):
    entries = [entry(identifier, each) if isinstance(each, str) else each for each in entries]
    with study_transaction() as study:
        return store_coding(study, article(identifier), user, entries, answers=answers)


def screen(client, **query):
    """What the Code screen is given, or None if it has no article."""
    return client.get("/code/", query, follow=True).context.get("data")


def submit(client, data, *entries, action="submit", key=None, **fields):
    fields = {"supersedes": data["supersedes"], "entries": [each._asdict() for each in entries]} | fields
    return post(client, f"code/{action}", key, article_id=data["article"], **fields)


def skip(client, data, reason):
    return post(client, "code/skip", article_id=data["article"], reason=reason)


def save_draft(client, data, draft, version="v1", seen=()):
    fields = {"article_id": data["article"], "supersedes": data["supersedes"], "version": version, "seen": list(seen)}
    return client.post("/code/draft/", {"key": version, "fields": fields | {"draft": draft}}, "application/json")


def post(client, action, key=None, **fields):
    return client.post(f"/decide/{action}/", {"key": key or uuid4().hex, "fields": fields}, "application/json")


def client_of(user):
    client = Client()
    client.force_login(user)
    return client
