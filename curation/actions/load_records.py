"""What one record from a publisher or database changes in its article."""

from collections.abc import Sequence

from curation.actions.load_bylines import Line, pair_lines
from curation.actions.load_planned import PlannedArticle, PlannedAuthor
from curation.formats.articles.record import Person, Record
from curation.models.articles import FUNDING_ONLY, LOCAL, SOURCE
from linking.names.normalise import tidy

# The article's field for a source's statement that was not taken.
OTHER_STATEMENT = "other_statement"
# From the fullest.
_SOURCES = ("JATS", "PubMed", "Web of Science", "Scopus", "Embase", "Europe PMC", "RIS", "HTML")
# A statement's two parts have a blank line between them, and none inside.
_BETWEEN = "\n\n"


def fullest_first(records: Sequence[Record]) -> list[Record]:
    """In an order that does not depend on the order of the files."""
    if len(records) == 1:
        return list(records)
    return sorted(records, key=lambda each: (_SOURCES.index(each.source), -len(each.competing), each.where))


def take_records(article: PlannedArticle, records: Sequence[Record], same: list[tuple[str, str]]) -> None:
    """`same` gains each pair of identifiers that turn out to be one author's."""
    records = fullest_first(records)
    _take_statement(article, records)
    for record in records:
        # What the study already says of an article is not overwritten.
        if fields := {name: value for name, value in record.fields.items() if name not in article.fields}:
            article.fields |= fields
            article.changed = True
        _take_byline(article, record.authors, same)


def _take_statement(article: PlannedArticle, records: list[Record]) -> None:
    stored = article.fields.get(SOURCE, "")
    source, parts = stored.removesuffix(FUNDING_ONLY), article.statement.partition(_BETWEEN)
    competing, funding = ("", "") if not stored else ("", article.statement) if stored != source else parts[::2]
    rank = _SOURCES.index(source) if source in _SOURCES else len(_SOURCES)
    for record in reversed(records):
        as_full = _SOURCES.index(record.source) <= rank
        if record.funding and (as_full or not funding):
            labelled = record.funding.lower().startswith(("fund", "financ"))
            funding = record.funding if labelled else f"Funding: {record.funding}"
            source = source if competing else record.source
        if record.competing and (as_full or not competing):
            competing, source = record.competing, record.source
    # PubMed's statement often has the funding in it.
    repeated = tidy(funding.removeprefix("Funding: ")) in tidy(competing)
    statement = _BETWEEN.join(filter(None, (competing, "" if repeated else funding)))
    if not statement or tidy(statement) == tidy(article.statement):
        return
    if article.statement and (article.in_use or not stored):
        # People coded this text, or gave it themselves.
        article.kept_statement = True
        article.changed |= article.fields.get(OTHER_STATEMENT) != statement
        article.fields[OTHER_STATEMENT] = statement
        return
    article.replace_statement(statement)
    article.fields[SOURCE] = source if competing else source + FUNDING_ONLY


def _take_byline(article: PlannedArticle, people: list[Person], same: list[tuple[str, str]]) -> None:
    for position, (person, author) in enumerate(zip(people, _lines_of(article, people), strict=True), 1):
        identifier = person.scopus_id or person.orcid
        if identifier in article.authors and article.authors[identifier] is not author:
            # Publishers sometimes give one ORCID to two authors.
            identifier, person = "", person._replace(orcid="")
        if author is None:
            identifier = identifier or f"{LOCAL}{article.identifier}:{person.name}"
            identifier += f" ({position})" if identifier in article.authors else ""
            author = article.authors[identifier] = PlannedAuthor(None, identifier, person.name, None, {})
        elif identifier and author.gives_way_to(identifier):
            same.append((identifier, author.identifier))
            article.rename(author, identifier)
        if person.orcid and person.orcid != author.identifier and "orcid" not in author.fields:
            same.append((author.identifier, person.orcid))
        given = {
            "affiliation": person.affiliation,
            "orcid": person.orcid,
            "corresponding": "yes" * person.corresponding,
        }
        fields = {name: value for name, value in given.items() if value and name not in author.fields}
        author.changed |= bool(fields) or not author.position or not author.name or author.added
        author.investigator = False
        author.fields |= fields
        author.name, author.position, author.added = author.name or person.name, author.position or position, False


def _lines_of(article: PlannedArticle, people: list[Person]) -> list[PlannedAuthor | None]:
    """The line that the article already has for each: by identifier, and then by name."""
    found: list[PlannedAuthor | None] = [None] * len(people)
    if not article.authors:
        return found
    known = {each: a for a in article.authors.values() for each in (a.fields.get("orcid"), a.identifier) if each}
    free = dict.fromkeys(article.authors.values())
    for index, person in enumerate(people):
        if (author := known.get(person.scopus_id) or known.get(person.orcid)) and author in free:
            found[index] = author
            del free[author]
    ours, theirs = list(free), [index for index, author in enumerate(found) if author is None]
    lines = [Line(people[index].name, index + 1) for index in theirs]
    for their, our in pair_lines([Line(each.name, each.position) for each in ours], lines).items():
        found[theirs[their]] = ours[our]
    return found
