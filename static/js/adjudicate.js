// Choices are a draft in the browser until the article is settled, as one decision.
import { current, items, moveTo } from "./cursor.js";
import { all, on, one, toast } from "./dom.js";
import { send } from "./outbox.js";
import { advance } from "./screen.js";
import { showStatement } from "./statement.js";

// Drafts outlive the save, so that an undo brings the choices back.
const DRAFTS_KEPT = 200;
const DRAFTS = `drafts:${document.body.dataset.user}`;
const FIELDS = ["author", "relationship", "organisation", "organisation_type"];
// `draft` maps a line's key to a side's index, "both", "neither", "same", a relation as edited or added, or { answer }.
let data, draft, editing;

const storedDrafts = () => JSON.parse(localStorage.getItem(DRAFTS) ?? "[]");
const conflicts = () => all("#adjudication .conflict:has(.sides)");
const open = () => conflicts().filter((row) => !(row.dataset.item in draft) && !data.answers[row.dataset.item]?.without_relations);
const added = () => Object.keys(draft).filter((key) => key.startsWith("added"));

function entries(key) {
  const [line, choice] = [data.lines[key], draft[key]];
  if (typeof choice === "object") return [choice];
  if (choice === "neither") return [];
  if (choice === "both") return line.both;
  return [choice === undefined || choice === "same" ? line.best : line.sides[choice]].filter(Boolean);
}

const kept = () => [...Object.keys(data.lines), ...added()].flatMap(entries);
const detailControls = () => all("#relation [name^=answer-]").map((control) => [control.name.slice("answer-".length), control]);

// A status that only mirrors the coders' relations follows those that are kept, until it is answered.
function answerOf(key) {
  const [line, choice] = [data.answers[key], draft[key]];
  if (choice !== undefined) return choice.answer ?? line.sides[choice];
  if (!line.without_relations) return line.agreed;
  return kept().some(({ author }) => !author === (line.key === "funding_status")) ? "declared" : line.without_relations;
}

const answers = () => Object.fromEntries(Object.entries(data.answers).map(([key, line]) => [line.key, answerOf(key)]));

function paintAnswer(row, given) {
  const [line, choice] = [data.answers[row.dataset.item], draft[row.dataset.item]];
  const answer = given[line.key];
  const shown = line.choices.find(({ key }) => key === answer)?.label ?? (answer.slice(0, 200) || "Not recorded");
  const follows = choice === undefined && line.without_relations && answer !== line.agreed;
  const outcome = one(".outcome", row);
  outcome.textContent = follows ? `follows the relations: ${shown}` : typeof choice === "object" ? shown : "";
  outcome.hidden = !outcome.textContent;
  all(".side", row).forEach((side, index) => (side.ariaPressed = choice === undefined && !follows ? null : String(line.sides[index] === answer)));
  const conditions = Object.entries(line.asked_if);
  row.hidden = !answer && !line.agreed && !line.sides.length && conditions.length > 0 && !conditions.some(([key, chosen]) => chosen.includes(given[key]));
}

function describe(entry) {
  const label = (field) => one(`#relation [name=${field}] [value="${entry[field] ?? ""}"]`)?.textContent;
  const type = entry.organisation_type ? ` (${label("organisation_type")})` : "";
  const details = detailControls().filter(([key]) => entry.answers?.[key]).map(([key, control]) => {
    const answer = [...(control.options ?? [])].find(({ value }) => value === entry.answers[key])?.text ?? entry.answers[key];
    return ` · ${control.labels[0].firstChild.data.trim()}: ${answer}`;
  });
  return `${label("author")}: ${label("relationship")}, ${entry.organisation || "unnamed"}${type}${details.join("")}`;
}

function paint() {
  const template = one("#added-relation").content.firstElementChild;
  for (const key of added().filter((key) => !one(`[data-item="${key}"]`))) {
    one("#added").appendChild(template.cloneNode(true)).dataset.item = key;
  }
  const given = answers();
  for (const row of all("#adjudication [data-item]")) {
    if (row.dataset.item in data.answers) {
      paintAnswer(row, given);
      continue;
    }
    const choice = draft[row.dataset.item];
    const words = { same: "same organisation", both: "kept", neither: "dropped" }[choice];
    const outcome = one(".outcome", row);
    outcome.textContent = typeof choice === "object" ? describe(choice) : (words ?? "");
    outcome.hidden = !outcome.textContent;
    for (const side of all(".side", row)) {
      side.ariaPressed = choice === undefined ? null : String([side.dataset.choice, "both", "same"].includes(choice));
    }
  }
  const total = conflicts().length;
  one("#tally").textContent = total ? `${total - open().length} of ${total} conflict${total > 1 ? "s" : ""} answered` : "";
}

