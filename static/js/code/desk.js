// The Code screen. Everything is a draft until it is submitted, and every named control of #details is part of it.
import { current, items, moveTo } from "../cursor.js";
import { all, counted, element, on, one, toast } from "../dom.js";
import { send } from "../outbox.js";
import { advance } from "../screen.js";
import { Article } from "./article.js";
import { answersOf, details, detailsOf, isVague, ONE_OR_MORE, unanswered, withDefaults } from "./details.js";
import { Draft } from "./draft.js";
import { attach, completeAll, emptyEntry, focus, isStarted, missingPart, openMenu, paintEntry } from "./entry.js";
import { mark, reveal } from "./marks.js";
import { answers, attachQuestions, chosenIn, excludes, isComplete, paintQuestions } from "./questions.js";
import { expand, forServer, fromServer, gather, keyOf, newId, sizeOf, STUDY, subjectsOf } from "./relations.js";
import { paintRows } from "./rows.js";
import { attachSelection } from "./selection.js";

// A longer gap between two gestures is a break, and does not count as time at work.
const LONGEST_THOUGHT = 120_000;
const LAST = `last-coded:${document.body.dataset.user}`;
let data, article, draft, suggested, lastGesture, painted;

const respell = (each) => ({ ...each, text: new Map(draft.state.respelt).get(each.text) ?? each.text });
const waiting = () => suggested.filter(({ id }) => !draft.state.answered.includes(id)).map((group) => ({ ...group, organisations: group.organisations.map(respell) }));
const groupOf = (row) => [...draft.state.groups, ...waiting()].find((group) => group.id === row?.dataset.item);
// The outside text can change under a span, and the server keeps spans in the statement alone.
const inStatement = (span) => (span?.[1] <= article.statementLength ? span : null);
const spanOf = (relation) => inStatement(relation.span) ?? inStatement(draft.state.spans[keyOf(relation)]) ?? placeOf(relation);
const placeOf = ({ span, text, who }) => (span && article.text.slice(...span).replace(/\s+/g, " ") === text ? span : article.locate(text, who));
const tiesIn = (groups) => new Set(expand(groups, article).map((each) => keyOf(isVague(each) ? { ...each, how: null } : each))).size;
const spansOf = (groups) => expand(groups, article).map(spanOf);

function paintStatement() {
  const outside = draft.state.answers.outside_text?.trim() ?? "";
  if (article?.outside === outside) return;
  [article, painted] = [new Article(data, outside), null];
  one("#statement").replaceChildren(article.text);
  mark("author", article.mentions.map(({ span }) => span));
}

function paint() {
  paintStatement();
  paintQuestions();
  const { groups, entry, answered, respelt, fields } = draft.state;
  paintEntry();
  mark("chosen", entry.organisations.map((each) => each.span));
  for (const control of one("#details").elements) if (control !== document.activeElement) control.value = fields[control.name] ?? "";
  // Groups are replaced and never changed, so these tell whether the lists need drawing.
  if (painted?.groups !== groups || painted.answered !== answered || painted.respelt !== respelt) {
    painted = { groups, answered, respelt };
    paintRows(one("#relations"), groups.toReversed(), article, "#relation-row");
    paintRows(one("#suggested"), waiting(), article, "#suggested-row");
    one("#suggestions").hidden = !waiting().length;
    one("#nothing-yet").hidden = groups.length + waiting().length > 0;
    const spans = spansOf(groups);
    one("#tally").textContent = counted(spans.length, "relation") + (groups.some(isVague) ? `, counting as ${counted(tiesIn(groups), "tie")}` : "");
    mark("coded", spans);
    mark("suggested", spansOf(waiting()));
    markCurrent();
  }
  one("#revert").hidden = !data.supersedes || !["groups", "answers"].some(draft.differs);
  for (const row of all("#relations > *")) row.classList.toggle("editing", row.dataset.item === entry.editing);
}

function markCurrent() {
  const group = groupOf(current());
  const spans = group ? spansOf([group]) : [];
  mark("current", [...spans, ...(group ? subjectsOf(group, article) : []).flatMap((id) => article.mentionsOf.get(id) ?? [])]);
  return spans.find(Boolean);
}

function changed() {
  draft.save();
  paint();
}

// A type that is about the study takes the study as its subject, whoever else is chosen.
function groupsOf({ who, how, organisations, type, details }) {
  const typeOf = new Map(draft.state.groups.flatMap((group) => group.organisations.filter((each) => each.type).map((each) => [each.text, each.type])));
  const typed = organisations.map((each) => ({ ...each, type: type[0] ?? each.type ?? typeOf.get(each.text) ?? null }));
  const people = who.filter((subject) => subject !== STUDY);
  return [
    { who: [STUDY], how: how.filter((id) => article.code(id).about_study) },
    { who: people.length ? people : who, how: how.filter((id) => !article.code(id).about_study) },
  ].filter((group) => group.how.length).map((group) => structuredClone({ ...group, id: newId(), organisations: typed, answers: answersOf(details) }));
}

