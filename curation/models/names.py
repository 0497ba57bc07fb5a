"""Apart from a name's text and a cluster's id, all here is derived, by `actions.recount` and `actions.regroup`."""

from collections.abc import Iterable

from django.db import models
from django.urls import reverse


class Name(models.Model):
    class Mark(models.TextChoices):
        NONE = "", "One organisation"
        PLACEHOLDER = "placeholder"
        AMBIGUOUS = "ambiguous"
        JOINT = "joint"

    text = models.TextField()
    # PostgreSQL cannot index 1,000 characters of every script, so uniqueness rests on a digest.
    digest = models.CharField(max_length=32, unique=True)
    folded = models.TextField()
    looks_like_placeholder = models.BooleanField(default=False)

    # Distinct ties in visible codings. A name with none is shown nowhere: it may come from a blind coding.
    uses = models.PositiveIntegerField(default=0)
    # Whether a statement spells it this way, which tells it from a coder's slip that is used as often.
    verbatim = models.BooleanField(default=False)
    coded_type = models.CharField(max_length=200, blank=True)
    # What those two rest on, kept so that one more article is counted without reading every other use.
    first_article = models.BigIntegerField(null=True)
    type_votes = models.JSONField(default=dict)
    mark = models.CharField(max_length=20, choices=Mark, blank=True)
    # Ids of names whose organisations a joint name credits. An ambiguous name lists itself to keep its cluster as
    # the default.
    credits = models.JSONField(default=list)
    cluster = models.ForeignKey("Cluster", models.PROTECT, null=True, related_name="names")

    class Meta:
        indexes = [models.Index(fields=["-uses", "id"], condition=~models.Q(mark=""), name="name_marked")]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("name", args=[self.pk])

    @property
    def standing(self) -> tuple[int, bool]:
        """Of two spellings, the greater is the less likely to be a slip."""
        return self.uses, self.verbatim

    @staticmethod
    def sets_aside(mark: str, credits: list[int]) -> bool:
        """Whether a name so marked stays out of every organisation's cluster."""
        return bool(mark) and not (mark == Name.Mark.AMBIGUOUS and credits)


class Cluster(models.Model):
    class Review(models.TextChoices):
        WAITING = "waiting"
        DEFERRED = "deferred"
        ACCEPTED = "accepted"
        # One name that resembles no other.
        NEEDLESS = "needless", "Needs no review"

    class TypeSource(models.TextChoices):
        DECIDED = "decided", "Set by a person"
        CODED = "coded", "The coders’ majority"
        PREDICTED = "predicted", "Predicted from its names"

    class Link(models.TextChoices):
        # The study has no registry, or this is not one organisation.
        NONE = "", "no link"
        DOUBTFUL = "doubtful", "not linked yet"
        AUTOMATIC = "automatic", "linked automatically"
        CONFIRMED = "confirmed", "link confirmed"
        ABSENT = "absent", "not in the registry"
        # Confirmed, but the release in use lacks the record or has withdrawn it without one successor.
        WITHDRAWN = "withdrawn", "record withdrawn"

    # The most used name. A retired id redirects to wherever that name is now, and returns if it stands alone again.
    anchor = models.ForeignKey(Name, models.PROTECT, related_name="+")
    live = models.BooleanField(default=True)
    canonical_name = models.TextField()
    type = models.CharField(max_length=200, blank=True)
    type_source = models.CharField(max_length=20, choices=TypeSource, blank=True)
    # Of a predicted type only.
    type_probability = models.FloatField(default=0)
    size = models.PositiveIntegerField()
    # How many of the model's groups its names come from.
    parts = models.PositiveIntegerField(default=1)
    uses = models.PositiveIntegerField()
    review = models.CharField(max_length=20, choices=Review)
    link = models.CharField(max_length=20, choices=Link, blank=True)
    registry_id = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["review", "-uses", "id", "live"], condition=models.Q(live=True), name="cluster_queue"),
            models.Index(fields=["-uses", "id"], condition=models.Q(live=True), name="cluster_ranking"),
            models.Index(fields=["registry_id"], name="cluster_by_record"),
            # The Types queue reads many clusters from these alone.
            models.Index(fields=["type", "live"], condition=models.Q(live=True), name="cluster_by_type"),
            models.Index(
                fields=["type", "type_probability", "anchor", "size", "type_source", "live"],
                condition=models.Q(live=True, type_source="predicted"),
                name="cluster_predicted",
            ),
        ]

    def __str__(self) -> str:
        return self.canonical_name

    def get_absolute_url(self) -> str:
        return reverse("organisation", args=[self.pk])

    @staticmethod
    def ids_of(versions: Iterable[str]) -> list[int]:
        numbers = (version.partition(":")[0] for version in versions)
        return [int(number) for number in numbers if number.isdecimal() and len(number) < 18]

    @property
    def link_version(self) -> str:
        return f"{self.link}:{self.registry_id}"

    @property
    def version(self) -> str:
        """Stands for a cluster that a person saw only as a line, without its members."""
        return f"{self.pk}:{self.anchor_id}:{self.size}"
