"""Find the list's terms in titles and abstracts. Only articles that a change can affect are read again."""

from collections.abc import Iterator
from typing import Any

from curation.actions.match_makers import match_makers
from curation.actions.writing import insert_in_chunks, insert_rows, refresh_statistics
from curation.formats.problems import counted
from curation.jobs import Execution
from curation.models import Article, Finding, FocusReading, Maker, Term, TermChange
from curation.queries.focus import digest, focus_progress, texts_of
from curation.queries.focus_reading import Basis, rule_set
from curation.queries.terms import Wording, listed_terms
from linking.text.focus import RuleSet, TermList, Verdict, read_terms

_FIELDS = ("article", "term", "text_digest", "mentions", "items", *Verdict._fields, "staged_by")
# With more changed names than this, most articles have one, and looking for them first only adds time.
_FEW_NAMES = 2000


def read_abstracts(execution: Execution) -> None:
    # Taken first, so that a change made meanwhile makes the next reading due.
    basis, last = Basis.current(), FocusReading.objects.first()
    execution.progress("Looking for changes", 0)
    texts, without_abstract = _texts()
    digests = {str(article): digest(*text) for article, text in texts.items()}
    stale = _stale(execution, basis, last, texts, digests)
    rows = _found(execution, {article: texts[article] for article in stale}, rule_set(basis.rules)) if stale else ()
    for _ in insert_in_chunks(Finding, _FIELDS, rows):
        pass
    matched, makers = match_makers(execution, last.matched if last else "")

    with execution.publishing():
        emptied = [int(article) for article in last.texts if article not in digests] if last else []
        Finding.objects.filter(article_id__among=[*stale, *emptied]).delete()
        Finding.with_staged.filter(staged_by=execution.job).update(staged_by=None)
        if makers is not None:
            Maker.objects.all().delete()
            insert_rows(Maker, ["text", "terms", "guesses"], makers)
        FocusReading.objects.all().delete()
        FocusReading.objects.create(
            basis=basis._asdict(), matched=matched, texts=digests, without_abstract=without_abstract
        )
        refresh_statistics(Finding)
        execution.outcome = (
            f"Listed terms are found in {focus_progress().articles:,} of {counted(len(texts), 'abstract')}."
            if texts
            else "No article has an abstract to find terms in. Load a table with article_id, title and abstract."
        )


def _texts() -> tuple[dict[int, tuple[str, str]], int]:
    """By article, its title and abstract; and how many articles have no abstract."""
    texts, lacking = {}, 0
    for article, fields in Article.objects.order_by("id").values_list("id", "fields").iterator():
        title, abstract = texts_of(fields)
        if abstract.strip():
            texts[article] = title, abstract
        else:
            lacking += 1
    return texts, lacking


def _stale(
    execution: Execution,
    basis: Basis,
    last: FocusReading | None,
    texts: dict[int, tuple[str, str]],
    digests: dict[str, str],
) -> list[int]:
    if last is None or (before := Basis(**last.basis)).rules != basis.rules or before.version != basis.version:
        return list(texts)
    names = _changed_names(*before.terms)
    if len(names) > _FEW_NAMES:
        return list(texts)
    # Each under an id of its own, so that none hides another.
    probe, stale = TermList((name, name) for name in names), []
    for done, (article, parts) in enumerate(texts.items()):
        execution.progress("Looking for changes", 0.1 * done / len(texts))
        if last.texts.get(str(article)) != digests[str(article)] or (names and any(map(probe.matches, parts))):
            stale.append(article)
    return stale


def _changed_names(last_term: int, last_change: int) -> set[str]:
    """Every name, old or new, of the terms that have come, gone or been renamed since."""
    names = {name for own in Term.objects.filter(id__gt=last_term).values_list("names", flat=True) for name in own}
    changes = TermChange.objects.filter(id__gt=last_change)
    rows = changes.values_list("before", "term__identifier", "term__names", "term__removed")
    for before, identifier, own, removed in rows.iterator():
        was = Wording(**before)
        if (was.identifier, was.names, was.removed) != (identifier, own, removed):
            names.update(was.names, own)
    return names


def _found(execution: Execution, texts: dict[int, tuple[str, str]], rules: RuleSet) -> Iterator[tuple[Any, ...]]:
    execution.progress("Indexing the terms", 0.1)
    stored = list(listed_terms().order_by("id").values_list("identifier", "id", "names"))
    terms = TermList((identifier, name) for identifier, _, names in stored for name in names)
    ids = {identifier: term for identifier, term, _ in stored}
    for done, (article, parts) in enumerate(texts.items()):
        execution.progress("Reading titles and abstracts", 0.15 + 0.65 * done / len(texts))
        text = digest(*parts)
        for id, mentions, items in read_terms(*parts, terms):
            yield article, ids[id], text, mentions, sorted(items), *rules.judge(items), execution.job.pk
