from dataclasses import dataclass

from django.db.models import Count, Q

from curation.models import Article, Cluster, Dyad, Job, Study
from curation.queries.clusters import live_clusters
from curation.queries.dyads import pair_count
from curation.queries.provisional import NO_STATEMENT, article_statuses


@dataclass(frozen=True)
class Progress:
    articles: dict[str, int]
    clusters: dict[str, int]
    doubtful_pairs: int
    automatic_pairs: int
    answered_pairs: int
    needs_recluster: bool
    recluster_follows: bool
    without_statement: int = 0

    @property
    def article_count(self) -> int:
        return sum(self.articles.values())

    @property
    def closed(self) -> int:
        return self.article_count - self.articles[Article.Status.OPEN]

    @property
    def settled(self) -> int:
        return self.closed - self.articles[Article.Status.DISPUTED]

    @property
    def cluster_count(self) -> int:
        return sum(self.clusters.values())

    @property
    def to_review(self) -> int:
        return self.cluster_count - self.clusters[Cluster.Review.NEEDLESS]


def recluster_is_owed(study: Study) -> bool:
    """Whether articles were coded here since the last recluster that has ended was started."""
    ended = Job.objects.filter(kind="recluster").exclude(state__in=Job.UNFINISHED)
    return (
        study.coded_at is not None
        and not ended.filter(Q(started_at__gt=study.coded_at) | Q(created_at__gt=study.coded_at)).exists()
    )


def needs_recluster(study: Study) -> bool:
    """Whether codings, a model or a registry came after the run in use, and no recluster will follow."""
    if recluster_is_owed(study):
        return False
    run = study.grouping
    if run is None:
        return live_clusters().exists()
    basis = (study.data_version, study.linker_id, study.registry_id)
    return (run.data_version, run.linker_id, run.registry_id) != basis


def study_progress(study: Study) -> Progress:
    articles = article_statuses()
    clusters = live_clusters().order_by().values_list("review").annotate(Count("id"))
    answered = Dyad.objects.filter(run_id=study.grouping_id or 0, state__in=["confirmed", "rejected"])
    return Progress(
        without_statement=articles.pop(NO_STATEMENT, 0),
        articles=dict.fromkeys(Article.Status.values, 0) | articles,
        clusters=dict.fromkeys(Cluster.Review.values, 0) | dict(clusters),
        doubtful_pairs=pair_count(study, "doubtful"),
        automatic_pairs=pair_count(study, "automatic"),
        answered_pairs=answered.values("name_a", "name_b").distinct().count(),
        needs_recluster=needs_recluster(study),
        recluster_follows=recluster_is_owed(study),
    )
