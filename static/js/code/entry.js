// The fields in which one group is entered. Subjects and types stay after an add, until others are chosen.
import { all, element, on, one, toast } from "../dom.js";
import { detailLabel, details, offersOneOrMore, ONE_OR_MORE } from "./details.js";
import { listed } from "./marks.js";
import { codes, organisations, settledNames, subjects } from "./options.js";
import { isNew, STUDY } from "./relations.js";

export const emptyEntry = () => ({ who: [], how: [], organisations: [], type: [], details: [], kept: [], typed: {}, editing: null });

// `desk` gives the article, the draft's state, and `changed` and `add` to call.
let desk;
let menu = { options: [], at: -1 };
let lookup;

const entry = () => desk.state.entry;
const input = (part) => one(`#entry input[name=${part}]`);
const same = (a, b) => (a.text ?? a) === (b.text ?? b);
const isAboutStudy = () => entry().how.length > 0 && entry().how.every((id) => desk.article.code(id).about_study);
const inUse = (part) => desk.state.groups.flatMap((group) => group[part]);

const PARTS = {
  who: {
    label: (subject) => desk.article.nameOf(subject),
    offer: (typed) => subjects(desk.article, typed, [...new Set(inUse("who").filter(isNew))]),
  },
  how: {
    label: (id) => desk.article.code(id).label,
    offer(typed) {
      if (/^(or|one( or.*)?)$/i.test(typed.trim()) && offersOneOrMore(desk.article)) return [{ part: "details", value: ONE_OR_MORE, label: detailLabel(desk.article, ONE_OR_MORE), sure: true }];
      return codes(desk.article, "relationship", typed, (code) => code.about_study && entry().who.includes(STUDY) && !entry().kept.includes("who"));
    },
  },
  organisations: {
    label: ({ text }) => text || "Unnamed",
    offer: (typed) => organisations(desk.article, typed, [...new Set(inUse("organisations").map(({ text }) => text))].filter(Boolean)),
  },
  type: {
    label: (id) => desk.article.code(id).label,
    offer: (typed) => codes(desk.article, "organisation", typed),
  },
  details: {
    label: (detail) => detailLabel(desk.article, detail),
    offer: (typed) => details(desk.article, typed),
  },
};

export const missingPart = () => ["who", "how", "organisations"].find((part) => !entry()[part].length && !(part === "who" && isAboutStudy()));
export const isStarted = () => Object.keys(PARTS).some((part) => input(part).value.trim() || (entry()[part].length && !entry().kept.includes(part)));
export const focus = (part) => input(part).focus();

export function attach(to) {
  desk = to;
  menu = { options: [], at: -1 };
}

export function paintEntry() {
  for (const [part, { label }] of Object.entries(PARTS)) {
    const chips = entry()[part].flatMap((value, index) => {
      const chip = element("button", { type: "button", className: "chip", tabIndex: -1, title: "Remove" }, label(value));
      Object.assign(chip.dataset, { part, index });
      const names = value.span ? listed(desk.article.text, value.span).length : 1;
      if (names < 2) return chip;
      const split = element("button", { type: "button", className: "quiet split small", tabIndex: -1 }, `split into ${names} `, element("kbd", {}, ";"));
      split.dataset.index = index;
      return [chip, split];
    });
    const box = input(part).previousElementSibling;
    box.replaceChildren(...chips);
    box.classList.toggle("kept", entry().kept.includes(part));
    if (input(part).value !== (entry().typed[part] ?? "")) input(part).value = entry().typed[part] ?? "";
  }
  one("#entry").classList.toggle("editing", Boolean(entry().editing));
}

export function choose(part, ...values) {
  const { kept, typed } = entry();
  // "One or more of these types" is the one detail that is kept, and it goes with its types.
  if (part === "how" && kept.includes("how")) entry().details = entry().details.filter((each) => !each.withTypes);
  const staying = (kept.includes(part) && part !== "details") || part === "type" ? [] : entry()[part].filter((each) => !values.some((value) => same(each, value)));
  Object.assign(entry(), { [part]: [...staying, ...values], kept: kept.filter((each) => each !== part), typed: { ...typed, [part]: "" } });
  closeMenu();
  desk.changed();
}

// False if the option only begins an answer, which the person goes on typing.
function take(part, option) {
  entry().typed[part] = option.fill ?? "";
  if (!option.fill) return choose(option.part ?? part, option.value), true;
  closeMenu();
  desk.changed();
  focus(part);
  return false;
}

function split(index) {
  const { text } = desk.article;
  const { span } = entry().organisations[index] ?? {};
  if (!span) return;
  entry().organisations.splice(index, 1, ...listed(text, span).map((each) => ({ text: text.slice(...each).replace(/\s+/g, " "), span: each })));
  desk.changed();
}

