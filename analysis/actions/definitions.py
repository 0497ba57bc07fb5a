"""Every change to a definition of a tie. Each raises its version and is logged.

A request for what already holds changes nothing, so a repeat is harmless.
"""

from typing import Any

from django.utils.text import slugify

from analysis.models import DefinitionChange, TieDefinition
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.models import Question, Role, User
from curation.models.questions import KEY

Terms = dict[str, Any]


def add(curator: User, terms: Terms, key: str = "") -> TieDefinition:
    """`terms` has the fields in `TieDefinition.TERMS`. The key follows from the name unless it is given."""
    require_role(curator, Role.CURATOR)
    key = key or slugify(terms["name"]).replace("-", "_")[: TieDefinition.LONGEST_KEY].strip("_")
    with study_transaction():
        taken = TieDefinition.objects.filter(key=key).first()
        if taken and not taken.retired and not _differing(taken, terms):
            return taken
        _check_name(terms["name"])
        if not KEY.fullmatch(key) or len(key) > TieDefinition.LONGEST_KEY:
            raise Refused(
                f"Give it a column name of at most {TieDefinition.LONGEST_KEY} lower-case letters, digits and "
                "underscores that starts with a letter."
            )
        if taken or key in ("article_id", "author_id") or Question.objects.filter(key=key).exists():
            raise Refused(f"The column name “{key}” is taken. Give it another.")
        definition = TieDefinition.objects.create(key=key, **terms)
        DefinitionChange.objects.create(definition=definition, version=1, by=curator)
        return definition


def change(curator: User, key: str, seen: int, fields: Terms) -> None:
    """Its terms, or whether it is `retired`. `seen` is the version that the curator had on screen."""
    require_role(curator, Role.CURATOR)
    with study_transaction():
        definition = TieDefinition.objects.get(key=key)
        if not (after := _differing(definition, fields)):
            return
        if seen != definition.version:
            raise Stale(f"“{definition}” has changed since you opened this page, so nothing was saved.")
        if "name" in after:
            _check_name(after["name"], definition.pk)
        before, version = {field: getattr(definition, field) for field in after}, definition.version + 1
        TieDefinition.objects.filter(pk=definition.pk).update(version=version, **after)
        DefinitionChange.objects.create(definition=definition, version=version, before=before, by=curator)


def _differing(definition: TieDefinition, fields: Terms) -> Terms:
    return {field: value for field, value in fields.items() if getattr(definition, field) != value}


def _check_name(name: str, own_id: int = 0) -> None:
    for other in TieDefinition.objects.exclude(pk=own_id):
        if other.name.casefold() == name.casefold():
            raise Refused(f"There is already a {'retired ' * other.retired}definition called “{other}”.")
