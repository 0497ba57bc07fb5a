"""Whatever people typed or loaded stays text, in every page, chart, header and export."""

import csv
import io
from io import StringIO

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import models
from django.db.models.functions import Concat, Left
from lxml import etree, html

from curation.actions.uploads import store_upload
from curation.management.commands.demo import Command as Demo
from curation.models import Article, Author
from tests.curation.desk import client_of
from tests.curation.loading import ARTICLES
from tests.curation.walk import Walk, restart_ids

# It would end an attribute or a script, and make an element, a formula or mathematics.
MARKUP = """ '"></script><marked marked=1> $\\marked$ {{7*7}}"""
FORMULA = "=marked()"
TYPED = {
    "canonical_name", "definition", "identifier", "label", "name", "note", "outcome", "place", "reason", "release",
    "source", "statement", "summary", "text", "typed", "username", "verbatim",
}  # fmt: skip


def mark_everything_typed():
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            is_text = isinstance(field, models.CharField | models.TextField) and not field.choices
            if is_text and field.name in TYPED and model._meta.app_label in ("curation", "analysis"):
                # Spans count from the statement's start.
                start = models.Value("" if field.name == "statement" else FORMULA)
                marked = Concat(start, field.name, models.Value(MARKUP), output_field=models.TextField())
                model._base_manager.exclude(**{field.name: ""}).update(
                    **{field.name: Left(marked, field.max_length or 10**6)}
                )
    for model in (Article, Author):
        for row in model.at_desk.all():
            row.fields = {key: value + MARKUP for key, value in row.fields.items()} | {FORMULA + MARKUP: FORMULA}
            row.save(update_fields=["fields"])


def faults_in(response):
    kind, content = response.get("Content-Type", ""), response.getvalue()
    if "html" in kind and content.strip():
        return html.fromstring(content).xpath("//marked | //*[@marked]")
    if "xml" in kind and "spreadsheet" not in kind:
        return etree.fromstring(content).xpath("//*[local-name() = 'marked' or @marked]")
    if "csv" in kind:
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        return [cell for row in rows for cell in row if cell.startswith(FORMULA)]
    return []


@pytest.mark.django_db
def test_markup_stays_text_on_every_route(admin, monkeypatch):
    restart_ids()
    Demo(stdout=StringIO()).build()
    store_upload(admin, [SimpleUploadedFile("articles.csv", ARTICLES.encode())])
    mark_everything_typed()
    client, faulty = client_of(admin), []

    def checked_get(address, get=client.get, **options):
        response = get(address, **options)
        if response.streaming:
            response.streaming_content = content = list(response.streaming_content)
        if faults_in(response) or any("<marked" in value for value in response.headers.values()):
            faulty.append(address)
        if response.streaming:
            response.streaming_content = content
        return response

    monkeypatch.setattr(client, "get", checked_get)
    walk = Walk(client).run([1], [{"q": "<marked"}], [])
    assert faulty == []
    assert sum("&lt;marked" in text for text in walk.answers.values()) > 50
