from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import F, QuerySet

from curation.models import Cluster, Decision, Mention, Name, Study
from curation.queries.persons import Persons
from curation.queries.visible import visible_names, visible_relations


def tied_authors(names: Collection[int]) -> list[dict[str, Any]]:
    """People whom any coder tied to these names, those in most articles first."""
    relations = visible_relations().filter(name_id__among=names, author__isnull=False)
    persons, called, articles = Persons(), dict[str, str](), defaultdict(set)
    lines = relations.values_list("author__identifier", "author__name", "author__article_id", "author__investigator")
    in_a_byline = set()
    for identifier, name, article, investigator in lines.order_by().distinct():
        person = persons.of(identifier)
        if not investigator:
            in_a_byline.add(person)
        called[person] = min(name, called.get(person, name))
        articles[person].add(article)
    ranked = sorted((-len(articles[person]), name, person) for person, name in called.items())
    return [
        {"identifier": person, "name": name, "articles": -count, "investigator": person not in in_a_byline}
        for count, name, person in ranked
    ]


def marked_names() -> QuerySet[Name]:
    return visible_names().exclude(mark="").order_by("-uses", "id")


def suspected_names(among: QuerySet[Name]) -> QuerySet[Name]:
    """Names that the run in use takes for ambiguous or joint, and that nobody has marked either way."""
    marked = Mention.objects.filter(decision__in=Decision.objects.standing().filter(kind=Decision.Kind.MARK))
    # A joint name's mark also mentions the organisations that it credits, and says nothing of those.
    answered = [name for name, about in marked.values_list("name_id", "decision__about") if name in about]
    placed = among.filter(placements__run_id=Study.get().grouping_id or 0, placements__suspected_mark__gt="", mark="")
    return placed.exclude(id__among=answered).annotate(suspected=F("placements__suspected_mark"))


def crediting(names: Collection[int]) -> list[Name]:
    """The joint names that credit one of these."""
    return [name for name in marked_names().filter(mark=Name.Mark.JOINT) if set(name.credits) & set(names)]


def credited(name: Name) -> QuerySet[Cluster]:
    return Cluster.objects.filter(names__id__among=name.credits).distinct()
