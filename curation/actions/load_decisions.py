"""Take over another study's standing decisions. This study's own always outrank them.

A decision may name what this study lacks. It is kept, and takes effect when those names arrive.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b
from typing import Any

from django.contrib.auth.hashers import make_password

from curation.actions.load_article_decisions import OF_ONE_ARTICLE, fault_in, overriding_answers, store_answers
from curation.actions.recount import name_ids
from curation.actions.settle import follow_decisions
from curation.actions.writing import insert_rows, update_rows
from curation.errors import Refused
from curation.formats import limits
from curation.formats.batch import DecisionRecord
from curation.formats.headers import caseless
from curation.formats.problems import Problems, counted, quoted
from curation.models import Article, Code, Coding, Decision, Mention, Name, RegistryRecord, Study, User
from curation.queries.parents import Ownerships
from curation.queries.region import ruling_of
from linking.names.resolver import Bonds, Ruling

Kind = Decision.Kind
# The lists that each kind of decision holds. An adjudication gives only the names that it found to be the same.
_SHAPES: dict[str, list[set[str]]] = {
    Kind.ADJUDICATE: [{"together"}],
    Kind.SAME: [{"together"}],
    Kind.ACCEPT: [{"together"}],
    Kind.MERGE: [{"together"}],
    Kind.DIFFERENT: [{"apart"}],
    Kind.EJECT: [{"apart"}],
    Kind.SPLIT: [{"together", "apart"}],
    Kind.UNSURE: [{"about"}],
    Kind.DEFER: [{"about"}],
    Kind.RENAME: [{"about"}],
    Kind.TYPE: [{"about"}, {"bulk"}],
    Kind.LINK: [{"about"}],
    Kind.PARENT: [{"about"}, {"about", "credits"}],
    Kind.MAKER: [{"credits"}, set()],
    Kind.FOCUS: [set()],
    Kind.INVESTIGATORS: [set()],
    Kind.MARK: [{"about"}, {"about", "credits"}],
    Kind.ASSIGN: [{"about", "credits", "articles"}],
}
_LISTS = ("together", "apart", "about", "credits", "bulk", "articles")


class DecisionsPlan:
    def __init__(self, records: Sequence[DecisionRecord], arriving: Collection[str], problems: Problems) -> None:
        """`arriving` are the identifiers of the articles that are loaded with them."""
        self._given, self._arriving = records, arriving
        self._records = [
            each
            for each in records
            if each.kind in (Kind.MAKER, *OF_ONE_ARTICLE) or any(getattr(each, column) for column in _LISTS)
        ]
        types = set(Code.objects.filter(kind=Code.Kind.ORGANISATION).values_list("key", flat=True) if records else ())
        for record in self._records:
            if fault := _fault(record, types) or fault_in(record):
                problems.add(record.place, *fault)
        self.new: list[DecisionRecord] = []
        self.counts: dict[str, int] = {}
        self.notes: list[str] = []
        if records and not problems.found:
            self._compare()

    def _compare(self) -> None:
        stored = Decision.objects.values_list("created_at", "user__username", "summary", "id")
        # One that was undone here stays undone.
        seen = {(time.replace(microsecond=0), caseless(user), summary): pk for time, user, summary, pk in stored}
        here = [seen.get((each.time, caseless(each.user), each.summary)) for each in self._records]
        unseen = [each for each, pk in zip(self._records, here, strict=True) if pk is None]
        articles = {*self._arriving, *Article.objects.values_list("identifier", flat=True)}
        homeless = {i for i, each in enumerate(unseen) if each.kind in OF_ONE_ARTICLE and each.article not in articles}
        clashing = _clashing(unseen) | set(overriding_answers(unseen, set(filter(None, here))))
        self.new = [record for index, record in enumerate(unseen) if index not in clashing and index not in homeless]
        self.counts = {"new": len(self.new), "here already": len(self._records) - len(unseen)}
        reasons = {
            "that this study's own contradict": clashing,
            "on articles that this study lacks, so load this file again once it has them": homeless,
        }
        self.notes = [
            f"Left out {counted(len(indexes), 'decision')} {reason}: "
            f"{'; '.join(f'{unseen[index].place} ({unseen[index].summary})' for index in sorted(indexes)[:10])}."
            for reason, indexes in reasons.items()
            if indexes
        ]

    def publish(self, study: Study, consensuses: dict[str, Coding]) -> None:
        """An article's last adjudication becomes the decision of its consensus, if that was loaded with it."""
        last = {each.article: each for each in self._given if each.kind == Kind.ADJUDICATE}
        adjudications = {id(each): consensuses[article] for article, each in last.items() if article in consensuses}
        if not self.new and not adjudications:
            return
        # People may have decided since the plan was made.
        self._compare()
        fresh = {*map(id, self.new), *(adjudications.keys() - set(map(id, self._records)))}
        self.new = [record for record in self._given if id(record) in fresh and 0 < len(record.user) <= 150]
        ids = name_ids(name for record in self.new for name in record.names)
        users = {caseless(user.username): user for user in User.objects.order_by("-id")}
        articles = dict(Article.objects.values_list("identifier", "id"))
        decisions = []
        for record in self.new:
            if caseless(record.user) not in users:
                # Not `create_user`, which respells a name, and so can lengthen it or make it another's.
                account = User.objects.create(username=record.user, imported=True, password=make_password(None))
                users[caseless(record.user)] = account
            consensus = adjudications.get(id(record))
            only_names = record.kind == Kind.ADJUDICATE and not consensus
            decisions.append(
                Decision(
                    kind=Kind.SAME if only_names else record.kind,
                    article_id=None if only_names else articles.get(record.article),
                    consensus=consensus,
                    user=users[caseless(record.user)],
                    key="load:"
                    + blake2b(repr((record, consensus and consensus.pk)).encode(), digest_size=16).hexdigest(),
                    summary=record.summary,
                    value=record.value,
                    bulk=[[value, _numbered(names, ids)] for value, names in record.bulk],
                    article_ids=[articles[each] for each in record.articles if each in articles],
                    **{column: _numbered(getattr(record, column), ids) for column in _LISTS[:4]},
                )
            )
        Decision.objects.bulk_create(decisions, batch_size=500)
        update_rows(Decision, ["created_at"], [(r.time, d.pk) for r, d in zip(self.new, decisions, strict=True)])
        insert_rows(Mention, ["decision", "name"], [(each.pk, name) for each in decisions for name in each.name_ids])
        store_answers(self.new, decisions)
        follow_decisions(study, ids.values())