const offeredFor = (question) => details(article, question.label).filter(({ value, fill }) => fill || value.text === question.key);

function add() {
  if (!completeAll()) return false;
  const { state } = draft;
  if (missingPart()) return focus(isStarted() ? missingPart() : "who"), false;
  const lacking = unanswered(article, answersOf(state.entry.details));
  if (lacking) return focus("details"), openMenu("details", offeredFor(lacking)), toast(`Answer “${lacking.label}” to add this.`), false;
  const made = groupsOf(state.entry);
  const { editing, who, how } = state.entry;
  const groups = state.groups.some((group) => group.id === editing) ? state.groups.flatMap((group) => (group.id === editing ? made : group)) : [...state.groups, ...made];
  const total = groups.reduce((sum, group) => sum + sizeOf(group, article), 0);
  if (total > data.most_relations) return toast(`A coding can have at most ${counted(data.most_relations, "relation")}.`, { error: true }), false;
  if (made.some((group) => !sizeOf(group, article))) return toast("This article lists no authors. Type a name to add one.", { error: true }), false;
  draft.remember();
  Object.assign(state, { groups, answered: editing ? [...state.answered, editing] : state.answered });
  state.entry = editing ? emptyEntry() : { ...emptyEntry(), who, how, details: isVague(made[0]) ? [{ ...ONE_OR_MORE, withTypes: true }] : [], kept: ["who", "how", "details"] };
  changed();
  if (editing) moveTo(one("#suggested > *") ?? one(`[data-item="${made[0].id}"]`));
  else {
    current()?.classList.remove("current");
    markCurrent();
    focus("who");
  }
  return true;
}

// Makes a change to the lists, and leaves the cursor on the row that takes this one's place.
function revise(row, change) {
  const next = row?.nextElementSibling ?? row?.previousElementSibling;
  draft.remember();
  Object.assign(draft.state, change);
  changed();
  moveTo(next?.isConnected ? next : items()[0]);
}

const answer = (row, groups, accepted) =>
  revise(row, { answered: [...draft.state.answered, ...groups.map(({ id }) => id)], groups: [...draft.state.groups, ...(accepted ? groups : [])] });

function leave(action, fields) {
  const [leaving, here] = [draft, `/code/?article=${data.article}${data.action === "submit" ? "" : "&consensus=1"}`];
  document.activeElement.blur();
  advance(async () => {
    one("#desk").inert = true;
    if (action !== "skip") leaving.finish();
    const reply = await send(`code/${action}`, { article_id: data.article, ...fields });
    if (!reply.saved) return leaving.save(), here;
    sessionStorage.setItem(LAST, here);
    return reply.url;
  });
}

// `again` is called once a question that was left open has its answer.
function submit(again) {
  const lacking = !excludes(answers()) && draft.state.groups.find((group) => unanswered(article, group.answers));
  if (lacking) {
    moveTo(one(`[data-item="${lacking.id}"]`));
    return toast(`This row needs an answer to “${unanswered(article, lacking.answers).label}”. Press d.`);
  }
  if (!isComplete(again)) return;
  const complete = (relation) => ({ ...relation, span: article.inPoints(inStatement(spanOf(relation))), answers: withDefaults(article, relation.answers) });
  const entries = expand(draft.state.groups, article).map(complete).map(forServer);
  leave(data.action, { ...draft.state.fields, supersedes: data.supersedes, entries, answers: answers(), seconds: Math.round(draft.state.seconds) });
}

