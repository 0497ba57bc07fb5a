from collections.abc import Collection

from django.db.models import QuerySet

from curation.models import Decision, Mention


def history() -> QuerySet[Decision]:
    related = Decision.objects.select_related("user", "undone_by__user")
    heavy = ("together", "apart", "about", "credits", "bulk", "article_ids", "clusters_before")
    return related.defer(*heavy, *(f"undone_by__{field}" for field in heavy)).order_by("-id")


def history_of_names(names: Collection[int]) -> QuerySet[Decision]:
    return history().filter(id__in=Mention.objects.filter(name_id__among=names).values("decision_id"))
