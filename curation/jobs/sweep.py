from django.db.models import Exists, ManyToOneRel, OuterRef, QuerySet

from curation.actions.writing import CHUNK_ROWS, chunk_transaction
from curation.models import (
    Article,
    Author,
    Coding,
    Dyad,
    Finding,
    HIndex,
    InvestigatorSource,
    Placement,
    Registry,
    RegistryIndex,
    RegistryRecord,
    Relation,
    Run,
    Study,
    Term,
    User,
)


def sweep_unpublished() -> None:
    """Only the job that is changing the study may call this, so nothing that it deletes is work in hand."""
    codings = Coding.with_staged.filter(staged_by__isnull=False)
    runs = Run.objects.filter(published=False)
    _delete_in_chunks(Relation.objects.filter(coding__in=codings))
    _delete_in_chunks(codings)
    _delete_in_chunks(Author.with_staged.filter(staged_by__isnull=False))
    _delete_in_chunks(InvestigatorSource.with_staged.filter(staged_by__isnull=False))
    _delete_in_chunks(Article.with_staged.filter(staged_by__isnull=False))
    _delete_in_chunks(HIndex.with_staged.filter(staged_by__isnull=False))
    _delete_in_chunks(Finding.with_staged.filter(staged_by__isnull=False))
    _delete_in_chunks(Term.with_staged.filter(staged_by__isnull=False))
    _delete_in_chunks(Placement.objects.filter(run__in=runs))
    _delete_in_chunks(Dyad.objects.filter(run__in=runs))
    _delete_in_chunks(runs)
    replaced = list(Registry.objects.exclude(pk=Study.get().registry_id or 0).values_list("id", flat=True))
    _delete_in_chunks(RegistryRecord.objects.filter(registry_id__in=replaced))
    _delete_in_chunks(RegistryIndex.objects.filter(registry_id__in=replaced))
    _delete_in_chunks(_unused_accounts())


def _unused_accounts() -> QuerySet[User]:
    """Those that a failed import made, unless one has since got a link, a token or anything else."""
    accounts = User.objects.filter(imported=True)
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            accounts = accounts.exclude(Exists(rows))
    return accounts


def _delete_in_chunks(rows: QuerySet) -> None:
    while ids := list(rows.values_list("pk", flat=True)[: CHUNK_ROWS // 5]):
        with chunk_transaction():
            rows.model._base_manager.filter(id__among=ids).only("pk").delete()
