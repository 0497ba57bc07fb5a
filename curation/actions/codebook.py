"""Every change to the codebook. Each raises its version and is logged; none touches a relation.

`seen` is the version that the curator had on screen. Changes to other codes since then do not get in the way.
A request for what already holds changes nothing, so a repeat is harmless.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db.models import Q
from django.utils.text import slugify

from curation.actions.recount import recount
from curation.actions.settle import follow_decisions
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.models import Code, CodeChange, Name, Question, Role, Study, User
from curation.queries.codebook import spelling_key
from curation.queries.visible import visible_relations

Kind = CodeChange.Kind


@dataclass
class Wording:
    label: str
    definition: str = ""
    examples: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)


def add(curator: User, kind: str, wording: Wording, about_study: bool = False, parent_id: int | None = None) -> Code:
    relationship = kind == Code.Kind.RELATIONSHIP
    fields = asdict(wording) | {"about_study": about_study and relationship, "parent_id": parent_id}
    with editing(curator) as study:
        for code in Code.objects.filter(kind=kind, label=wording.label, retired=False):
            if not differing(code, fields):
                return code
        if parent_id:
            parents = Code.objects.filter(kind=Code.Kind.ORGANISATION, parent=None, retired=False)
            if relationship or not parents.filter(pk=parent_id).exists():
                raise Refused("A type can be a kind of an organisation type that is in use and is no kind itself.")
        slug = slugify(wording.label, allow_unicode=True).replace("-", "_")[:200]
        key = wording.label if relationship else slug or wording.label
        _check_spellings(kind, [wording.label, key, *wording.aliases])
        code = Code.objects.create(kind=kind, key=key, added_in=next_version(study), **fields)
        CodeChange.objects.create(version=study.codebook_version, code=code, kind=Kind.ADD, after=fields, by=curator)
        return code


def edit(curator: User, code_id: int, seen: int, wording: Wording) -> None:
    """The key stays, so that files, decisions and trained models go on naming the type."""
    with editing(curator) as study:
        code = Code.objects.get(pk=code_id)
        if differing(code, asdict(wording)):
            check_seen(study, seen, code)
            _check_spellings(code.kind, [wording.label, *wording.aliases], code.pk)
            log_change(next_version(study), curator, code, Kind.EDIT, asdict(wording))


def set_retired(curator: User, code_id: int, seen: int, retired: bool) -> None:
    with editing(curator) as study:
        code = Code.objects.get(pk=code_id)
        if code.retired != retired:
            check_seen(study, seen, code)
            if code.merged_into:
                raise Refused(f"“{code}” is merged into “{code.merged_into}”. Unmerge it first.")
            log_change(
                next_version(study), curator, code, Kind.RETIRE if retired else Kind.RESTORE, {"retired": retired}
            )


def merge(curator: User, code_id: int, seen: int, into_id: int) -> None:
    with editing(curator) as study:
        code = Code.objects.get(pk=code_id)
        if code.merged_into_id == into_id:
            return
        into = Code.objects.filter(pk=into_id, kind=code.kind).exclude(pk=code_id).first()
        if into is None:
            raise Refused(f"Choose another {code.kind} type to merge “{code}” into.")
        check_seen(study, seen, code, into)
        if code.merged_into:
            raise Refused(f"“{code}” is already merged into “{code.merged_into}”. Unmerge it first.")
        # A merged code is retired too, so this also rules out a circle.
        if into.retired:
            raise Refused(f"“{into}” is not in use, so nothing can be merged into it.")
        if code.about_study != into.about_study:
            raise Refused("A type for the study and a type for authors cannot be merged.")
        if kinds := Code.objects.filter(parent=code, merged_into=None):
            raise Refused(f"“{code}” has kinds of its own. Merge them first: {', '.join(map(str, kinds))}.")
        log_change(next_version(study), curator, code, Kind.MERGE, {"merged_into_id": into.pk, "retired": True})
        _reread(study, code)


def unmerge(curator: User, code_id: int, seen: int) -> None:
    with editing(curator) as study:
        code = Code.objects.get(pk=code_id)
        if code.merged_into_id:
            check_seen(study, seen, code)
            # The log holds "retired" only if the merge changed it.
            retired = code.changes.filter(kind=Kind.MERGE).latest("id").before.get("retired", True)
            log_change(next_version(study), curator, code, Kind.UNMERGE, {"merged_into_id": None, "retired": retired})
            _reread(study, code)


def add_aliases(study: Study, user: User | None, aliases: Sequence[tuple[str, Code]]) -> None:
    """An import's mappings, as one version, inside the transaction that publishes it."""
    if aliases:
        next_version(study)
    for spelling, planned in aliases:
        code = Code.objects.get(pk=planned.pk)
        _check_spellings(code.kind, [spelling], code.pk)
        log_change(study.codebook_version, user, code, Kind.EDIT, {"aliases": [*code.aliases, spelling]})


