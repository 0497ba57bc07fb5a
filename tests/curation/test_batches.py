"""Batches, who is given which article, who sees suggestions, and practice."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from curation.actions import code
from curation.actions.assign import take_next
from curation.actions.batches import Rules, change_batch, create_batch, dissolve_batch, version_of
from curation.errors import Refused, Stale
from curation.models import Article, Assignment, Author, Batch, Coding, Name, User
from curation.queries.exports import EXPORTS
from tests.curation.desk import article, client_of, entry, load_articles, save_draft, screen, skip, store, submit
from tests.curation.loading import export
from tests.curation.study import by, load_codings, status


@pytest.fixture
def batch_of(tmp_path, admin):
    def batch_of(identifiers, practice=False, **rules):
        ids = [each.pk for each in load_articles(tmp_path, identifiers)]
        return create_batch(admin, Rules(f"Batch {identifiers[0]}", **rules), ids, practice=practice)

    return batch_of


def test_ten_people_at_once_fill_each_place_once(transactional_db, batch_of):
    batch_of([f"A{n}" for n in range(12)], required_codings=3, double_share=50)
    people, start = [User.objects.create(username=f"p{n}") for n in range(10)], Barrier(10)

    def work(user):
        start.wait()
        given = []
        while task := take_next(user):
            given.append(task.article.pk)
            code.submit(by(user), task.article.pk, None, [])
        connection.close()
        return given

    with ThreadPoolExecutor(10) as pool:
        given = list(pool.map(work, people))
    assert all(len(own) == len(set(own)) for own in given)
    places = dict(Article.objects.values_list("id", "required_codings"))
    assert Counter(pk for own in given for pk in own) == places and Counter(places.values()) == {3: 6, 1: 6}
    assert not Article.objects.filter(status="open").exists() and not Coding.objects.filter(blind=False).exists()


def test_a_batch_is_for_its_own_coders(batch_of, coder, other_coder):
    batch_of("A", coders=[coder])
    outsider = client_of(other_coder)
    assert screen(outsider) is None and screen(outsider, article=article("A").pk) is None
    assert take_next(coder).article == take_next(coder).article == article("A")


def test_a_place_that_lapses_or_is_released_goes_to_someone_else(batch_of, coder, other_coder, admin):
    batch_of("A", required_codings=1)
    first = client_of(coder)
    save_draft(first, screen(first), {"groups": [1]})
    assert take_next(other_coder) is None
    client_of(admin).post(f"/batches/places/{Assignment.objects.get().pk}/release/")
    assert take_next(other_coder) and screen(first) is None
    assert screen(first, article=article("A").pk)["draft"] == {"groups": [1]}
    Assignment.objects.filter(coder=other_coder).update(held_until=timezone.now())
    assert screen(first)["article"] == article("A").pk


def test_an_imported_coding_takes_a_place(tmp_path, coder, other_coder):
    load_codings(tmp_path, [("A", "coder", "Zorvane")], options=["--require", 2])
    assert take_next(coder) is None and take_next(other_coder).article == article("A")


@pytest.mark.parametrize(("setting", "helped"), [("nobody", 0), ("one", 1), ("both", 2)])
def test_the_server_decides_who_is_assisted(batch_of, coder, other_coder, setting, helped):
    batch_of("ABCD", suggestions=setting)
    clients, shown = [client_of(coder), client_of(other_coder)], []
    for _ in "ABCD":
        screens = [screen(client) for client in clients * 2][2:]
        assert sum(bool(data["suggested"]) for data in screens) == helped
        for client, data in zip(clients, screens, strict=True):
            shown.append(bool(data["suggested"]))
            submit(client, data, assisted=not shown[-1])
    assert list(Coding.objects.order_by("id").values_list("assisted", flat=True)) == shown
    assert sum(shown[::2]) == sum(shown[1::2])


def test_someone_who_saw_suggestions_stays_assisted(batch_of, coder):
    batch_of("A", suggestions="both")
    client = client_of(coder)
    screen(client)
    Batch.objects.update(suggestions="nobody")
    assert screen(client)["suggested"] == []
    submit(client, screen(client))
    assert Coding.objects.get().assisted


def test_fewer_codings_close_articles_but_take_no_place_away(batch_of, coder, other_coder, admin):
    batch = batch_of("AB")
    seen = version_of(batch)
    store(coder, "A", "Zorvane")
    store(coder, "B", "Zorvane")
    take_next(other_coder)
    assert change_batch(admin, batch.pk, seen, Rules("Once", double_share=0)) == 1
    assert (status("A"), status("B")) == ("open", "single")
    assert change_batch(admin, batch.pk, seen, Rules("Once", double_share=0)) == 0
    with pytest.raises(Stale):
        change_batch(admin, batch.pk, seen, Rules("Thrice", required_codings=3))
    assert Batch.objects.get().name == "Once"


def test_an_admin_makes_and_follows_a_batch(tmp_path, admin, coder):
    load_articles(tmp_path, ["A 1", "B", "C", "D"])
    client = client_of(admin)
    form = {"name": "Pilot", "required_codings": 2, "double_share": 100, "suggestions": "nobody"}
    assert "No article has the id “x”" in client.post("/batches/", form | {"matching": "b, X"}).text
    assert "No open article" in client.post("/batches/", form | {"matching": "absent words"}).text
    assert client.post("/batches/", form | {"double_share": 101}).status_code == 200 and not Batch.objects.exists()
    url = client.post("/batches/", form | {"matching": "a 1\r\nb;"}).url
    assert "already a batch" in client.post("/batches/", form).text
    client.post(url, {"add": "", "matching": "zorvane", "most": 1})
    assert Batch.objects.get().articles.count() == 3
    own = client_of(coder)
    submit(own, screen(own), seconds=42)
    skip(own, screen(own), "Cut off")
    assert all(words in client.get(page).text for page in (url, "/batches/") for words in ("1 of 6", "42 s", "Cut off"))
    client.post(url, {"dissolve": ""})
    assert not Batch.objects.exists() and Article.objects.count() == 4


def test_practice_comes_first_for_everyone_and_stays_out_of_the_study(tmp_path, batch_of, coder, other_coder, admin):
    load_articles(tmp_path, ["REAL"])
    batch = batch_of(["DRILL"], practice=True)
    for user in (coder, other_coder, admin):
        client = client_of(user)
        assert submit(client, screen(client), entry("DRILL", "Zorvane")).json()["url"].startswith("/code/practice/")
    load_articles(tmp_path, ["DRILL"], authors=("Ash", "Birch", "Cedar"))
    assert (Article.objects.count(), Author.objects.count(), Name.objects.get().uses) == (1, 2, 0)
    assert not any("DRILL" in str(export(tmp_path, what)) for what in EXPORTS)
    with pytest.raises(Refused):
        dissolve_batch(admin, batch)


def test_practice_is_compared_with_the_majority_until_a_curator_sets_it(batch_of, coder, other_coder, admin):
    batch = batch_of("P", practice=True)
    url, own, boss = f"/code/practice/{article('P').pk}/", client_of(coder), client_of(admin)
    assert own.get(url).status_code == 404
    submit(own, screen(own), entry("P", "Zorvane Pharma"), entry("P", "Orbisant"))
    assert "first to code" in own.get(url).text
    store(other_coder, "P", "Zorvane Pharma.", "Quillotex")
    store(admin, "P", "Zorvane Pharma", "Quillotex")
    assert own.get(url).context["score"].f1 == 0.5

    setting = screen(boss, article=article("P").pk, consensus=1)
    assert {each["organisation"] for each in setting["earlier"]} == {"Zorvane Pharma", "Quillotex"}
    assert own.get("/code/", {"article": article("P").pk, "consensus": 1}).status_code == 403
    assert submit(own, setting, action="consensus").status_code == 403
    answers = [entry("P", "Zorvane Pharma"), entry("P", "Orbisant")]
    assert [submit(boss, setting, *answers, action="consensus", key=k).status_code for k in "aab"] == [200, 200, 409]
    assert own.get(url).context["score"].f1 == 1
    assert [score.f1 for _, score in boss.get(batch.get_absolute_url()).context["scores"]] == [0.5, 1, 0.5]


def test_coded_articles_cannot_become_practice_and_uncoded_ones_can_return(tmp_path, coder, admin):
    ids = [each.pk for each in load_articles(tmp_path, "AB")]
    store(coder, "A")
    batch = create_batch(admin, Rules("Drill"), ids, practice=True)
    assert [str(each) for each in Article.objects.all()] == ["A"]
    dissolve_batch(admin, batch)
    assert (Article.objects.count(), Author.objects.count()) == (2, 4)
