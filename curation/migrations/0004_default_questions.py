"""The default questions, and what this release derives for a study that was stored before it."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Min, OuterRef, Subquery
from django.db.models.functions import Coalesce

from curation.alignment import Tie
from curation.queries.codings import Coded, Side
from curation.queries.investigators import proposal_of
from curation.settling import settlement_of


def _choices(**labels: str) -> dict[str, Any]:
    return {"form": "choice", "choices": [{"key": k, "label": v, "retired": False} for k, v in labels.items()]}


STATUS = _choices(
    declared="Declared", declared_none="Declared none", not_stated="Not stated", held_elsewhere="Held elsewhere"
)
YES_NO = _choices(yes="Yes", no="No")
REASONS = {
    "out_of_scope": "Out of scope",
    "wrong_type": "Wrong article type",
    "duplicate": "Duplicate",
    "retracted": "Retracted",
    "other": "Other reason",
}
ELSEWHERE = {"form": "text", "asked_if": {"interests_status": ["held_elsewhere"], "funding_status": ["held_elsewhere"]}}
ABOUT_ARTICLES = [
    ("interests_status", "Interests", "What the article says of its authors' interests.", STATUS),
    ("funding_status", "Funding", "What the article says of the study's funding.", STATUS),
    ("outside_text", "Outside text", "The disclosures that are held elsewhere, pasted as they stand.", ELSEWHERE),
    ("outside_source", "Source of the outside text", "Its address or citation.", ELSEWHERE),
    (
        "exclude",
        "Exclude",
        "Why the article is to be left out of the results, if it is.",
        _choices(no="No", **REASONS) | {"default": "no"},
    ),
    ("exclude_note", "Note on the exclusion", "", {"form": "text", "asked_if": {"exclude": list(REASONS)}}),
]
ABOUT_RELATIONS = [
    (
        "recipient",
        "Recipient",
        "Who received the payment or holds the interest.",
        _choices(self="Self", institution="Institution", family="Family"),
    ),
    ("unpaid", "Unpaid", "The statement says that nothing was paid.", YES_NO),
    ("past", "Past", "The statement says that the tie has ended.", YES_NO),
    ("outside_work", "Outside this work", "The statement says that the tie is outside the submitted work.", YES_NO),
    (
        "one_or_more_types",
        "One or more of these types",
        "The statement lists several types without saying which holds. They count as one tie, under no single type.",
        YES_NO,
    ),
]


def create_questions(apps: Any, schema_editor: Any) -> None:
    study = apps.get_model("curation", "Study").objects.get(pk=1)
    # So that figures can tell that the codings so far were made without them.
    if apps.get_model("curation", "Coding")._base_manager.exists():
        study.codebook_version += 1
        study.save(update_fields=["codebook_version"])
    for about, questions in (("article", ABOUT_ARTICLES), ("relation", ABOUT_RELATIONS)):
        for key, label, definition, more in questions:
            apps.get_model("curation", "Question").objects.create(
                about=about, key=key, label=label, definition=definition, added_in=study.codebook_version, **more
            )


def date_codes_and_settlements(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("curation", model)._base_manager

    for code, version in rows("CodeChange").filter(kind="add").values_list("code_id", "version"):
        rows("Code").filter(pk=code).update(added_in=version)
    originals = rows("Coding").filter(article=OuterRef("article"), current=True, is_consensus=False, staged_by=None)
    oldest = originals.values("article").annotate(oldest=Min("codebook_version")).values("oldest")
    rows("Settlement").update(codebook_version=Coalesce(Subquery(oldest), 1))


def bound_disputes(apps: Any, schema_editor: Any) -> None:
    """Fills `Settlement.either`."""

    def rows(model: str, **where: Any) -> Any:
        return apps.get_model("curation", model)._base_manager.filter(**where)

    merges = dict(rows("Code").values_list("id", "merged_into_id"))

    def survivor(code: int) -> int:
        return survivor(merges[code]) if merges.get(code) else code

    codings = rows("Coding", article__status="disputed", current=True, staged_by=None).order_by("id")
    ties = defaultdict(list)
    columns = ("coding", "author", "relationship", "name", "organisation_type")
    for coding, author, how, name, type_ in rows("Relation", coding__in=codings).values_list(*columns):
        ties[coding].append(Tie(author, survivor(how), name, survivor(type_)))
    articles: dict[int, Coded] = {}
    for coding in codings:
        coded = articles.setdefault(coding.article_id, Coded(coding.article_id))
        side = Side(coding.pk, coding.coder_id, ties[coding.pk], codebook_version=coding.codebook_version)
        if coding.is_consensus:
            coded.consensus, coded.settled = side, coding.settles
        else:
            coded.originals.append(side)
    dyads = rows("Dyad", run_id=rows("Study").get().grouping_id or 0, state__in=["automatic", "confirmed"])
    for article, a, b in dyads.values_list("article", "name_a", "name_b"):
        if article in articles:
            articles[article].linked.add((a, b))
    for article, coded in articles.items():
        settled = settlement_of(coded)
        rows("Settlement", article_id=article).update(either=settled.either, codebook_version=settled.codebook_version)


def queue_tagged_lists(apps: Any, schema_editor: Any) -> None:
    """The lists of investigators that came with PubMed's records and JATS."""
    articles = apps.get_model("curation", "Article")._base_manager.filter(staged_by=None)
    listing = articles.filter(fields__has_keys=["collective_names", "investigators"]).values_list("id", "fields")
    for article, fields in listing.iterator():
        apps.get_model("curation", "InvestigatorSource")._base_manager.create(
            article_id=article, tagged=fields["investigators"], proposal=proposal_of(fields["investigators"])
        )


class Migration(migrations.Migration):
    dependencies = [("curation", "0003_questions_and_full_text")]
    operations = [
        migrations.RunPython(step)
        for step in (create_questions, date_codes_and_settlements, bound_disputes, queue_tagged_lists)
    ]