def _numbered(names: Any, ids: dict[str, int]) -> Any:
    return ids[names] if isinstance(names, str) else [_numbered(each, ids) for each in names]


def _fault(record: DecisionRecord, types: set[str]) -> tuple[str, str] | None:
    """The column at fault and why, for a row that no export would hold."""
    pairs = record.together if record.kind in (Kind.SAME, Kind.ADJUDICATE) else []
    pairs = [record.about] if record.kind == Kind.UNSURE else pairs
    single = {Kind.MARK.value: [record.about], Kind.ASSIGN.value: [record.about, record.credits]}.get(record.kind, [])
    if (
        {column for column in _LISTS if getattr(record, column)} not in _SHAPES.get(record.kind, [])
        or any(len(names) != 2 for names in pairs)
        or any(len(names) != 1 for names in single)
        or (record.apart and (len(record.apart) != 2 or set(record.apart[0]) & set(record.apart[1])))
    ):
        return "kind", f"this row's names do not make a decision of the kind {quoted(record.kind)}."
    if not 0 < len(record.user) <= 150:
        return "user", "every decision needs the name of its person, of at most 150 characters."
    if record.kind == Kind.TYPE and (unknown := {value for value, _ in record.values} - types):
        return "value", f"the codebook has no organisation type {quoted(min(unknown))}. Add it first."
    if record.kind == Kind.MARK and record.value not in Name.Mark.values:
        return "value", f"{quoted(record.value)} is not a mark."
    if record.kind == Kind.LINK and len(record.value) > RegistryRecord.LONGEST_ID:
        return "value", limits.too_long(record.value, RegistryRecord.LONGEST_ID, "a registry id")
    if record.kind == Kind.PARENT and not re.fullmatch(r"(1[89]\d\d|2\d\d\d)?", record.value, re.ASCII):
        return "value", f"{quoted(record.value)} is not a year such as 2017."
    if len(record.value) > limits.NAME_CHARACTERS:
        return "value", limits.too_long(record.value, limits.NAME_CHARACTERS, "a name")
    return None


def _clashing(records: Sequence[DecisionRecord]) -> set[int]:
    """The positions of those that would override a standing decision, alone or with others."""
    standing = list(Decision.objects.standing().order_by("id"))
    ids = dict(Name.objects.filter(id__among={n for d in standing for n in d.name_ids}).values_list("text", "id"))
    ids |= {name: -index for index, name in enumerate({n for r in records for n in r.names} - ids.keys(), 1)}
    given = {(each.kind, name): value for each in standing for value, names in each.values for name in names}
    clashing = {
        index
        for index, record in enumerate(records)
        if record.kind != Kind.PARENT
        and any(given.get((record.kind, ids[name]), value) != value for value, names in record.values for name in names)
    }
    clashing.update(_against_families(records))
    own = [ruling_of(decision) for decision in standing]
    first = max((ruling.id for ruling in own), default=0) + 1
    theirs = [Ruling(first + i, _numbered(r.together, ids), _numbered(r.apart, ids)) for i, r in enumerate(records)]
    while found := set(_overriding(own, [each for each in theirs if each.id - first not in clashing], first)):
        clashing |= found
    return clashing


def _against_families(records: Sequence[DecisionRecord]) -> Iterator[int]:
    parents = {index: record for index, record in enumerate(records) if record.kind == Kind.PARENT}
    ids = defaultdict(int, Name.objects.values_list("text", "id") if parents else ())
    own = Ownerships.current()
    for index, record in parents.items():
        draft = Decision(about=_numbered(record.about, ids), credits=_numbered(record.credits, ids), value=record.value)
        try:
            if own.contradicted_by(draft):
                yield index
        except Refused:
            yield index


def _overriding(own: list[Ruling], theirs: list[Ruling], first: int) -> Iterator[int]:
    bonds = Bonds([*own, *theirs])
    for ruling in own:
        yield from (other - first for other in bonds.contradicted_by(ruling) if other >= first)
