from django.db import models
from django.urls import reverse

from curation.models.articles import Article
from curation.models.jobs import Job
from curation.models.names import Name


class Run(models.Model):
    """What the model alone made of the study. Decisions are laid over it when it is put to use."""

    class Kind(models.TextChoices):
        RETRAIN = "retrain"
        RECLUSTER = "recluster"
        # A retrain of the model that suggests relations.
        SUGGESTER = "suggester"

    kind = models.CharField(max_length=20, choices=Kind)
    job = models.ForeignKey(Job, models.PROTECT, related_name="runs")
    published = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    data_version = models.PositiveIntegerField()
    settings = models.JSONField(default=dict)
    # The reasons that a recluster's links point into.
    wordings = models.JSONField(default=list)
    # A retrain's weights.
    model = models.JSONField(null=True)
    # The retrain whose model a recluster used; None for the shipped one.
    linker = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    registry = models.ForeignKey("Registry", models.PROTECT, null=True, related_name="+")
    # Of the product. Another version may link the same name differently.
    version = models.CharField(max_length=40, blank=True)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.job_id])


class Placement(models.Model):
    """Where a recluster put one name. Groups and tree links are given as name ids."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="placements", db_index=False)
    name = models.ForeignKey(Name, models.PROTECT, related_name="placements", db_index=False)
    # The group's most used name, and the uses of all its names.
    group = models.BigIntegerField()
    group_uses = models.PositiveIntegerField()
    uses = models.PositiveIntegerField()
    joined_to = models.BigIntegerField(null=True)
    level = models.FloatField()
    # Pairs of name id and probability, best first.
    neighbours = models.JSONField(default=list)
    # The probability of each likely organisation type, going by this name alone.
    types = models.JSONField(default=dict)
    # Each `linking.names.doubts.Link` to a name in another group.
    links = models.JSONField(default=list)
    # The mark that the name seems to need, if any.
    suspected_mark = models.CharField(max_length=20, blank=True)
    # The `linking.registry.linker.Linked` of the name alone, which the next run need not look up again.
    looked_up = models.JSONField(default=list)
    # Each `queries.registry.Guess` at the record that it means.
    records = models.JSONField(default=list)
    # For an ambiguous name: an article's id, and the record, score and reasons that its context there suggests.
    meanings = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_placement")]
        indexes = [
            models.Index(fields=["run", "group"], name="placement_by_group"),
            models.Index(fields=["run", "joined_to"], name="placement_by_parent"),
            models.Index(fields=["run", "suspected_mark"], condition=models.Q(suspected_mark__gt=""), name="suspects"),
        ]


class Dyad(models.Model):
    """Two coders' differing names for one tie in an article, `name_a` having the lower id."""

    class State(models.TextChoices):
        AUTOMATIC = "automatic"
        CONFIRMED = "confirmed"
        DOUBTFUL = "doubtful"
        REJECTED = "rejected"

    LINKED = (State.AUTOMATIC, State.CONFIRMED)

    run = models.ForeignKey(Run, models.CASCADE, related_name="dyads", db_index=False)
    article = models.ForeignKey(Article, models.PROTECT, related_name="dyads")
    name_a = models.ForeignKey(Name, models.PROTECT, related_name="+")
    name_b = models.ForeignKey(Name, models.PROTECT, related_name="+")
    # None where an adjudicator paired names that the linker had not.
    probability = models.FloatField(null=True)
    confident = models.BooleanField()
    reasons = models.JSONField(default=list)
    # Ties that hang on this pair of names, in all articles.
    pair_uses = models.PositiveIntegerField()
    # These two follow from the standing decisions, in `actions.regroup`.
    state = models.CharField(max_length=20, choices=State)
    unsure = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "name_a", "name_b", "run"], name="one_dyad")]
        indexes = [
            models.Index(fields=["run", "state", "name_a", "name_b", "unsure"], name="dyad_pairs"),
            models.Index(fields=["run", "state", "-pair_uses", "name_a", "name_b", "unsure"], name="dyad_queue"),
            models.Index(
                fields=["run", "state", "probability", "-pair_uses", "name_a", "name_b", "unsure"],
                name="dyad_least_likely",
            ),
        ]
