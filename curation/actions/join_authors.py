"""A curator's word that authors are one person, and its withdrawal."""

from collections.abc import Sequence

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.models import AuthorJoin, Role, User
from curation.queries.persons import Persons

MOST_AT_ONCE = 200


def join_authors(user: User, identifiers: Sequence[str]) -> AuthorJoin | None:
    """None if they are one person already, as after a repeated request."""
    require_role(user, Role.CURATOR)
    chosen = list(dict.fromkeys(identifiers))
    if not 2 <= len(chosen) <= MOST_AT_ONCE:
        raise Refused(f"Tick from 2 to {MOST_AT_ONCE} authors who are one person.")
    with study_transaction():
        persons = Persons()
        lines = list(persons.lines(*chosen).order_by("id").values_list("identifier", "name", "article__identifier"))
        if {persons.of(line[0]) for line in lines} != set(map(persons.of, chosen)):
            raise Stale("One of these authors has changed since the page opened. Choose them again.")
        if len(set(map(persons.of, chosen))) == 1:
            return None
        seen: dict[str, str] = {}
        for identifier, _, article in lines:
            if seen.setdefault(article, persons.of(identifier)) != persons.of(identifier):
                raise Refused(f"Two of these are both authors of article {article}, and so are two people.")
        names = "; ".join(list(dict.fromkeys(name or identifier for identifier, name, _ in lines))[:5])
        # Every identifier that was shown, so that this join still holds for them if an earlier one is undone.
        group = list(dict.fromkeys(persons.identifiers(*chosen)))
        return AuthorJoin.objects.create(user=user, summary=f"Joined {len(chosen)} authors: {names}", groups=[group])


def undo_join(user: User, join_id: int) -> bool:
    """Returns whether its authors are all still joined, by other joins."""
    require_role(user, Role.CURATOR)
    with study_transaction():
        if (join := AuthorJoin.objects.filter(pk=join_id, undoes=None).first()) is None:
            raise Refused("There is no such join.")
        AuthorJoin.objects.get_or_create(undoes=join, defaults={"user": user, "summary": f"Undid: {join.summary}"})
        persons = Persons()
        return all(len(set(map(persons.of, group))) == 1 for group in join.groups)
