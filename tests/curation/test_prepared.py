from datetime import timedelta

import pytest
from django.db.models import Count
from django.utils import timezone

from curation.models import Article, Code, Coding, Question
from curation.prepared import prepared
from tests.curation.desk import load_articles, store

pytestmark = pytest.mark.django_db


def plain(rows):
    return [{**vars(row), "_state": row._state.adding} if hasattr(row, "_state") else row for row in rows]


@pytest.mark.parametrize(
    ("build", "arguments"),
    [
        (lambda kind: Code.objects.filter(kind=kind), ["relationship", "organisation", "' OR 1=1 -- %s"]),
        (
            lambda keys: Code.objects.filter(key__among=keys).values("aliases", "id"),
            [["Equity"], [], {"academic", "é"}],
        ),
        (lambda ids: Code.objects.filter(id__among=ids).values_list("retired", flat=True), [range(10**4), [], [2**62]]),
        (lambda about: Question.objects.filter(about=about).values(), ["article", "relation"]),
        (lambda about: Question.objects.filter(about=about).defer("label")[:2], ["article", "relation"]),
        (lambda kind: Code.objects.filter(kind=kind).values_list("retired").annotate(Count("id")), ["relationship"]),
    ],
)
def test_it_answers_as_the_orm_does(build, arguments):
    assert prepared(build, arguments[0])
    for argument in arguments:
        assert plain(prepared(build, argument)) == plain(build(argument))


def test_it_takes_times_and_objects_and_sees_later_writes(tmp_path, coder, other_coder):
    def since(user, start):
        return prepared(lambda user, start: Coding.objects.filter(coder=user, created_at__gte=start), user, start)

    load_articles(tmp_path, "A")
    assert since(coder, timezone.now()) == []
    made = store(coder, "A", "Zorvane").created_at
    assert [coding.created_at for coding in since(coder, made)] == [made]
    assert since(other_coder, made) == since(coder, made + timedelta(microseconds=1)) == []


def test_it_refuses_what_it_would_get_wrong(coder):
    for build in (
        lambda: Coding.objects.filter(coder=coder),
        lambda: Coding.objects.filter(created_at__gt=timezone.now()),
        lambda: Article.objects.select_related("batch"),
    ):
        with pytest.raises(TypeError, match="prepared query"):
            prepared(build)
