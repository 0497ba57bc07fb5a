// The zones of one article beside the names that they give. Changes are kept in the browser until they are saved.
import { current, items, moveTo } from "./cursor.js";
import { counted, element, on, one, toast } from "./dom.js";
import { send } from "./outbox.js";
import { advance } from "./screen.js";

const AROUND = 2;
const LIKELY_SHOWN = 5;
const MOST_WORDS = 6;
const NO_PERSON = /\d|[;:@()]|\b(and|of|for|the|universit\p{L}+|hospital|cent(er|re)|institut\p{L}*|clinic|college|department|group|committee|study|trial|medical|research|MD|PhD|RN)\b/iu;
let data, zones, chosen, opened, likely, checked;

const roll = () => one("#roll");
const lines = () => roll().value.split("\n").map((line) => line.trim()).filter(Boolean);
const nameIn = (line) => line.split(/[|\t]/)[0].trim();
const wordsOf = (text) => [...text.matchAll(/[\p{L}\p{M}]+/gu)];
const draftKey = () => `investigators:${document.body.dataset.user}:${data.article}`;
const indexOf = (item) => Number(item?.dataset.item ?? -1);

const keyOf = (text) => wordsOf(text.toLowerCase()).join(" ");
const givenFirst = (name) => name.split(",").reverse().join(" ");

// The numbers of the lines that are no person's name, or that may abbreviate another line, as P Ash does Peter Ash.
function oddLines() {
  const names = roll().value.split("\n").map(nameIn);
  const parts = names.map((name) => keyOf(givenFirst(name)).split(" "));
  const short = (words) => `${words[0][0]} ${words.at(-1)}`;
  const spelt = new Set(parts.filter(([first]) => first.length > 1).map(short));
  return [...names.keys()].filter((number) => {
    const [name, words] = [names[number], parts[number]];
    const repeats = words[0].length === 1 && spelt.has(short(words));
    return name && (repeats || words.length < 2 || words.length > MOST_WORDS || NO_PERSON.test(name) || name.split(",").length > 2);
  });
}

// Marks the listed names, so that whoever was missed stands out.
function marked(text, keys) {
  const [words, parts] = [wordsOf(text), []];
  const lower = words.map(([word]) => word.toLowerCase());
  let end = 0;
  for (let first = 0; first < words.length; first++) {
    let size = Math.min(MOST_WORDS, words.length - first);
    while (size && !keys.has(lower.slice(first, first + size).join(" "))) size--;
    if (!size) continue;
    const [start, last] = [words[first].index, words[(first += size - 1)]];
    parts.push(text.slice(end, start), element("mark", {}, text.slice(start, (end = last.index + last[0].length))));
  }
  return [...parts, text.slice(end)];
}

const spellings = (line) => [nameIn(line), givenFirst(nameIn(line))].map(keyOf);

function row(index, keys) {
  const { text, kind, heading, probability, names } = zones[index];
  const tick = element("input", { type: "checkbox", checked: chosen.has(index), ariaLabel: "It lists investigators" });
  const found = kind === "members" ? "tagged" : probability !== null && `found, ${Math.round(100 * probability)}%`;
  const body = element("div", { className: kind.endsWith("title") ? "title" : "" });
  for (const part of chosen.has(index) ? marked(text, keys) : [text]) body.append(part);
  const where = heading !== text && heading !== zones[index - 1]?.heading && heading;
  const about = [where, names.length && counted(names.length, "name")].filter(Boolean).join(" · ");
  const made = element("div", { className: "zone" }, tick, body, element("span", { className: "muted small" }, about));
  if (found) made.lastChild.append(" ", element("span", { className: "tag good" }, found));
  made.dataset.item = index;
  return made;
}

function shownZones() {
  const wanted = one("#zones-search")?.value.trim().toLowerCase();
  if (wanted) return (index) => zones[index].text.toLowerCase().includes(wanted);
  if (one("[data-do=unfold]")?.ariaPressed === "true") return () => true;
  return (index) => opened.has(index);
}

function drawZones(at = indexOf(current()), focus = false) {
  const [isShown, list] = [shownZones(), document.createDocumentFragment()];
  const keys = new Set([...lines(), ...data.byline].flatMap(spellings));
  for (let index = 0; index < zones.length; index++) {
    const first = index;
    if (isShown(index)) list.append(row(index, keys));
    else {
      while (index + 1 < zones.length && !isShown(index + 1)) index++;
      const gap = element("button", { className: "quiet gap" }, `Show ${counted(index - first + 1, "more zone")}`);
      Object.assign(gap.dataset, { do: "open", first, last: index });
      list.append(gap);
    }
  }
  one("#zones").replaceChildren(list);
  const none = zones.some(({ probability }) => probability !== null) ? "No zone is ticked" : "No list was found. Tick any zone that has one";
  one("#zones-tally").textContent = chosen.size ? `${counted(chosen.size, "zone")} ticked` : zones.length ? none : "";
  moveTo(items().find((item) => indexOf(item) >= at) ?? items().at(-1), { focus });
}

function openAround(index) {
  const before = opened.size;
  for (let near = Math.max(0, index - AROUND); near <= Math.min(index + AROUND, zones.length - 1); near++) opened.add(near);
  return opened.size > before;
}

function drawNames() {
  const [odd, check] = [oddLines().length, one("[data-do=check]")];
  one("#roll-tally").textContent = counted(lines().length, "name");
  check.replaceChildren(`Check ${counted(odd, "odd name")} `, element("kbd", {}, "c"));
  check.hidden = !odd;
  one("[data-do=reset]").hidden = localStorage.getItem(draftKey()) === null;
}

