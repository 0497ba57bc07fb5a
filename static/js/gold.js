// Marks show at once and are saved behind. The list that the cursor is in never changes under it.
import { current, items, moveTo } from "./cursor.js";
import { all, on, one, toast } from "./dom.js";
import { drained, post, send } from "./outbox.js";
import { advance, holdKey, refreshAfter } from "./screen.js";

const bench = () => one("#gold");
const cluster = () => Number(bench().dataset.cluster);
const id = (row) => Number(row.dataset.item);
const parameters = () => new URLSearchParams(new FormData(one("#gold-search")));
// Rises with each mark, so that an answer which left the server before it is not shown over it.
let marks = 0;

async function fetchText(url) {
  const response = await fetch(url, { headers: { "HX-Request": "true" } }).catch(() => null);
  return response?.ok ? response.text() : null;
}

async function start(fields) {
  const reply = await send("gold_start", fields);
  return reply.saved && reply.url;
}

on("click", "#gold-start [data-do=draw]", () => advance(() => start({ type: one("#seed-type").value })));
on("click", "#gold-start [data-do=pick]", () => one("#gold-pick").showModal());
on("submit", "#gold-pick", (_, { submitter }) => submitter && advance(async () => submitter.dataset.opens ?? start({ seed: Number(submitter.value) })));

async function refreshSides({ even = null } = {}) {
  const before = marks;
  await drained();
  const html = before === marks && bench() && (await fetchText(location.pathname));
  if (!html || before !== marks) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const selector of ["#gold-similar", "#gold-marked", "#gold-state", "#gold-record"]) {
    const [shown, next] = [one(selector), one(selector, fresh)];
    if (shown && next && (selector === even || !shown.contains(current()))) shown.replaceWith(next);
  }
}

async function mark(rows, role) {
  const fields = { cluster: cluster(), names: rows.map(id), was: rows.map((row) => row.dataset.role), role };
  const names = new Set(fields.names);
  for (const row of items(bench()).filter((each) => names.has(id(each)))) {
    row.dataset.role = one(".role", row).textContent = role;
  }
  marks++;
  const reply = await send("gold_mark", fields);
  if (reply.saved) refreshSides();
  else advance(() => drained().then(() => location.href));
}

on("click", "#gold [data-mark]", (button) => {
  const row = current();
  // Or the next Space would press this button again.
  button.blur();
  if (!row) return toast("Search with /, then move to a name.");
  const role = row.dataset.role === button.dataset.mark ? "" : button.dataset.mark;
  if (role === "member" && "taken" in row.dataset) return toast("This is a member of another gold cluster. Take it out of that first.");
  mark([row], role);
  if (role) moveTo(row.nextElementSibling);
});
on("click", "#gold .role", (cell) => {
  moveTo(cell.parentElement);
  one("#gold [data-mark=member]").click();
});

on("click", "#gold [data-all]", (button, event) => {
  const list = (event.detail ? button : current())?.closest("[data-pane]");
  const { all: role } = button.dataset;
  button.blur();
  if (!list) return toast("Move into a list first, with h or m.");
  const rows = items(list).filter((row) => !row.dataset.role && !(role === "member" && "taken" in row.dataset));
  if (rows.length) mark(rows, role);
  else toast("No name in this list is left to mark.");
});

let searches = 0;
let typing, settling;

function recordSearch() {
  clearTimeout(settling);
  if (bench() && parameters().get("q").trim()) post(`${location.pathname}searched/?${parameters()}`, {}).catch(() => {});
}

async function search() {
  clearTimeout(typing);
  const [turn, query] = [++searches, parameters()];
  await drained();
  const html = await fetchText(`${location.pathname}search/?${query}`);
  if (turn !== searches) return;
  if (html === null) return toast("The search got no answer. Check your connection and sign-in.", { error: true });
  one("#gold-results").innerHTML = html;
  history.replaceState(null, "", `?${query}`);
}

// Keys typed meanwhile wait, and then act on the first name of the list.
function enter(selector, load) {
  const arrive = async () => {
    await load();
    moveTo(items(one(selector))[0]);
  };
  advance(arrive, { sameItem: true });
}

on("input", "#gold-search", () => {
  clearTimeout(typing);
  clearTimeout(settling);
  typing = setTimeout(search, 80);
  settling = setTimeout(recordSearch, 1500);
});
on("submit", "#gold-search", (_, event) => {
  event.preventDefault();
  document.activeElement.blur();
  current()?.classList.remove("current");
  recordSearch();
  enter("#gold-results", search);
});

function leave(action, fields = {}) {
  const type = bench().dataset.drawnType;
  advance(async () => ((await send(action, { cluster: cluster(), ...fields })).saved ? `/gold/?type=${encodeURIComponent(type)}` : location.href));
}

const actions = {
  results: () => moveTo(items(one("#gold-results"))[0]),
  similar: () => enter("#gold-similar", () => refreshSides({ even: "#gold-similar" })),
  marked: () => enter("#gold-marked", () => refreshSides({ even: "#gold-marked" })),
  describe() {
    one("#gold-describe").showModal();
    one("#gold-describe input").select();
  },
  discard: () => leave("gold_discard"),
  finish: () => leave("gold_finish", { seen: all("#gold [data-role=member]").map(id), names_version: bench().dataset.namesVersion }),
};

on("click", "#gold [data-do]", (button) => actions[button.dataset.do]());
on("submit", "#gold-describe", (_, event) => {
  const { label, type } = bench().dataset;
  refreshAfter(() => send("gold_describe", { cluster: cluster(), was: [label, type], ...Object.fromEntries(new FormData(event.target)) }));
});
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !bench() || one("dialog[open]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!event.repeat && !holdKey("Enter", actions.finish)) actions.finish();
}, true);

on("cursor", "#gold [data-item]", async (row) => {
  const html = await fetchText(`/gold/sentences/?name=${id(row)}`);
  if (row === current()) one("#gold-sentences").innerHTML = html ?? "The sentences could not be loaded.";
});

// Marks that an earlier page left unsent arrive after this one was drawn.
document.addEventListener("saved", () => bench() && !marks && refreshSides());

on("click", "[data-threshold]", (button) => (document.getElementById(button.dataset.field).value = button.dataset.threshold));
