"""Which organisations a tie counts for, given its name and article."""

from collections import defaultdict
from dataclasses import dataclass

from curation.models import Decision, Name
from curation.queries.visible import visible_names


def meanings(name: int | None = None) -> dict[int, dict[int, int]]:
    """For each ambiguous name, the articles in which people said which name's organisation it means."""
    assignments = Decision.objects.standing().filter(kind=Decision.Kind.ASSIGN).order_by("id")
    meant: dict[int, dict[int, int]] = defaultdict(dict)
    for [ambiguous], [target], articles in assignments.values_list("about", "credits", "article_ids"):
        if name in (None, ambiguous):
            meant[ambiguous] |= dict.fromkeys(articles, target)
    return meant


@dataclass(frozen=True)
class Crediting:
    """Cluster ids. A placeholder credits none, and a joint name all those that a person listed.

    A joint name with no such list, and an ambiguous one with no default, credit the cluster in which they stand alone.
    """

    by_name: dict[int, tuple[int, ...]]
    # The exceptions of ambiguous names, by name and article.
    by_article: dict[tuple[int, int], tuple[int, ...]]

    @classmethod
    def current(cls) -> "Crediting":
        own = {name: (cluster,) for name, cluster in visible_names().values_list("id", "cluster_id") if cluster}
        by_name, meant = dict[int, tuple[int, ...]](own), meanings()
        by_article: dict[tuple[int, int], tuple[int, ...]] = {}
        for name, mark, credits in visible_names().exclude(mark="").values_list("id", "mark", "credits"):
            if mark == Name.Mark.JOINT and (listed := sorted({own[each][0] for each in credits if each in own})):
                by_name[name] = tuple(listed)
            elif mark == Name.Mark.AMBIGUOUS:
                by_article |= {(name, article): own[target] for article, target in meant[name].items() if target in own}
        return cls(by_name, by_article)

    def clusters(self, name: int | None, article: int) -> tuple[int, ...]:
        return self.by_article.get((name or 0, article)) or self.by_name.get(name or 0, ())
