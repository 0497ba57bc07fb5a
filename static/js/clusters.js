import { current, items, moveTo } from "./cursor.js";
import { on, one, toast } from "./dom.js";
import { askForMark } from "./mark.js";
import { send } from "./outbox.js";
import { advance } from "./screen.js";

const members = () => items(one("#members"));
const nearest = () => items(one("#nearest"));
const id = (row) => Number(row.dataset.item);
const level = (row) => Number(row.dataset.level);
const box = (row) => one("input", row);
const ticked = (rows) => rows.filter((row) => box(row).checked);
const here = (rows) => rows.find((row) => row === current());
// The most used name is last, so this follows the part of the cluster that stays.
const address = (leaving = []) => `/clusters/?name=${id(members().findLast((row) => !leaving.includes(row)) ?? leaving[0])}`;

function decide(action, fields = {}, { leaving, finishes = false } = {}) {
  const [stay, seen] = [address(), members().map(id)];
  const next = finishes ? "/clusters/" : address(leaving);
  advance(
    async (dropKeys) => {
      const reply = await send(action, { seen, ...fields });
      if (reply.saved) return next;
      // Keys typed ahead counted on this decision.
      dropKeys();
      return !reply.declined && stay;
    },
    { sameItem: !finishes },
  );
}

function open(selector) {
  one(selector).showModal();
  one(`${selector} input`)?.select();
}

// One step of the cut ticks the next level of the tree, whichever way it goes.
function cut(rows, pick, verb) {
  const left = rows.filter((row) => !box(row).checked);
  if (!left.length) return toast("The tree has no further cut this way.");
  const next = pick(...left.map(level));
  const reached = left.filter((row) => level(row) === next);
  reached.forEach((row) => (box(row).checked = true));
  moveTo(reached.at(-1));
  toast(`Cut at ${next.toFixed(2)}: ${ticked(rows).length} ticked. Press ${verb}.`);
}

const actions = {
  accept: () => decide("accept", {}, { finishes: true }),
  defer: () => decide("defer", {}, { finishes: true }),
  eject() {
    const row = here(members());
    if (row) decide("eject", { name: id(row) }, { leaving: [row] });
    else toast("Move to a member first, with h.");
  },
  split() {
    const leaving = ticked(members());
    if (leaving.length) decide("split", { names: leaving.map(id) }, { leaving });
    else toast("Tick the names to split off first, with Space.");
  },
  merge() {
    const rows = ticked(nearest()).length ? ticked(nearest()) : [here(nearest())].filter(Boolean);
    if (rows.length) decide("merge", { versions: rows.map((row) => row.dataset.version) });
    else open("#merge");
  },
  different() {
    const row = here(nearest());
    if (row) decide("different", { version: row.dataset.version });
    else toast("Move to one of the nearest clusters first, with l.");
  },
  mark: () => (here(members()) ? askForMark(id(current()), address([current()])) : toast("Move to a member first, with h.")),
  rename: () => open("#rename"),
  type: () => open("#type"),
  members: () => moveTo(members()[0]),
  nearest: () => moveTo(nearest()[0]),
  tighten: () => cut(members().slice(0, -1), Math.min, "s to split them off"),
  loosen: () => cut(nearest().filter(level), Math.max, "m to merge them"),
};

on("click", "#cluster [data-do]", (button) => actions[button.dataset.do]());
on("submit", "#rename", (_, event) => decide("rename", { was: one("#cluster").dataset.name, name: event.target.elements.name.value }));
on("submit", "#type", (_, event) => decide("type", { was: one("#cluster").dataset.type, code: event.submitter.value }));
on("submit", "#merge", (_, event) => event.submitter && decide("merge", { versions: [event.submitter.value] }));

let loading;

on("cursor", "#cluster [data-item]", async (row) => {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  try {
    const response = await fetch(`/names/${id(row)}/sentences/`, { signal, headers: { "HX-Request": "true" } });
    one("#sentences").innerHTML = response.ok ? await response.text() : "";
  } catch {
    if (!signal.aborted) one("#sentences")?.replaceChildren("The sentences could not be loaded.");
  }
});
