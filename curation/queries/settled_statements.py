"""What the suggestion model may learn from. Only closed articles have a settlement, so nothing blind is among it."""

from collections import defaultdict

from django.db.models import QuerySet

from curation.models import Article, Author, Name, Settlement
from curation.queries.codebook import surviving_codes
from curation.queries.settled import settled_ties
from linking.text.relations.coded import Coded


def fully_settled() -> QuerySet[Article]:
    """A disputed article is left out: the ties that its coders differ on would be taught as false."""
    settlements = Settlement.objects.exclude(basis=Settlement.Basis.DISPUTED)
    return Article.objects.filter(id__in=settlements.values("article_id")).exclude(statement="")


def settled_statements() -> list[Coded]:
    statements = dict(fully_settled().values_list("id", "statement"))
    authors: dict[int, list[str]] = defaultdict(list)
    places: dict[int | None, int | None] = {None: None}
    listed = Author.objects.filter(article_id__among=statements, investigator=False).order_by("identifier")
    for pk, article, name in listed.values_list("id", "article_id", "name"):
        places[pk] = len(authors[article])
        authors[article].append(name)
    ties, codes = list(settled_ties(statements)), surviving_codes()
    names = dict(Name.objects.filter(id__among={tie.name or 0 for tie in ties}).values_list("id", "text"))
    relations = defaultdict(list)
    for tie in ties:
        for how in filter(None, tie.possible_types or [tie.relationship or 0]):
            if tie.author in places:
                relations[tie.article].append((places[tie.author], codes[how].key, names.get(tie.name or 0, "")))
    return [Coded(statement, authors[pk], relations[pk]) for pk, statement in statements.items()]
