// The questions about the article. The draft holds only what the coder chose; the rest follows from the relations.
import { all, on, one, toast } from "../dom.js";
import { STUDY } from "./relations.js";

// Each status, and whether it speaks of a group.
const STATUSES = {
  interests_status: (group) => group.who.some((subject) => subject !== STUDY),
  funding_status: (group) => group.who.includes(STUDY),
};

// `desk` gives the page's data, the draft's state, and `changed` to call.
let desk;
// The submission that waits for the answer in hand.
let resume;

const box = (key) => one(`#questions [data-question=${key}]`);
const inUse = () => desk.data.questions.filter(({ about, retired }) => about === "article" && !retired);
export const isAsked = ({ asked_if }, answers) => !Object.keys(asked_if).length || Object.entries(asked_if).some(([key, chosen]) => chosen.includes(answers[key]));
export const isNumber = (text) => /^[-+]?(\d{1,15}(\.\d{0,15})?|\.\d{1,15})$/.test(text.trim());
export const excludes = (answers) => (answers.exclude ?? "no") !== "no";

export function attachQuestions(to) {
  [desk, resume] = [to, null];
}

// A statement that only points elsewhere implies nothing: the coder is asked.
function implied(data, question, groups) {
  if (!(question.key in STATUSES)) return question.default;
  const silent = data.without_relations[question.key];
  const status = silent && groups.some(STATUSES[question.key]) ? "declared" : silent;
  return question.choices.some(({ key, retired }) => key === status && !retired) ? status : "";
}

// In a correction, a status that the relations implied goes on following them.
export function chosenIn(data, groups) {
  const follows = data.questions.filter((each) => each.key in STATUSES && data.answers[each.key] === implied(data, each, groups));
  return Object.fromEntries(Object.entries(data.answers).filter(([key]) => !follows.some((each) => each.key === key)));
}

export function answers() {
  const { groups, answers: chosen } = desk.state;
  const given = { ...chosen, ...Object.fromEntries(inUse().map((each) => [each.key, chosen[each.key] || implied(desk.data, each, groups)])) };
  return Object.fromEntries(Object.entries(given).filter(([, answer]) => answer?.trim()));
}

export function paintQuestions() {
  const given = answers();
  for (const question of inUse()) {
    const { key } = question;
    box(key).hidden = !isAsked(question, given) && !desk.state.answers[key] && !box(key).contains(document.activeElement);
    box(key).classList.toggle("implied", !desk.state.answers[key]);
    for (const control of all("input, textarea", box(key))) {
      if (control.type === "radio") control.checked = control.value === given[key];
      else if (control !== document.activeElement) control.value = desk.state.answers[key] ?? "";
    }
  }
  one("#elsewhere").hidden = !isPrompted(given);
  one("#no-relations").textContent = (given.interests_status ?? "declared_none") === "declared_none" && !isPrompted(given) ? "Nothing declared" : "No relations";
}

const isPrompted = (given) => Boolean(box("interests_status")) && !desk.data.without_relations.interests_status && !given.interests_status;

function focusOn(key) {
  box(key).hidden = false;
  const offered = key === "interests_status" && one("[value=held_elsewhere]", box(key));
  (one(":checked", box(key)) || offered || one("input, textarea", box(key))).focus();
}

// Whether everything is answered. If not, goes to the first gap, and calls `then` once Enter or a digit fills it.
export function isComplete(then) {
  const given = answers();
  const wrong = inUse().find(({ key, form }) => form === "number" && given[key] && !isNumber(given[key]));
  const needed = (each) => each.required || (each.key === "interests_status" && isPrompted(given));
  const missing = !excludes(given) && inUse().find((each) => needed(each) && !given[each.key] && isAsked(each, given));
  const gap = wrong || missing;
  if (!gap) return true;
  focusOn(gap.key);
  resume = then;
  toast(wrong ? `“${gap.label}” takes a number such as 1200 or 2.5.` : `Answer “${gap.label}” to submit.`);
  return false;
}

function set(key, answer) {
  const { [key]: _, ...others } = desk.state.answers;
  desk.state.answers = answer ? { ...others, [key]: answer } : others;
  desk.changed();
}

function choose(key, answer) {
  desk.draft.remember();
  set(key, answer);
}

function finish(control) {
  const then = resume;
  control.blur();
  then?.();
}

function press(control, { key, repeat }) {
  const { name, type } = control;
  const picked = type === "radio" && (key === "Enter" ? control : /^[1-9]$/.test(key) && all("input", box(name))[key - 1]);
  if (repeat) return Boolean(picked);
  if (picked) choose(name, picked.value), finish(control);
  else if (key === "Enter" && type === "text") finish(control);
  else if (type === "radio" && (key === "Backspace" || key === "Delete")) choose(name, "");
  else if (key === "Escape") control.blur();
  else return false;
  return true;
}

// Before the keys of the screen, where a digit leads to another question.
addEventListener("keydown", (event) => {
  if (!event.target.matches?.("#questions :is(input, textarea)") || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!press(event.target, event)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

on("input", "#questions :is(input, textarea)", ({ type, name, value }) => (type === "radio" ? choose : set)(name, value));
on("focusout", "#questions [data-question]", (left, { relatedTarget }) => left.contains(relatedTarget) || (resume = null));
on("click", "#questions [data-ask]", (button) => focusOn(button.closest("[data-question]").dataset.question));
// A second click or key takes a choice back. A click leaves the keys to the screen.
on("click", "#questions .choice", (label, event) => {
  const { name, value } = one("input", label);
  if (event.target.matches("input")) return;
  event.preventDefault();
  choose(name, desk.state.answers[name] === value ? "" : value);
  if (resume && box(name).contains(document.activeElement)) finish(document.activeElement);
});
on("mousedown", "#questions .choice", (_, event) => event.preventDefault());
