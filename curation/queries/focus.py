"""Which terms an article studies: a person's latest standing answer, else the rules' verdict."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from hashlib import blake2b
from itertools import groupby, pairwise
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.formats.output import Cell, Sheet
from curation.models import Article, Finding, FocusAnswer, Settlement, Term
from curation.models.questions import EXCLUDE, NO
from linking.text.focus.rules import Verdict

PARTS = ("title", "abstract")
CONFIRMED, PREDICTED = "confirmed", "predicted"
NO_LONGER_FOUND = "No name of it in the present list is found here"


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def texts_of(fields: Mapping[str, str]) -> tuple[str, str]:
    return fields.get("title", ""), fields.get("abstract", "")


def findings() -> QuerySet[Finding]:
    return Finding.objects.filter(term__removed=False)


def standing_answers() -> QuerySet[FocusAnswer]:
    return FocusAnswer.objects.filter(decision__undone_by__isnull=True)


def unanswered() -> QuerySet[Finding]:
    return findings().filter(~Exists(standing_answers().filter(article=OuterRef("article"), term=OuterRef("term"))))


def _excluded() -> set[int]:
    """Results leave these articles out, so their terms need no answer."""
    answered = Settlement.objects.filter(answers__has_key=EXCLUDE).values_list("article_id", f"answers__{EXCLUDE}")
    return {article for article, answer in answered if answer != NO}


def in_queue_order(passed_over: Collection[int] = ()) -> Iterator[int]:
    """Articles with a product that has a maker come first, since the report rests on them; then the least sure."""
    seen = {*passed_over, *_excluded()}
    for has_maker in (True, False):
        rows = unanswered().filter(term__has_maker=has_maker).order_by("confidence", "article_id")
        for article in rows.values_list("article_id", flat=True).iterator(100):
            if article not in seen:
                seen.add(article)
                yield article


class FocusProgress(NamedTuple):
    articles: int
    waiting: int

    @property
    def answered(self) -> int:
        return self.articles - self.waiting


def focus_progress() -> FocusProgress:
    if not (found := set(findings().values_list("article_id", flat=True).distinct())):
        return FocusProgress(0, 0)
    found -= _excluded()
    return FocusProgress(
        len(found), len(found.intersection(unanswered().values_list("article_id", flat=True).distinct()))
    )


class Judged(NamedTuple):
    """One term of one article. It has a verdict, an answer or both."""

    article: int
    term: int
    verdict: Verdict | None
    answer: bool | None = None
    decision: int | None = None

    @property
    def focus(self) -> bool:
        return bool(self.verdict and self.verdict.focus) if self.answer is None else self.answer

    @property
    def status(self) -> str:
        return PREDICTED if self.answer is None else CONFIRMED

    @property
    def reason(self) -> str:
        return self.verdict.reason if self.verdict else NO_LONGER_FOUND


def judged(only_focus: bool = False, **filters: object) -> list[Judged]:
    """In order of article, and within it of first mention. `filters` apply to findings and answers alike."""
    columns = ("article_id", "term_id", *Verdict._fields)
    answers = standing_answers().filter(term__removed=False, **filters).order_by("id")
    wanted = Q(focus=True) | Q(article_id__in=answers.values("article_id")) if only_focus else Q()
    rows = findings().filter(wanted, **filters).order_by("id").values_list(*columns)
    found = {row[:2]: Judged(row[0], row[1], Verdict(*row[2:])) for row in rows.iterator()}
    for article, term, focus, decision in answers.values_list("article_id", "term_id", "focus", "decision_id"):
        earlier = found.get((article, term))
        found[article, term] = Judged(article, term, earlier and earlier.verdict, focus, decision)
    return sorted((each for each in found.values() if each.focus or not only_focus), key=lambda each: each.article)


class Passage(NamedTuple):
    text: str
    # The terms that these words name, if any.
    terms: list[int]
    focus: bool


class ArticleFocus(NamedTuple):
    article: Article
    terms: list[tuple[Term, Judged]]
    # By term, each mention's part, start and end.
    mentions: dict[int, list[tuple[str, int, int]]]

    @property
    def version(self) -> str:
        """Differs once the text or an answer has changed. A new verdict makes no answer stale."""
        last = max((each.decision or 0 for _, each in self.terms), default=0)
        return f"{digest(*texts_of(self.article.fields))}:{last}"

    @property
    def waits(self) -> bool:
        return any(each.answer is None for _, each in self.terms)

    @property
    def title(self) -> list[Passage]:
        return self._passages("title")

    @property
    def abstract(self) -> list[Passage]:
        return self._passages("abstract")

    def _passages(self, part: str) -> list[Passage]:
        text, named = self.article.fields.get(part, ""), defaultdict(list)
        for term, mentions in self.mentions.items():
            for start, end in (span for where, *span in mentions if where == part):
                named[start, end].append(term)
        in_focus = {term.pk for term, each in self.terms if each.focus}
        cuts = sorted({0, len(text), *(place for span in named for place in span)})
        return [Passage(text[a:b], named[a, b], not in_focus.isdisjoint(named[a, b])) for a, b in pairwise(cuts)]


def focus_of(articles: Collection[Article]) -> list[ArticleFocus]:
    """A finding in a text that a load has since replaced is left out: it would point at the wrong words."""
    digests = {article.pk: digest(*texts_of(article.fields)) for article in articles}
    mentions: dict[int, dict[int, list[tuple[str, int, int]]]] = defaultdict(dict)
    rows = findings().filter(article_id__among=digests).values_list("article_id", "term_id", "text_digest", "mentions")
    for article_id, term, text, spans in rows:
        if text == digests[article_id]:
            mentions[article_id][term] = spans
    shown = [each for each in judged(article_id__among=digests) if each.decision or each.term in mentions[each.article]]
    terms = {term.pk: term for term in Term.objects.filter(id__among={each.term for each in shown})}
    by_article = {
        article_id: [(terms[each.term], each) for each in own]
        for article_id, own in groupby(shown, key=lambda each: each.article)
    }
    return [ArticleFocus(article, by_article.get(article.pk, []), mentions[article.pk]) for article in articles]


def focus_sheet() -> Sheet:
    def rows() -> Iterator[list[Cell]]:
        found, articles = judged(), dict(Article.objects.values_list("id", "identifier"))
        terms = {term.pk: term for term in Term.objects.filter(id__among={each.term for each in found})}
        named = {pk: (term.identifier, str(term), term.kind) for pk, term in terms.items()}
        for each in found:
            focus, rule, support, confidence = each.verdict or (None, "", None, None)
            figures = [None if figure is None else round(figure, 4) for figure in (support, confidence)]
            predicted = None if focus is None else int(focus)
            yield [articles[each.article], *named[each.term], int(each.focus), each.status, predicted, rule, *figures]

    return Sheet(
        ["article_id", "id", "name", "kind", "focus", "status", "predicted", "rule", "support", "confidence"], rows()
    )