function keep() {
  localStorage.setItem(draftKey(), JSON.stringify({ version: data.version, chosen: [...chosen], text: roll().value }));
  drawNames();
}

// A zone takes away only the names that no other ticked zone gives, and leaves whatever was typed.
function toggle(index) {
  const listed = lines();
  if (chosen.delete(index)) {
    const others = new Set([...chosen].flatMap((each) => zones[each].names));
    const leaving = new Set(zones[index].names.filter((name) => !others.has(name)));
    roll().value = listed.filter((line) => !leaving.has(line)).join("\n");
  } else {
    chosen.add(index);
    roll().value = [...new Set([...listed, ...zones[index].names])].join("\n");
    roll().scrollTop = roll().scrollHeight;
    openAround(index);
  }
  keep();
  drawZones(index, true);
}

function selectLine(number) {
  const box = roll();
  const all = box.value.split("\n");
  const start = all.slice(0, number).reduce((sum, line) => sum + line.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + all[number].length);
  box.scrollTop = number * parseFloat(getComputedStyle(box).lineHeight) - box.clientHeight / 2;
}

function jump(by) {
  const at = indexOf(current());
  const stops = [...new Set([...likely, ...chosen])].sort((a, b) => by * (a - b));
  if (!stops.length) return toast("No zone is rich in names. Press o for the whole article.");
  drawZones(stops.find((index) => by * (index - at) > 0) ?? stops[0], true);
}

function save(names, ticked) {
  const key = draftKey();
  advance(async () => {
    const reply = await send("investigators", { article_id: data.article, version: data.version, names, zones: ticked });
    if (reply.saved) localStorage.removeItem(key);
    return reply.saved && `/investigators/?after=${data.article}`;
  });
}

const actions = {
  accept() {
    if (lines().length) save(lines(), [...chosen]);
    else toast("There is no name to accept. Tick a zone, type the names, or press x if the article lists none.", { error: true });
  },
  reject: () => save([], []),
  skip: () => advance(async () => `/investigators/?after=${data.article}`),
  edit: () => roll().focus(),
  check() {
    const odd = oddLines();
    selectLine((checked = odd.find((number) => number > checked) ?? odd[0]));
  },
  insert() {
    const name = getSelection().toString().replace(/\s+/g, " ").trim();
    if (!name) return toast("Select a name in the article first.");
    roll().value = [...new Set([...lines(), name])].join("\n");
    roll().scrollTop = roll().scrollHeight;
    keep();
    drawZones(undefined, true);
  },
  next: () => jump(1),
  previous: () => jump(-1),
  unfold(button) {
    button.ariaPressed = String(button.ariaPressed !== "true");
    drawZones(undefined, true);
  },
  open({ dataset }) {
    for (let index = Number(dataset.first); index <= Number(dataset.last); index++) opened.add(index);
    if (one("#zones-search")) one("#zones-search").value = "";
    drawZones(Number(dataset.first), true);
  },
  reset() {
    localStorage.removeItem(draftKey());
    begin();
  },
};

function begin() {
  if (!one("#investigators")) return;
  data = JSON.parse(one("#investigators-data").textContent);
  zones = data.passages.map(([text, kind, heading, probability, names]) => ({ text, kind, heading, probability, names }));
  const draft = JSON.parse(localStorage.getItem(draftKey()));
  // The places of the zones hold only for the same source, which the version starts with.
  chosen = new Set(draft && parseInt(draft.version) === parseInt(data.version) ? draft.chosen : data.chosen);
  roll().value = draft?.text ?? data.names.join("\n");
  roll().setSelectionRange(0, 0);
  if (draft && draft.version !== data.version) toast("These are your unsaved names, from before this article changed. Discard them to see it as it stands.", { error: true });
  const places = [...zones.keys()];
  const rich = places.filter((index) => zones[index].probability === null && zones[index].names.length > 2 && !["reference", "authors"].includes(zones[index].kind));
  rich.sort((a, b) => zones[b].names.length - zones[a].names.length);
  likely = [...places.filter((index) => zones[index].probability !== null), ...rich.slice(0, LIKELY_SHOWN)];
  [opened, checked] = [new Set(likely), -1];
  const anchors = chosen.size ? [...chosen] : likely.length ? likely : [0];
  anchors.forEach(openAround);
  drawNames();
  drawZones(anchors[0], true);
}

document.addEventListener("screen", begin);
on("click", "#investigators [data-do]", (button) => actions[button.dataset.do](button));
on("change", "#zones input", (tick) => toggle(indexOf(tick.closest("[data-item]"))));
// The cursor opens what lies ahead of it, so that j and k can walk through the whole article.
on("cursor", "#zones [data-item]", (item) => {
  const focused = document.activeElement === item;
  // Drawing again would drop the text that the mouse has just selected.
  if (focused && !getSelection().toString() && !one("#zones-search")?.value && openAround(indexOf(item))) drawZones(indexOf(item), true);
});
on("click", "#zones mark", (mark) => {
  const number = roll().value.split("\n").findIndex((line) => spellings(line).includes(keyOf(mark.textContent)));
  if (number >= 0 && getSelection().isCollapsed) selectLine(number);
});
on("input", "#zones-search", () => drawZones(0));
on("keydown", "#zones-search", (search, event) => {
  if (event.key !== "Enter" || !current()) return;
  search.value = "";
  openAround(indexOf(current()));
  drawZones(undefined, true);
});
on("input", "#roll", keep);
// The marks follow the names, but not between a press of the mouse and its release, which would lose the click.
on("keyup", "body", (_, event) => one("#zones") && event.key === "Escape" && drawZones());
on("keydown", "#roll", (_, event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat && actions.accept());