@contextmanager
def editing(curator: User) -> Iterator[Study]:
    require_role(curator, Role.CURATOR)
    with study_transaction() as study:
        yield study


def check_seen(study: Study, seen: int, *codes: Code | Question) -> None:
    if not 1 <= seen <= study.codebook_version:
        raise Stale("The codebook is not as this page showed it, so nothing was saved.")
    about = Q(*(Q(**_logged_as(each)) for each in codes), _connector=Q.OR)
    if change := CodeChange.objects.filter(about, version__gt=seen).exclude(kind=Kind.MOVE).order_by("id").last():
        who = change.by.username if change.by else "an import"
        done = change.get_kind_display().lower()
        raise Stale(
            f"“{change.code or change.question}” was {done} by {who} since you opened this page, so nothing was saved."
        )


def _check_spellings(kind: str, spellings: Iterable[str], own_id: int = 0) -> None:
    """A file's spelling must lead to one code."""
    others = Code.objects.filter(kind=kind).exclude(pk=own_id)
    taken = {spelling_key(each): code for code in others for each in (code.key, code.label, *code.aliases)}
    for spelling in spellings:
        if code := taken.get(spelling_key(spelling)):
            state = ", which is merged" if code.merged_into_id else ", which is retired" if code.retired else ""
            raise Refused(f"“{spelling}” already means “{code}”{state}.")


def _logged_as(code: Code | Question) -> dict[str, Any]:
    return {"code" if isinstance(code, Code) else "question": code}


def differing(code: Code | Question, fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if getattr(code, name) != value}


def next_version(study: Study) -> int:
    study.codebook_version += 1
    study.save(update_fields=["codebook_version"])
    return study.codebook_version


def log_change(version: int, user: User | None, code: Code | Question, kind: str, fields: dict[str, Any]) -> None:
    after = differing(code, fields)
    before = {name: getattr(code, name) for name in after}
    type(code).objects.filter(pk=code.pk).update(**after)
    CodeChange.objects.create(version=version, kind=kind, before=before, after=after, by=user, **_logged_as(code))


def _reread(study: Study, code: Code) -> None:
    """Derive again all that depends on how this code, and those merged into it, are read."""
    moved = [code.pk]
    for each in moved:
        moved += Code.objects.filter(merged_into=each).values_list("id", flat=True)
    relations = visible_relations().filter(Q(relationship_id__in=moved) | Q(organisation_type_id__in=moved))
    uses = set(relations.values_list("coding__article_id", "name_id"))
    names = recount({name for _, name in uses if name})
    if code.kind == Code.Kind.ORGANISATION:
        # A cluster can also have the type by decision or prediction.
        names = set(Name.objects.values_list("id", flat=True))
    follow_decisions(study, names, articles={article for article, _ in uses})
    if uses:
        # Dyads are sought within a type, and clusters heed types, so a recluster may now find others.
        study.data_version += 1
        study.save(update_fields=["data_version"])
