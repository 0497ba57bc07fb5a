"""The study's articles, authors, names, ties and decisions as sheets."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import F

from curation.formats.output import Cell, Sheet
from curation.models import (
    Article,
    Author,
    Code,
    Decision,
    Dyad,
    FocusAnswer,
    HIndex,
    InvestigatorAnswer,
    Name,
    Question,
    Study,
    User,
)
from curation.models.articles import INVESTIGATOR
from curation.queries.coding_exports import answer_cells, field_cells, field_names
from curation.queries.crediting import Crediting
from curation.queries.persons import Persons
from curation.queries.settled import settled_ties
from curation.queries.visible import visible_names

RELATION_COLUMNS = (
    *("article_id", "author_id", "author_name", "relationship", "organisation", "organisation_type", "cluster"),
    *("canonical_name", "type", "mark", "basis", "coders", "type_source", "credited", "registry_id", "link"),
    *("investigator", "possible_types"),
)


def articles() -> Sheet:
    names = field_names(Article.objects.values_list("fields", flat=True))
    rows = Article.objects.order_by("id").values_list("identifier", "statement", "fields").iterator()
    return Sheet(["article_id", "statement", *names], ([*row, *field_cells(names, fields)] for *row, fields in rows))


def authors() -> Sheet:
    names = field_names(Author.objects.exclude(fields={}).values_list("fields", flat=True))
    position = ["position"] if Author.objects.filter(position__isnull=False).exists() else []
    if INVESTIGATOR not in names and Author.objects.filter(investigator=True).exists():
        names = [*names, INVESTIGATOR]
    columns = ["article__identifier", "identifier", "name", *position, "fields", "investigator"]
    lines = Author.objects.order_by("article_id", "id").values_list(*columns).iterator()
    rows = ((*row, fields | {INVESTIGATOR: "yes"} if marked else fields) for *row, fields, marked in lines)
    header = ["article_id", "author_id", "author_name", *position, *names]
    return Sheet(header, ([*row, *field_cells(names, fields)] for *row, fields in rows))


def h_indices() -> Sheet:
    rows = HIndex.objects.order_by("author", "year").values_list("author", "year", "value")
    return Sheet(["author_id", "year", "h_index"], rows.iterator())


def dyads() -> Sheet:
    current = Dyad.objects.filter(run_id=Study.get().grouping_id or 0).order_by("article_id", "name_a_id", "name_b_id")
    found = current.values_list("article__identifier", "name_a__text", "name_b__text", "probability", "state")
    rows = ([*pair, None if chance is None else round(chance, 4), state] for *pair, chance, state in found.iterator())
    return Sheet(["article_id", "name_a", "name_b", "probability", "state"], rows)


def clusters() -> Sheet:
    ordered = visible_names().order_by(F("cluster__uses").desc(nulls_last=True), "cluster_id", "-uses", "id")
    columns = ("text", "cluster_id", "cluster__canonical_name", "cluster__type", "uses", "mark", "cluster__type_source")
    header = ["name", "cluster", "canonical_name", "type", "uses", "mark", "type_source", "registry_id", "link"]
    return Sheet(header, ordered.values_list(*columns, "cluster__registry_id", "cluster__link").iterator())


def relations() -> Sheet:
    asked = list(Question.objects.filter(about=Question.About.RELATION))

    def rows() -> Iterator[list[Cell]]:
        # The ties first: whatever they refer to then exists when it is looked up.
        ties = list(settled_ties())
        identifiers = dict(Article.objects.values_list("id", "identifier"))
        persons, lines = Persons(), Author.objects.values_list("id", "identifier", "name")
        people = _by_id((pk, persons.of(identifier), name) for pk, identifier, name in lines)
        columns = ("text", "cluster_id", "cluster__canonical_name", "cluster__type", "mark", "cluster__type_source")
        names = _by_id(
            Name.objects.filter(id__among={tie.name for tie in ties if tie.name}).values_list("id", *columns)
        )
        links = _by_id(Name.objects.filter(id__among=names).values_list("id", "cluster__registry_id", "cluster__link"))
        investigators = set(Author.objects.filter(investigator=True).values_list("id", flat=True))
        keys = dict(Code.objects.values_list("id", "key"))
        usernames, crediting = dict(User.objects.values_list("id", "username")), Crediting.current()
        for tie in ties:
            name, *organisation, type_source = names.get(tie.name, ("", None, "", "", "", ""))
            yield [
                identifiers[tie.article],
                *people.get(tie.author, ("", "")),
                keys[tie.relationship] if tie.relationship else "one or more" if tie.possible_types else "disputed",
                name,
                keys[tie.organisation_type] if tie.organisation_type else "",
                *organisation,
                tie.basis,
                "; ".join(sorted(usernames[coder] for coder in tie.coders)),
                type_source,
                "; ".join(map(str, crediting.clusters(tie.name, tie.article))),
                *links.get(tie.name, ("", "")),
                "yes" * (tie.author in investigators),
                "; ".join(sorted(keys.get(each, "disputed") for each in tie.possible_types)),
                *answer_cells(asked, tie.answers),
            ]

    return Sheet([*RELATION_COLUMNS, *(question.key for question in asked)], rows())


def decisions() -> Sheet:
    def rows() -> Iterator[list[Cell]]:
        history = list(Decision.objects.select_related("user").annotate(about_article=F("article__identifier")))
        undone_by = {decision.undoes_id: decision.pk for decision in history}
        mentioned = {name for decision in history for name in decision.name_ids}
        texts = dict(Name.objects.filter(id__among=mentioned).values_list("id", "text"))

        assigned = {article for decision in history for article in decision.article_ids}
        articles = dict(Article.objects.filter(id__among=assigned).values_list("id", "identifier"))

        terms = defaultdict(list)
        answers = FocusAnswer.objects.order_by("id").values_list("decision", "term__identifier", "term__names", "focus")
        for answered, identifier, names, focus in answers.iterator():
            terms[answered].append([identifier, names[0], int(focus)])
        accepted = _by_id(InvestigatorAnswer.objects.values_list("decision", "names", "proposal"))

        def listed(given: list[Any]) -> str:
            return json.dumps(given, ensure_ascii=False) if given else ""

        def spelt(ids: Any) -> Any:
            return texts[ids] if isinstance(ids, int) else list(map(spelt, ids))

        for decision in sorted(history, key=lambda decision: decision.pk):
            lists = (decision.together, decision.apart, decision.about, decision.credits)
            investigators, proposal = accepted.get(decision.pk, ([], ""))
            yield [
                decision.pk,
                decision.created_at.isoformat(timespec="seconds"),
                decision.user.username,
                decision.kind,
                decision.summary,
                decision.about_article,
                *(listed(spelt(ids)) for ids in lists),
                decision.value,
                decision.undoes_id,
                undone_by.get(decision.pk),
                listed([[value, spelt(names)] for value, names in decision.bulk]),
                listed([articles[article] for article in decision.article_ids]),
                listed(terms[decision.pk]),
                listed(investigators),
                proposal,
            ]

    header = (
        "decision time user kind summary article_id together apart about credits value undoes undone_by bulk articles "
        "terms investigators proposal"
    )
    return Sheet(header.split(), rows())


def _by_id(rows: Iterable[tuple[Any, ...]]) -> dict[int | None, tuple[Any, ...]]:
    return {row[0]: row[1:] for row in rows}