export function openMenu(part, options = PARTS[part].offer(input(part).value)) {
  closeMenu();
  menu = { part, options, at: options[0]?.sure ? 0 : -1 };
  paintMenu();
  const typed = input(part).value.trim();
  if (part !== "organisations" || typed.length < 2) return;
  const { signal } = (lookup = new AbortController());
  // These come last, so that an answer which arrives late cannot change what Enter takes.
  const append = (found) => {
    menu.options.push(...found.filter(({ label }) => !menu.options.some((option) => option.label === label)));
    paintMenu();
  };
  setTimeout(() => signal.aborted || settledNames(typed, signal).then((found) => signal.aborted || append(found), () => {}), 120);
}

function closeMenu() {
  lookup?.abort();
  menu = { options: [], at: -1 };
  if (one("#menu")) paintMenu();
}

function paintMenu() {
  const rows = menu.options.map(({ label, hint, more }, index) => {
    const parts = [element("span", {}, label), element("span", { className: "muted small" }, hint ?? "")];
    if (more && index === menu.at) parts.push(element("span", { className: "muted small more" }, more));
    return element("li", { id: `option-${index}`, role: "option", ariaSelected: String(index === menu.at) }, ...parts);
  });
  one("#menu").replaceChildren(...rows);
  one("#menu").hidden = !rows.length;
  for (const field of all("#entry input")) {
    field.ariaExpanded = String(field.name === menu.part && rows.length > 0);
    field.removeAttribute("aria-activedescendant");
  }
  if (!rows.length) return;
  input(menu.part).parentElement.append(one("#menu"));
  if (menu.at < 0) return;
  input(menu.part).setAttribute("aria-activedescendant", `option-${menu.at}`);
  rows[menu.at].scrollIntoView({ block: "nearest" });
}

// Turns what is typed or highlighted into a choice. False if the person must first say which they mean.
function complete(part) {
  const typed = input(part).value.trim();
  if (typed && menu.part !== part) openMenu(part);
  if (menu.part === part && menu.at >= 0) return take(part, menu.options[menu.at]);
  if (typed) {
    focus(part);
    const several = menu.options.length > 1 ? `“${typed}” fits more than one author. Choose with ↓.` : `No author fits “${typed}”. Press ↓ to add one.`;
    toast(part === "who" ? several : `No ${part === "details" ? "single answer" : "type"} in the codebook fits “${typed}”.`);
    return false;
  }
  return true;
}

export const completeAll = () => Object.keys(PARTS).every(complete);

function press(field, event) {
  const { name: part } = field;
  const { key } = event;
  if (key === "ArrowDown" || key === "ArrowUp") {
    if (menu.part !== part) openMenu(part);
    const count = menu.options.length;
    menu.at = key === "ArrowDown" ? (menu.at + 1) % count : (Math.max(menu.at, 0) + count - 1) % count;
    paintMenu();
  } else if (key === "Enter") {
    if (event.repeat || !complete(part)) return true;
    const next = { who: "how", how: "organisations" }[part];
    if (next) focus(next);
    else desk.add();
  } else if (key === "Tab") return !event.shiftKey && !complete(part);
  else if (key === ";" && part === "organisations" && !field.value && menu.at < 0) split(entry().organisations.length - 1);
  // Names of people and of organisations hold commas.
  else if (key === ";" || (key === "," && (part === "how" || (part === "who" && menu.at >= 0)))) complete(part);
  else if (key === "Backspace" && !field.value) {
    if (!event.repeat) entry()[part].pop();
    desk.changed();
  } else return false;
  return true;
}

on("keydown", "#entry input", (field, event) => {
  if (!event.isComposing && !event.ctrlKey && !event.metaKey && press(field, event)) event.preventDefault();
});
on("input", "#entry input", (field) => {
  entry().typed[field.name] = field.value;
  desk.draft.save();
  if (field.value.trim()) openMenu(field.name);
  else closeMenu();
});
on("focusout", "#entry input", closeMenu);
// The field keeps the focus while its chips and its menu are clicked.
on("mousedown", "#entry .tokens", (_, event) => event.target.matches("input") || event.preventDefault());
on("click", "#entry .tokens", (box, event) => {
  const { name: part } = one("input", box);
  const [chip, splitter, option] = [".chip", ".split", "[role=option]"].map((selector) => event.target.closest(selector));
  if (option) {
    if (!take(part, menu.options[Number(option.id.slice("option-".length))])) return;
    return focus(event.shiftKey ? part : (missingPart() ?? "organisations"));
  }
  focus(part);
  if (splitter) split(Number(splitter.dataset.index));
  else if (chip) {
    entry()[part].splice(Number(chip.dataset.index), 1);
    entry().kept = entry().kept.filter((each) => each !== part);
    desk.changed();
  } else openMenu(part);
});