function changed(row) {
  const others = storedDrafts().filter(([article]) => article !== data.article);
  localStorage.setItem(DRAFTS, JSON.stringify([[data.article, draft], ...others].slice(0, DRAFTS_KEPT)));
  paint();
  if (!conflicts().includes(row)) return;
  moveTo(open().find((other) => row.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) ?? open()[0]);
}

// What a conflict is about, whoever its subject is.
const subjectless = (line) => JSON.stringify(Object.keys(line.only_answers).length ? line.only_answers : line.sides.map((side) => side && { ...side, author: null }));

on("click", "#adjudication [data-choice]", (button, event) => {
  const row = button.closest("[data-item]");
  const [key, choice] = [row.dataset.item, button.dataset.choice];
  const line = data.lines[key];
  if (!line) return (draft[key] = choice), changed(row);
  const undropping = !line.sides.length && key in draft;
  for (const { dataset } of open()) {
    const other = data.lines[dataset.item];
    if (!other) continue;
    const alike = choice === "same" ? String(other.names) === String(line.names) : subjectless(other) === subjectless(line);
    if (alike && (choice === "same" || event.shiftKey)) draft[dataset.item] = choice;
  }
  if (undropping) delete draft[key];
  else draft[key] = choice;
  changed(row);
});

function edit(key, entry, field) {
  editing = { key, answers: entry.answers };
  const { elements } = one("#relation form");
  for (const name of FIELDS) elements[name].value = entry[name] ?? "";
  for (const [name, control] of detailControls()) control.value = entry.answers?.[name] ?? "";
  elements.relationship.selectedIndex = Math.max(0, elements.relationship.selectedIndex);
  one("#relation").showModal();
  elements[field].focus();
  elements[field].select?.();
}

on("submit", "#relation", (_, { target: { elements } }) => {
  const value = (name) => (name === "organisation" ? elements[name].value : Number(elements[name].value) || null);
  const given = Object.entries({ ...editing.answers, ...Object.fromEntries(detailControls().map(([name, control]) => [name, control.value.trim()])) });
  draft[editing.key] = { ...Object.fromEntries(FIELDS.map((name) => [name, value(name)])), answers: Object.fromEntries(given.filter(([, answer]) => answer)) };
  changed(one(`[data-item="${editing.key}"]`));
});

on("submit", "#adjudication [data-answer]", ({ dataset }, { target: { elements } }) => {
  draft[dataset.answer] = { answer: elements[0].value.trim() };
  changed(one(`[data-item="${dataset.answer}"]`));
});

on("keydown", "#adjudication textarea", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit();
});

const next = () => `/adjudicate/?after=${data.article}`;
const shown = (row) => row && !(row.dataset.item in data.answers) && (entries(row.dataset.item)[0] ?? data.lines[row.dataset.item].best);

const actions = {
  edit: (row) => edit(row.dataset.item, shown(row), "organisation"),
  answer({ dataset: { item } }) {
    one(`#answer-${item} form`).elements[0].value = answerOf(item);
    one(`#answer-${item}`).showModal();
  },
  add() {
    const organisation = one("#statement").contains(getSelection().anchorNode) ? getSelection().toString().trim() : "";
    edit(`added${Date.now()}`, { ...shown(current()), organisation, organisation_type: null, answers: {} }, "author");
  },
  remove(row) {
    delete draft[row.dataset.item];
    row.remove();
    changed();
    moveTo(items().at(-1));
  },
  skip: () => advance(next),
  settle() {
    if (open().length) {
      moveTo(open()[0]);
      return toast(`${open().length} still to answer.`);
    }
    const keys = Object.keys(data.lines);
    const fields = {
      article_id: data.article,
      version: data.version,
      entries: kept(),
      answers: answers(),
      same: keys.filter((key) => draft[key] === "same").map((key) => data.lines[key].names),
    };
    advance(async () => {
      const reply = await send("adjudicate", fields);
      return reply.saved ? next() : !reply.declined && `/adjudicate/?article=${data.article}`;
    });
  },
};

on("click", "#adjudication [data-do]", (button) => actions[button.dataset.do](button.closest("[data-item]")));
on("cursor", "#adjudication [data-item]", (row) => showStatement(data.statement, data.lines[row.dataset.item]?.passage));

document.addEventListener("screen", () => {
  if (!one("#adjudication")) return;
  data = JSON.parse(one("#adjudication-data").textContent);
  draft = new Map(storedDrafts()).get(data.article) ?? {};
  // A relation that was added is a line of its own once the consensus holds it.
  const tie = (entry) => JSON.stringify(FIELDS.map((name) => entry[name]));
  const held = Object.values(data.lines).map((line) => tie(line.best));
  for (const key of added()) if (held.includes(tie(draft[key]))) delete draft[key];
  showStatement(data.statement);
  paint();
  moveTo(open()[0]);
});
