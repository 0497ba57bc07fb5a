from django.db import models
from django.urls import reverse

from curation.models.articles import Article
from curation.models.codings import Coding
from curation.models.names import Name
from curation.models.people import User


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> "DecisionQuerySet":
        return self.filter(undoes__isnull=True, undone_by__isnull=True)


class Decision(models.Model):
    """One human gesture. Rows are only ever added: an undo is a decision that points at the one it withdraws."""

    class Kind(models.TextChoices):
        ADJUDICATE = "adjudicate"
        SAME = "same"
        DIFFERENT = "different"
        UNSURE = "unsure"
        ACCEPT = "accept"
        EJECT = "eject"
        SPLIT = "split"
        MERGE = "merge"
        RENAME = "rename"
        TYPE = "type"
        LINK = "link"
        PARENT = "parent"
        MARK = "mark"
        GOLD = "gold"
        FOCUS = "focus"
        MAKER = "maker"
        ASSIGN = "assign"
        INVESTIGATORS = "investigators"
        DEFER = "defer"
        RECODE = "recode"
        READJUDICATE = "readjudicate", "Adjudicate again"
        UNDO = "undo"

    SENDING_BACK = (Kind.RECODE, Kind.READJUDICATE)

    kind = models.CharField(max_length=20, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    created_at = models.DateTimeField(auto_now_add=True)
    # Chosen by the client, so that a request sent twice is stored once.
    key = models.CharField(max_length=80, unique=True)
    summary = models.TextField()

    # Lists of name ids, most used first. Each list of `together` is one organisation; no two of `apart` are.
    together = models.JSONField(default=list)
    apart = models.JSONField(default=list)
    # The names shown, where the decision gives them a value: a canonical name, a type, a mark or a review.
    about = models.JSONField(default=list)
    value = models.TextField(blank=True)
    credits = models.JSONField(default=list)
    # In place of `about` and `value`, for many clusters at once: pairs of a value and the names shown.
    bulk = models.JSONField(default=list)
    # The ids of the articles in which an ambiguous name means the organisation in `credits`.
    article_ids = models.JSONField(default=list)

    article = models.ForeignKey(Article, models.PROTECT, null=True, related_name="decisions")
    consensus = models.ForeignKey(Coding, models.PROTECT, null=True, related_name="decisions")
    audit_item = models.ForeignKey("AuditItem", models.PROTECT, null=True, related_name="decisions")
    # Pairs of cluster id and anchor name as they stood, so that an undo hands each id back to its owner.
    clusters_before = models.JSONField(default=list)
    overrides = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["kind", "id"], name="decision_by_kind")]

    def __str__(self) -> str:
        return self.summary

    def get_absolute_url(self) -> str:
        """The queue item that it was made on."""
        if self.undoes:
            return self.undoes.get_absolute_url()
        if self.kind in self.SENDING_BACK:
            return reverse("articles", query={"request": self.pk})
        if self.kind == self.Kind.GOLD:
            return reverse("gold_cluster", args=[self.value])
        if self.kind == self.Kind.FOCUS:
            return reverse("focus", query={"article": self.article_id})
        if self.kind == self.Kind.MAKER:
            return reverse("makers", query={"q": self.value})
        if self.kind == self.Kind.ASSIGN:
            return reverse("meanings", args=self.about)
        if self.kind == self.Kind.INVESTIGATORS:
            return reverse("investigators", query={"article": self.article_id})
        if self.kind == self.Kind.LINK:
            return reverse("registry", query={"name": self.about[0]})
        if self.kind == self.Kind.PARENT:
            return reverse("families")
        if self.bulk:
            return reverse("types")
        if self.audit_item:
            return reverse("audit_queue", args=[self.audit_item.audit_id], query={"item": self.audit_item_id})
        if self.consensus_id:
            return reverse("adjudicate", query={"article": self.article_id})
        if self.article_id:
            return reverse("dyads", query={"pair": "-".join(map(str, sorted(self.name_ids)))})
        return reverse("clusters", query={"name": next(n[0] for n in (*self.apart, *self.together, self.about) if n)})

    @property
    def values(self) -> list[tuple[str, list[int]]]:
        """Each value that it gives, with the names that it gives it to."""
        if self.kind == self.Kind.ACCEPT:
            return [("", names) for names in self.together]
        return [(self.value, self.about)] if self.about else self.bulk

    @property
    def name_ids(self) -> set[int]:
        lists = (*self.apart, *self.together, *(names for _, names in self.values), self.credits)
        return {name for names in lists for name in names}


class Mention(models.Model):
    """The index from a name to the decisions that refer to it."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="mentions")
    name = models.ForeignKey(Name, models.PROTECT, related_name="mentions", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "decision"], name="one_mention")]


class Claim(models.Model):
    """Keeps a queue item for one person, until they finish it or their page stops renewing the claim."""

    queue = models.CharField(max_length=20)
    item = models.CharField(max_length=50)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "item"], name="one_claim_per_item")]
