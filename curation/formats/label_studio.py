"""Read Label Studio's JSON export: a task is an article, and each annotator's annotation of it a coding."""

import json
import re
from collections import defaultdict
from typing import Any, NamedTuple

from curation.formats import layouts, limits
from curation.formats.batch import ArticleRecord, Batch, CodingRecord, Fields, Marked, TableSummary, Tie
from curation.formats.characters import NOT_TEXT
from curation.formats.headers import caseless, find_columns, fold
from curation.formats.problems import BadInput, Place, Problems, UnknownKind, counted, quoted
from curation.formats.spans import locate
from curation.formats.table_reader import ROUNDED
from linking.names.normalise import tidy

KIND = "Label Studio"
# An unknown type like any other, so that a person says what it means.
UNLABELLED = "Unlabelled relation"
_AUTHORS = {"author", "authors", "authorname", "person", "per"}
_STUDY = {"study", "thestudy", "trial"}
_ORGANISATIONS = {"organisation", "organisations", "organisationname", "org", "entity", "funder", "sponsor"}
_SPAN_TYPES = ("labels", "hypertextlabels")
_BYLINE = re.compile(r"Authors:([^\n]*;[^\n]*)\n")
_OPENING = re.compile(
    r'\s*(?:\[\s*[{\]]|\{\s*"id"\s*:\s*\d+\s*,.*?"(?:annotations|completions|data)"\s*:\s*[\[{])', re.S
)


class _Region(NamedTuple):
    text: str
    span: tuple[int, int] | None
    is_subject: bool
    organisation_type: str
    fields: Fields


