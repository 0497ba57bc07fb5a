"""Articles and authors as they will be once a batch is loaded."""

from collections.abc import Collection
from dataclasses import dataclass, field

from curation.formats.articles.identifiers import is_orcid
from curation.formats.batch import Fields
from curation.formats.problems import Place
from curation.models import Article, Assignment, Author, Coding
from curation.models.articles import LOCAL, SOURCE

IDENTIFIERS_AT_ONCE = 5_000
# The author's field that keeps their first identifier once a better one has come.
FORMER_ID = "former_id"


@dataclass(slots=True, eq=False)
class PlannedAuthor:
    id: int | None
    identifier: str
    name: str
    position: int | None
    fields: Fields
    # By a coder, and in no list yet.
    added: bool = False
    investigator: bool = False
    changed: bool = False
    listed_at: Place | None = None

    @property
    def first_identifier(self) -> str:
        return self.fields.get(FORMER_ID, self.identifier)

    def gives_way_to(self, identifier: str) -> bool:
        """Any identifier is better than none, and a team's own is better than an ORCID, which stays as a field."""
        if identifier.startswith(LOCAL):
            return False
        return self.identifier.startswith(LOCAL) or (is_orcid(self.identifier) and not is_orcid(identifier))


@dataclass(slots=True, eq=False)
class PlannedArticle:
    id: int | None
    identifier: str
    statement: str
    fields: Fields
    required_codings: int | None = None
    status: str = Article.Status.OPEN
    practice: bool = False
    # Someone has coded its statement, or is doing so.
    in_use: bool = False
    changed: bool = False
    replaced_statement: bool = False
    kept_statement: bool = False
    authors: dict[str, PlannedAuthor] = field(default_factory=dict)

    def replace_statement(self, statement: str) -> None:
        self.replaced_statement |= bool(self.id and self.statement)
        self.statement, self.changed = statement, True
        self.fields.pop(SOURCE, None)

    def rename(self, author: PlannedAuthor, identifier: str) -> None:
        author.fields.setdefault(FORMER_ID, author.identifier)
        del self.authors[author.identifier]
        author.identifier, author.changed = identifier, True
        self.authors[identifier] = author


def stored_articles(identifiers: Collection[str]) -> dict[str, PlannedArticle]:
    ordered, found = sorted(identifiers), dict[str, PlannedArticle]()
    for start in range(0, len(ordered), IDENTIFIERS_AT_ONCE):
        rows = Article.at_desk.filter(identifier__in=ordered[start : start + IDENTIFIERS_AT_ONCE])
        columns = ("id", "identifier", "statement", "fields", "required_codings", "status", "desk_only")
        by_id = {row[0]: PlannedArticle(*row) for row in rows.values_list(*columns)}
        found |= {article.identifier: article for article in by_id.values()}
        authors = Author.at_desk.filter(article_id__among=by_id).order_by("id")
        line = ("article_id", "id", "identifier", "name", "position", "fields", "added", "investigator")
        for row in authors.values_list(*line):
            by_id[row[0]].authors[row[2]] = PlannedAuthor(*row[1:])
        for work in (Coding.objects.all(), Assignment.objects.filter(draft__isnull=False)):
            for article in work.filter(article_id__among=by_id).values_list("article_id", flat=True):
                by_id[article].in_use = True
    return found


def update_fields(stored: Fields, given: Fields) -> bool:
    """Add the fields, under the stored spelling of a name that differs only in case. True if any changed."""
    if not given:
        return False
    spelt = {name.casefold(): name for name in stored}
    given = {spelt.get(name.casefold(), name): value for name, value in given.items()}
    changes = {name: value for name, value in given.items() if stored.get(name, "").split() != value.split()}
    stored |= changes
    return bool(changes)
