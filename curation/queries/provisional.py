"""What figures and exports leave out while articles are open or disputed."""

from django.db.models import Count, Sum

from curation.formats.problems import counted
from curation.models import Article, Settlement

PROVISIONAL = "Provisional:"
NO_STATEMENT = "none"


def article_statuses() -> dict[str, int]:
    """An open article with no statement waits for no coder, so it is counted apart."""
    statuses = dict(Article.objects.values_list("status").annotate(Count("id")).order_by())
    if Article.Status.OPEN in statuses and (
        blank := Article.objects.filter(status=Article.Status.OPEN, statement="").count()
    ):
        statuses |= {NO_STATEMENT: blank, Article.Status.OPEN.value: statuses[Article.Status.OPEN] - blank}
    return statuses


def without_statement() -> str:
    count = Article.objects.filter(statement="").count()
    return f"No statement was found for {counted(count, 'article')}: any without a tie is left out." if count else ""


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