def may_be_export(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def parse(name: str, text: str) -> list[Any]:
    try:
        found = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"this is not whole JSON at character {error.colno}. The file may be cut short."
        raise BadInput(f"{name}, line {error.lineno}: {message}") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{name}: this JSON cannot be read.") from None
    tasks = found if isinstance(found, list) else [found]
    if not tasks:
        raise UnknownKind(f"{name}: it holds no tasks.")
    if not isinstance(tasks[0], dict) or "data" not in tasks[0]:
        if any(isinstance(task, dict) and "annotation_id" in task for task in tasks):
            raise BadInput(f"{name}: Label Studio's JSON-MIN leaves out relations. Export the project as JSON.")
        raise UnknownKind(f"{name}: this JSON is not a Label Studio export. Save a table as CSV or JSON Lines.")
    return tasks


class ProjectReader:
    """Call it after the tables are read, since their statements outrank a task's."""

    def __init__(self, file: str, batch: Batch, problems: Problems) -> None:
        self.file, self.batch, self.problems = file, batch, problems
        self.place = Place(file)
        self.left_out: dict[str, list[Place]] = defaultdict(list)
        self.codings: list[CodingRecord] = []

    def read(self, tasks: list[Any]) -> None:
        for number, task in enumerate(tasks, 1):
            self.place = Place(f"{self.file}, task {number}")
            try:
                self.place = Place(f"{self.file}, task {task.get('id', number)}")
                self._task(task, number)
            except (AttributeError, KeyError, TypeError, IndexError):
                self._problem("this is not a task as Label Studio exports one.")
        if self.left_out.keys() - {"cancelled annotation", "earlier annotation"} and not any(
            coding.ties for coding in self.codings
        ):
            self.problems.add(Place(self.file), "", "no annotation has a relation from an author to an organisation.")
        self.batch.codings += self.codings
        self.batch.tables.append(TableSummary(self.file, KIND, len(tasks), "task"))
        for what, places in self.left_out.items():
            self.batch.notes.append(f"Left out {counted(len(places), what)}, first in {places[0]}.")

    def _task(self, task: dict[str, Any], number: int) -> None:
        data = {key: self._text(value) for key, value in task["data"].items()}
        keys = list(data)
        columns = find_columns(keys, {key: layouts.SPELLINGS[key] for key in ("article_id", "statement")})
        if "statement" not in columns and len(keys) != 1:
            return self._problem(f"its data has no statement or text, only {quoted(', '.join(keys))}.")
        text = data.pop(keys[columns.get("statement", 0)])
        article = data.pop(keys[columns["article_id"]]).strip() if "article_id" in columns else ""
        article = article or f"task-{self._text(task.get('id', number))}"
        if ROUNDED.fullmatch(article):
            self._problem(f"a spreadsheet has rounded its identifier to {article}.")
        self._within(article, limits.IDENTIFIER_CHARACTERS, "an identifier")
        self._within(text, limits.STATEMENT_CHARACTERS, "a statement")
        byline = _BYLINE.match(text)
        listed = next((data.pop(key) for key in keys if fold(key) == "authors"), byline[1] if byline else "")
        marked = Marked(text, [tidy(name) for name in re.split("[;\n]", listed) if name.strip()])
        for name in marked.authors:
            self._within(name, limits.NAME_CHARACTERS, "a name")
        self._article(article, marked, data)

        latest: dict[str, dict[str, Any]] = {}
        annotations = task.get("annotations") or task.get("completions") or []
        for each in sorted(annotations, key=lambda each: str(each.get("updated_at") or each.get("created_at") or "")):
            if each.get("was_cancelled") or each.get("skipped"):
                self.left_out["cancelled annotation"].append(self.place)
                continue
            if (coder := caseless(self._coder(each))) in latest:
                self.left_out["earlier annotation"].append(self.place)
            latest[coder] = each
        for _, annotation in sorted(latest.items()):
            coding = CodingRecord(self.place, self.file, article, self._coder(annotation), marked=marked)
            self._within(coding.coder, limits.CODER_CHARACTERS, "a coder's name")
            self._results(coding, annotation["result"], text)
            self.codings.append(coding)
        return None

    def _article(self, article: str, marked: Marked, data: Fields) -> None:
        record = self.batch.articles.setdefault(article, ArticleRecord(self.place))
        if not (record.statement or "").strip():
            record.statement, record.marked = marked.text, marked
        elif tidy(record.statement or "") not in tidy(marked.text):
            self._problem(f"article {quoted(article)} has another statement at {record.place}.")
        for key, value in data.items():
            if value.strip():
                record.fields.setdefault(fold(key) if fold(key) in layouts.ARTICLE_FIELDS else self._text(key), value)

    def _coder(self, annotation: dict[str, Any]) -> str:
        who = annotation.get("completed_by")
        if isinstance(who, dict):
            who = who.get("email") or who.get("username") or who.get("id")
        name = tidy(self._text(who))
        return f"annotator {name}".strip() if name.isdecimal() or not name else name

    def _results(self, coding: CodingRecord, results: list[dict[str, Any]], text: str) -> None:
        spans = {each["id"]: each["value"] for each in results if each["type"] in _SPAN_TYPES}
        # An answer about one region shares that region's id.
        answers: dict[str, Fields] = defaultdict(dict)
        for each in results:
            if each["type"] not in (*_SPAN_TYPES, "relation"):
                answer = each["value"].get("text" if each["type"] == "textarea" else each["type"])
                owner = answers[each["id"]] if each.get("id") in spans else coding.fields
                owner[self._text(each["from_name"])] = self._text(answer)
        regions = {key: self._region(value, text, answers[key]) for key, value in spans.items()}
        linked: set[str] = set()
        for relation in (each for each in results if each["type"] == "relation"):
            ends = relation["from_id"], relation["to_id"]
            if not regions.keys() >= set(ends) or regions[ends[0]].is_subject == regions[ends[1]].is_subject:
                self.left_out["stray relation"].append(self.place)
                continue
            linked.update(ends)
            # The labels tell who is who, since arrows get drawn either way.
            organisation, subject = sorted(map(regions.__getitem__, ends), key=lambda region: region.is_subject)
            for label in relation.get("labels") or [UNLABELLED]:
                how = (self._text(label).strip(), organisation.text, organisation.organisation_type)
                coding.ties.append(Tie(None, "", subject.text, *how, organisation.fields, organisation.span))
        if unlinked := [key for key, region in regions.items() if key not in linked and not region.is_subject]:
            self.left_out["unlinked organisation"] += [self.place] * len(unlinked)

    def _region(self, value: dict[str, Any], text: str, answers: Fields) -> _Region:
        labels = {fold(label): self._text(label) for label in value.get("labels") or value.get("hypertextlabels") or ()}
        # In a page of HTML, these are paths.
        start, end = (value.get(key) if isinstance(value.get(key), int) else 0 for key in ("start", "end"))
        # It writes a line break inside a span as the two characters \n.
        written = value.get("text") or text[start:end]
        written = self._text(written if written in text else written.replace("\\n", "\n")).strip()
        self._within(written, limits.NAME_CHARACTERS, "a name")
        span = locate(text, written, start or 0)
        if not written or not span:
            self._problem(f"the span {quoted(written)} is not in its text.")
        if labels.keys() & (_AUTHORS | _STUDY):
            return _Region(tidy(written) if labels.keys() & _AUTHORS else "", span, True, "", {})
        asked = next((key for key in answers if fold(key) in ("type", "orgtype", "organisationtype")), "")
        type_ = answers.pop(asked, "") or next((labels[key] for key in labels if key not in _ORGANISATIONS), "")
        return _Region(text[span[0] : span[1]] if span else written, span, False, type_, answers)

    def _text(self, value: Any) -> str:
        if isinstance(value, list):
            return "; ".join(map(self._text, value))
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
        if NOT_TEXT.search(text):
            self._problem("this holds characters that are not text.")
        return NOT_TEXT.sub("", text)

    def _within(self, text: str, limit: int, what: str) -> None:
        if len(text) > limit:
            self.problems.stop(self.place, "", limits.too_long(text, limit, what))

    def _problem(self, message: str) -> None:
        self.problems.add(self.place, "", message)