const actions = {
  add,
  clear() {
    draft.remember();
    draft.state.entry = emptyEntry();
    changed();
  },
  edit(row) {
    const { id, who, how, organisations, answers } = structuredClone(groupOf(row));
    const types = [...new Set(organisations.map((each) => each.type))];
    // A type that all share moves to its field, where it can be removed.
    const shared = types.length === 1 && types[0] ? types : [];
    if (shared.length) organisations.forEach((each) => (each.type = null));
    draft.remember();
    draft.state.entry = { ...emptyEntry(), who, how, organisations, type: shared, details: detailsOf(answers), editing: id };
    changed();
    focus("who");
  },
  detail(row) {
    actions.edit(row);
    focus("details");
    openMenu("details");
  },
  oneOrMore(row) {
    const group = groupOf(row);
    const others = detailsOf(group.answers).filter(({ text }) => text !== ONE_OR_MORE.text);
    const marked = { ...group, id: newId(), answers: answersOf(isVague(group) ? others : [...others, ONE_OR_MORE]) };
    if (!draft.state.groups.includes(group)) return revise(row, { answered: [...draft.state.answered, group.id], groups: [...draft.state.groups, marked] });
    revise(row, { groups: draft.state.groups.map((each) => (each === group ? marked : each)) });
    moveTo(one(`[data-item="${marked.id}"]`));
  },
  remove: (row) => revise(row, { groups: draft.state.groups.filter((group) => group.id !== row.dataset.item) }),
  revert: () => revise(null, { groups: structuredClone(draft.fresh.groups), answers: { ...draft.fresh.answers }, entry: emptyEntry() }),
  accept: (row, event) => answer(row, event.shiftKey ? waiting() : [groupOf(row)], true),
  acceptAll: () => answer(null, waiting(), true),
  dismiss: (row) => answer(row, [groupOf(row)], false),
  note() {
    one("#details").hidden = false;
    one("#details [name=note]").focus();
  },
  skip: () => one("#skip").showModal(),
  nothing() {
    if (draft.state.groups.length || isStarted()) return toast("You have started on relations. Remove them first if nothing is declared.");
    submit(actions.nothing);
  },
  submit() {
    if (isStarted() && !add()) return one("#toast").hidden && toast("Finish the relation that you are entering, or clear it.");
    const explained = excludes(answers()) || draft.state.answers.interests_status || (data.recoding && !data.earlier.length);
    if (!draft.state.groups.length && !explained) return toast("There are no relations. If nothing is declared, press n.");
    submit(actions.submit);
  },
};

on("click", "#desk [data-do]", (button, event) => actions[button.dataset.do](button.closest("[data-item]"), event));
on("cursor", "#desk [data-item]", () => reveal(markCurrent()));
on("input", "#details", (form) => {
  draft.state.fields = Object.fromEntries(new FormData(form));
  draft.save();
});
on("submit", "#skip", (_, { target, submitter }) => leave("skip", { reason: submitter?.value || target.elements.reason.value }));

// These two come before the listeners that every screen shares.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !one("#desk") || one("dialog[open]")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat && !one("#desk").inert) actions.submit();
}, true);

addEventListener("undo", (event) => {
  event.stopPropagation();
  if (one("#desk") && draft.undo()) return changed(), moveTo(items()[0]);
  const last = sessionStorage.getItem(LAST);
  sessionStorage.removeItem(LAST);
  if (last) advance(() => last);
  else toast("There is nothing to undo here. Earlier articles are under Your codings.");
}, true);

document.addEventListener("saved", ({ detail: reply }) => {
  const back = () => advance(() => sessionStorage.getItem(LAST));
  if (!reply.id) toast(reply.message, { buttons: [element("button", { onclick: back }, "Go back")] });
});

for (const type of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(type, () => {
    const now = performance.now();
    if (draft) draft.state.seconds += Math.min(now - lastGesture, LONGEST_THOUGHT) / 1000;
    lastGesture = now;
  }, true);
}

function open() {
  if (!one("#desk")) return;
  data = JSON.parse(one("#desk-data").textContent);
  article = new Article(data);
  const read = (entries) => entries.map(fromServer).map((relation) => ({ ...relation, span: article.inUnits(relation.span) }));
  const [earlier, offered] = [read(data.earlier), read(data.suggested)];
  // Named by their content, so that a suggestion which was answered stays answered after a reload.
  const named = (relations, prefix) => gather(relations).map((group) => ({ ...group, id: prefix + digest(JSON.stringify(group)) }));
  suggested = named(offered, "s");
  const spans = Object.fromEntries([...offered, ...earlier].map((relation) => [keyOf(relation), relation.span]));
  const groups = named(earlier, "e");
  const fresh = { groups, answered: [], respelt: [], spans, entry: emptyEntry(), fields: data.fields, answers: chosenIn(data, groups), seconds: 0 };
  draft = new Draft(data, fresh, (replaced) => replaced === draft && paint());
  [article, lastGesture] = [null, performance.now()];
  const desk = { data, draft, get article() { return article; }, get state() { return draft.state; }, changed, add, waiting, spanOf };
  attach(desk);
  attachQuestions(desk);
  attachSelection(desk);
  one("#details").hidden = !draft.state.fields.note;
  paint();
  moveTo(items()[0]);
  fetch("/code/ahead/", { headers: { "HX-Request": "true" }, priority: "low" }).catch(() => {});
}

const digest = (text) => [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 2 ** 47, 0).toString(36);

document.addEventListener("screen", open);
open();
