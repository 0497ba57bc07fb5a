"""Walks every page and export while an article is open."""

from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from django.urls import get_resolver

from curation.models import Article, Name
from curation.queries.exports import EXPORTS
from tests.curation.loading import export
from tests.curation.study import load_codings, name, post, recluster, status
from tests.site.test_access import routes

SECRET = "Hushmere"


@pytest.fixture(autouse=True)
def study(tmp_path, coder):
    load_codings(tmp_path, [("CLOSED", "ana", "Zorvane"), ("CLOSED", "ben", "Quillotex")])
    load_codings(tmp_path, [("OPEN", "coder", "Zorvane")], options=["--require", 2])
    # A correction, so that the secret is in the coding and not in the statement.
    load_codings(tmp_path, [("OPEN", "coder", "Zorvane"), ("OPEN", "coder", SECRET)])
    recluster()


def text_of(content):
    if is_zipfile(BytesIO(content)):
        with ZipFile(BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode()


def everything_shown(client):
    ids = {*Article.objects.values_list("id", flat=True), *Name.objects.values_list("id", flat=True)}
    for url, _ in routes(get_resolver().url_patterns):
        for each in ids:
            query = {"q": "hush", "name": each, "article": each}
            for address, parameters in ((url, {}), (url.replace("/1/", f"/{each}/"), query)):
                response = client.get(address, parameters, follow=True)
                assert response.status_code < 500, address
                yield address, text_of(response.getvalue())


@pytest.mark.parametrize("role", ["other_coder", "curator", "admin"])
def test_no_page_shows_an_open_coding(request, client, role):
    client.force_login(request.getfixturevalue(role))
    assert [url for url, page in everything_shown(client) if SECRET in page] == []


def test_its_own_coder_sees_it_on_the_article_alone(client, coder):
    client.force_login(coder)
    showing = {url for url, page in everything_shown(client) if SECRET in page}
    assert showing == {Article.objects.get(identifier="OPEN").get_absolute_url()}


def test_no_export_count_or_action_knows_of_it(tmp_path, client, admin):
    assert not any(SECRET in str(export(tmp_path, what)) for what in EXPORTS)
    assert name("Zorvane").uses == 1
    client.force_login(admin)
    refused = post(client, "mark", name_id=name(SECRET).pk, was="", mark="joint")
    assert refused.status_code == 400 and SECRET not in refused.text


def test_it_shows_once_the_second_coding_comes(tmp_path):
    load_codings(tmp_path, [("OPEN", "ben", "Zorvane")])
    assert status("OPEN") == "disputed" and name(SECRET).cluster and name("Zorvane").uses == 2
