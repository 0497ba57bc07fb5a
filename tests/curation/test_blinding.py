"""Walks every page, form, export and endpoint as each role, while articles are open."""

from io import StringIO

import pytest

from curation.management.commands.demo import Command as Demo
from curation.models import Assignment, Author, Cluster, Coding, Job, Name, Question
from curation.queries.exports import EXPORTS
from tests.api.walk import walk_api
from tests.curation.demo_work import fill_other_pages
from tests.curation.desk import article, client_of, entry, load_articles, save_draft, screen, store, submit
from tests.curation.loading import export
from tests.curation.study import load_codings, name, post, recluster, status
from tests.curation.walk import Walk, patterns, restart_ids, spare_work

SECRET = "Hushmere"
ANSWERS = {
    "interests_status": "held_elsewhere",
    "outside_text": f"Pasted: {SECRET} paid them.",
    "outside_source": f"{SECRET} forms",
    "exclude": "other",
    "exclude_note": f"{SECRET} wrote it",
}
# Addresses that only a script asks for.
UNLINKED = ["/decide/undo/", "/code/names/?q=hush", "/gold/sentences/?name=1", "/gold/1/searched/?q=hush"]


@pytest.fixture
def study(tmp_path, coder):
    load_codings(tmp_path, [("CLOSED", "ana", "Zorvane"), ("CLOSED", "ben", "Quillotex")])
    load_codings(tmp_path, [("OPEN", "coder", "Zorvane")], options=["--require", 2])
    # A correction, so that the secret is in the coding and not in the statement.
    load_codings(tmp_path, [("OPEN", "coder", "Zorvane"), ("OPEN", "coder", SECRET)])
    recluster()


def code_in_secret(user):
    """Every kind of work that must stay with its coder. Returns the ids under which it could be asked for."""
    client = client_of(user)
    Question.objects.get_or_create(about="relation", form="text", key="quote", label="Quotation")
    for identifier in ("PRACTICE-1", "PRACTICE-2", "NEW-20"):
        tie = entry(
            identifier, f"{SECRET} {identifier}", author=None, new_author=f"{SECRET}, Added", answers={"quote": SECRET}
        )
        assert (
            submit(
                client, screen(client, article=article(identifier).pk), tie, note=f"{SECRET} note", answers=ANSWERS
            ).status_code
            == 200
        )
    for identifier in ("NEW-19", "DEMO-001"):
        assert save_draft(client, screen(client, article=article(identifier).pk), {"typed": SECRET}).status_code == 200
    articles = Assignment.objects.filter(coder=user).values_list("article_id", flat=True)
    return list(articles), list(Name.objects.filter(text__startswith=SECRET).values_list("id", flat=True))


def test_no_route_shows_another_persons_work(tmp_path, coder, other_coder, curator, admin, run_jobs, monkeypatch):
    restart_ids()
    Demo(stdout=StringIO()).build()
    # One practice article has a curator's consensus, and the other the majority's.
    Coding.objects.filter(article=article("PRACTICE-2")).update(current=False)
    articles, names = code_in_secret(coder)
    for user in (other_coder, curator, admin):
        store(user, "PRACTICE-1")
        store(user, "PRACTICE-2")
    # Jobs run afterwards, so that whatever they store had its chance to take something in.
    fill_other_pages(tmp_path, admin, run_jobs)

    secret_article = article("NEW-20").pk
    added = Author.at_desk.get(article=article("NEW-20"), added=True).identifier
    queries = [{"q": "hush", "name": names[-1], "article": articles[-1], "study": secret_article}]
    starts = [f"/code/?article={pk}{more}" for pk in articles for more in ("", "&consensus=1")]
    starts += [f"/adjudicate/?article={pk}" for pk in articles] + [f"/clusters/?name={pk}" for pk in names]
    starts += [f"/author/?id={added}", f"/articles/?author={added}", *UNLINKED]
    starts += [f"/names/{each.pk}/meanings/" for each in Name.objects.filter(mark="ambiguous")]
    starts += [f"/influence/cancel/{job.pk}/" for job in Job.objects.all()]
    reached = set()
    spare_work(monkeypatch)
    for user in (other_coder, curator, admin):
        walk = Walk(client_of(user)).run([1, *articles, *names], queries, starts)
        shown = {address: text for address, text in walk.answers.items() if added not in address}
        assert [address for address, text in shown.items() if SECRET.lower() in text.lower()] == []
        assert not any(
            f'"/articles/{secret_article}/"' in text for address, text in walk.answers.items() if added in address
        )
        reached |= walk.reached

    codings = Coding.objects.filter(coder=coder).values_list("id", flat=True)
    ids = [1, *articles, *names, *codings, Cluster.objects.filter(live=True).earliest("id").pk]
    ids.append(article("GROUP-1").pk)
    for user in (other_coder, curator, admin):
        answers, answered = walk_api(user, ids, SECRET)
        assert [request for request, text in answers.items() if SECRET.lower() in text.lower()] == []
        reached |= answered

    guarded = {route for route, pattern in patterns() if not getattr(pattern.callback, "is_public", False)}
    missed = ", ".join(sorted(guarded - reached))
    assert not missed, f"Make the demo link to these routes, or add to JOBS or UNLINKED: {missed}"

    # The work is there to be found.
    own = [f"/articles/{secret_article}/", *(f"/code/?article={pk}" for pk in articles)]
    assert all(SECRET in client_of(coder).get(address).text for address in own)
    assert ANSWERS["outside_text"] in client_of(coder).get(own[0]).text
    showing = {address for (address, _), text in walk_api(coder, ids, SECRET)[0].items() if SECRET in text}
    assert showing == {"/api/codings/", "/api/codings/take/", f"/api/codings/{codings.get(article_id=secret_article)}/"}


def test_no_export_changes_when_an_open_article_is_coded(tmp_path, study, other_coder):
    load_articles(tmp_path, ["NEXT"])
    before = {what: export(tmp_path, what) for what in EXPORTS}
    store(
        other_coder,
        "NEXT",
        "Zorvane",
        entry("NEXT", "Quillotex", author=None, kind="academic", new_author="Cedar", answers={"unpaid": "yes"}),
        **ANSWERS,
    )
    assert {what: export(tmp_path, what) for what in EXPORTS} == before


def test_no_export_count_or_action_knows_of_it(study, tmp_path, client, admin):
    assert not any(SECRET in str(export(tmp_path, what)) for what in EXPORTS)
    assert name("Zorvane").uses == 1
    client.force_login(admin)
    refused = post(client, "mark", name_id=name(SECRET).pk, was="", mark="joint")
    assert refused.status_code == 400 and SECRET not in refused.text


def test_it_shows_once_the_second_coding_comes(study, tmp_path):
    load_codings(tmp_path, [("OPEN", "ben", "Zorvane")])
    assert status("OPEN") == "disputed" and name(SECRET).cluster and name("Zorvane").uses == 2
