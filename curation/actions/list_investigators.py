"""An article's accepted investigators follow from its latest standing answer.

No line is ever deleted, since a relation or a draft may name it. One that is withdrawn becomes as an author whom a
coder added: out of sight unless a closed article's coding names it. So nothing here tells of a blind coding.
"""

from collections import defaultdict
from collections.abc import Sequence

from curation.actions.load_bylines import Line, pair_lines
from curation.actions.writing import insert_rows, update_rows
from curation.errors import Refused
from curation.formats import limits
from curation.formats.articles.identifiers import is_orcid
from curation.formats.articles.members import may_be_one, member, member_key
from curation.formats.articles.record import Person
from curation.models import Article, Author, Relation
from curation.models.articles import LOCAL
from curation.queries.investigators import answer_in_force, in_byline

_COLUMNS = ["identifier", "name", "fields", "investigator", "accepted", "added", "desk_only"]


def list_investigators(article: Article) -> None:
    """Call this inside `study_transaction`, once the answers have changed."""
    answer = answer_in_force(article.pk)
    people = list(map(member, answer.names)) if answer else []
    authors = in_byline(article.pk, people)
    people = [person for place, person in enumerate(people) if place not in authors]
    lines = list(Author.with_staged.filter(article=article).order_by("id"))
    others = [line for line in lines if line.staged_by_id is None and (line.investigator or line.added)]
    paired = _pair(others, people)

    kept = set(paired.values())
    loaded = sum(not line.added and not (line.accepted and line.investigator) and line not in kept for line in lines)
    if people and loaded + len(people) > limits.AUTHORS_PER_ARTICLE:
        raise Refused(
            f"{article} would have {loaded + len(people):,} authors and investigators, and the limit is "
            f"{limits.AUTHORS_PER_ARTICLE:,}."
        )
    identifiers, changed, new = {line.identifier for line in lines}, list[Author](), list[Author]()
    for place, person in enumerate(people):
        line = paired.get(place) or Author(article=article, added=True, desk_only=True)
        # One that a table listed is the table's.
        if line.added or line.accepted:
            _accept(line, person, article, identifiers)
            (changed if line.pk else new).append(line)
    dropped = [line for line in others if line.accepted and not line.added and line not in kept]
    _withdraw(dropped, article)
    update_rows(Author, _COLUMNS, [(*_values(line), line.pk) for line in changed + dropped])
    insert_rows(Author, [*_COLUMNS, "article"], [(*_values(line), article.pk) for line in new])


def adopt_exported(article: Article, people: Sequence[Person]) -> None:
    """Those who came in another study's table of authors, but from its queue, are the queue's to withdraw here too."""
    names = {person.name for person in people}
    lines = Author.objects.filter(article=article, investigator=True, added=False, name__among=names)
    own = [line.pk for line in lines if line.identifier.startswith(_prefix(article)) or is_orcid(line.identifier)]
    Author.objects.filter(id__among=own).update(accepted=True)


def _pair(lines: Sequence[Author], people: Sequence[Person]) -> dict[int, Author]:
    """The line that each person has already: by ORCID, then by the very name, then by a name that fits no other."""
    known = {line: Person(line.name, line.fields.get("affiliation", ""), _orcid(line)) for line in lines}
    by_orcid = {person.orcid: line for line, person in known.items() if person.orcid}
    paired = {place: by_orcid[person.orcid] for place, person in enumerate(people) if person.orcid in by_orcid}
    taken, namesakes = set(paired.values()), defaultdict(list)
    # A line that goes by an ORCID is never given to someone without it.
    free = dict.fromkeys(line for line in lines if line not in taken and not is_orcid(line.identifier))
    for line in free:
        namesakes[member_key(line.name)].append(line)
    for place, person in enumerate(people):
        fitting = (each for each in namesakes[member_key(person.name)] if each in free)
        if place not in paired and (same := next((e for e in fitting if may_be_one(known[e], person)), None)):
            paired[place] = same
            del free[same]
    ours, theirs = list(free), [place for place in range(len(people)) if place not in paired]
    pairs = pair_lines([Line(each.name, None) for each in ours], [Line(people[each].name, None) for each in theirs])
    return paired | {theirs[their]: ours[our] for their, our in pairs.items()}


def _accept(line: Author, person: Person, article: Article, identifiers: set[str]) -> None:
    # A new line gets its identifier here, and so does a blind coder's, whose own holds the spelling that they typed.
    if line.desk_only and not line.investigator:
        own = f"{_prefix(article)}{person.name}"
        line.identifier, number = person.orcid or own, 1
        while line.identifier in identifiers:
            line.identifier, number = f"{own} ({number + 1})", number + 1
        identifiers.add(line.identifier)
    if _made_here(line, article):
        line.name = person.name
    given = {"affiliation": person.affiliation, "orcid": person.orcid}
    line.fields = {name: value for name, value in (line.fields | given).items() if value}
    line.investigator, line.accepted, line.added, line.desk_only = True, True, False, article.desk_only


def _withdraw(lines: Sequence[Author], article: Article) -> None:
    # Superseded codings too: undoing an adjudication can bring one back.
    closed = Relation.objects.filter(coding__article=article).exclude(coding__article__status=Article.Status.OPEN)
    named = set(closed.values_list("author_id", flat=True)) if lines else set()
    for line in lines:
        line.investigator, line.added, line.desk_only = _made_here(line, article), True, line.pk not in named


def _made_here(line: Author, article: Article) -> bool:
    """Or else a coder added it as an author, and it is one again once it is withdrawn."""
    return line.identifier.startswith(_prefix(article)) or not line.identifier.startswith(LOCAL)


def _prefix(article: Article) -> str:
    return f"{LOCAL}{article.identifier}:investigator:"


def _orcid(line: Author) -> str:
    return line.identifier if is_orcid(line.identifier) else line.fields.get("orcid", "")


def _values(line: Author) -> list[object]:
    return [getattr(line, column) for column in _COLUMNS]
