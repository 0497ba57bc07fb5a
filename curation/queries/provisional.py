"""What figures and exports leave out while articles are open or disputed."""

from django.db.models import Count, Sum

from curation.formats.problems import counted
from curation.models import Article, Settlement

PROVISIONAL = "Provisional:"


def article_statuses() -> dict[str, int]:
    return dict(Article.objects.values_list("status").annotate(Count("id")).order_by())


def provisional() -> str:
    """Empty once every article is settled."""
    statuses, parts = article_statuses(), []
    if waiting := statuses.get(Article.Status.OPEN):
        parts.append(counted(waiting, "open article"))
    if disputed := statuses.get(Article.Status.DISPUTED):
        ties = Settlement.objects.aggregate(total=Sum("left_out"))["total"] or 0
        parts.append(f"{counted(ties, 'tie')} that only some coders found in {counted(disputed, 'disputed article')}")
    left_out = ", and ".join(parts)
    return f"{PROVISIONAL} it leaves out {left_out}, of {sum(statuses.values()):,} in all." if parts else ""
