"""Send closed articles for recoding, or for adjudication again. They stay closed, and nothing of theirs is changed."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery

from curation.actions.decide import Gesture, decision_action, store
from curation.actions.settle import settle
from curation.actions.writing import insert_rows, require_role
from curation.errors import Refused
from curation.formats.problems import counted
from curation.models import Article, Coding, Decision, Readjudication, Recoding, Role, Study
from curation.models.batches import DEFAULT_CODINGS
from curation.queries.assignment import OPEN, coding_people
from curation.queries.visible import visible_codings

Kind = Decision.Kind


@decision_action
def send_for_recoding(
    study: Study, gesture: Gesture, article_ids: Collection[int], reason: str, people: int | None = None
) -> Decision:
    """Ask `people` to code each closed article again: by default as many as coded it, and where possible the same."""
    closed, decision = _request(gesture, Kind.RECODE, "for recoding", article_ids, reason)
    present = set(coding_people().values_list("id", flat=True))
    codings = visible_codings().filter(article_id__among=closed, is_consensus=False).order_by("id")
    coded: dict[int, list[tuple[int | None, int]]] = defaultdict(list)
    by_model = {}
    for article, coding, coder, is_model in codings.values_list("article_id", "id", "coder_id", "coder__is_model"):
        if is_model:
            by_model[article] = coding
        else:
            coded[article].append((coder, coding))
    rows = []
    for article, required in closed.items():
        own = coded[article] or [(None, by_model[article])]
        # Turned by the article's id, so that asking one of two coders shares the work between them.
        turn = article % len(own)
        places = sorted(own[turn:] + own[:turn], key=lambda place: place[0] not in present)
        wanted = people or min(len(own), required or DEFAULT_CODINGS)
        places += [(None, places[0][1])] * (wanted - len(places))
        rows += [(decision.pk, article, *place) for place in places[:wanted]]
    insert_rows(Recoding, ["decision", "article", "coder", "start"], rows)
    return decision


@decision_action
def send_for_adjudication(study: Study, gesture: Gesture, article_ids: Collection[int], reason: str) -> Decision:
    """Put closed articles in the Adjudicate queue. Each keeps its present result until it is settled again."""
    closed, decision = _request(gesture, Kind.READJUDICATE, "for adjudication again", article_ids, reason)
    last = Coding.objects.aggregate(last=Max("id"))["last"]
    insert_rows(Readjudication, ["decision", "article", "after"], [(decision.pk, article, last) for article in closed])
    settle(study, closed)
    return decision


def _request(
    gesture: Gesture, kind: str, purpose: str, article_ids: Collection[int], reason: str
) -> tuple[dict[int, int | None], Decision]:
    """The closed articles among these, each with the codings that it required, and the decision."""
    require_role(gesture.user, Role.CURATOR)
    if not (reason := " ".join(reason.split())):
        raise Refused("Say why, so that whoever gets these articles knows what to look at.")
    chosen = Article.objects.filter(id__among=article_ids).order_by("id")
    closed = dict(chosen.exclude(status=OPEN).values_list("id", "required_codings"))
    still_open = chosen.count() - len(closed)
    if not closed:
        raise Refused("An article can be sent back once it has all its codings." if still_open else "Choose articles.")
    only = Article.objects.get(pk=min(closed)) if len(closed) == 1 else None
    left_out = f", leaving out {still_open:,} still open" if still_open else ""
    summary = f"Sent {only or counted(len(closed), 'article')} {purpose}{left_out}: {reason}"
    return closed, store(gesture, kind=kind, summary=summary, value=reason, article=only)


def count_as_recodings(loaded: QuerySet[Coding]) -> None:
    """A coding that comes in a file answers what was asked of its own coder."""
    own = loaded.filter(article=OuterRef("article"), coder=OuterRef("coder"), is_consensus=False)
    Recoding.objects.filter(Exists(own), coding=None).update(coding=Subquery(own.values("id")[:1]), held_until=None)


def repeat_request(study: Study, undone: Decision, again: Decision) -> None:
    """When an undone request is made again, what was done under it stays done."""
    columns = ["article", "coder", "start", "holder", "coding"]
    rows = undone.recodings.order_by("id").values_list(*columns)
    insert_rows(Recoding, ["decision", *columns], [(again.pk, *row) for row in rows])
    sent = list(undone.readjudications.order_by("id").values_list("article", "after"))
    insert_rows(Readjudication, ["decision", "article", "after"], [(again.pk, *row) for row in sent])
    settle(study, [article for article, _ in sent])
