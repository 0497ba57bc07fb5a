// Swapping one screen for the next, without letting a key land on an item that its person has not seen.
import { current, items, moveTo } from "./cursor.js";
import { one, toast } from "./dom.js";
import { drained, pause, post, resume, showSignedOut, showState } from "./outbox.js";

let hold = null;

// While a save is under way, keys wait if the same item will come back. If it is finished, they have no item.
export function holdKey(key, replay) {
  if (!hold) return false;
  if (hold.sameItem || key === "u") hold.keys.push(() => holdKey(key, replay) || replay(key));
  else if (!/^(j|k|Arrow.*)$/.test(key)) toast("That item is already answered. The next one is on its way.");
  return true;
}

async function fetchPage(url) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(url, { headers: { "X-Main-Only": "1" } }).catch(() => null);
    const html = await response?.text().catch(() => null);
    if (html && new URL(response.url).pathname === "/sign-in/") showSignedOut();
    else if (html && response.status <= 500) {
      if (tries > 1) showState("saved", "Saved");
      return { html, url: response.url };
    } else showState("failed", "No connection: retrying");
    await pause(Math.min(300 * tries, 3000));
  }
}

async function show(url, sameItem) {
  const page = await fetchPage(url);
  if (new URL(page.url).pathname !== location.pathname) return location.assign(page.url);
  const place = { id: current()?.dataset.item, list: current()?.closest("[id]").id };
  place.index = place.list ? items(document.getElementById(place.list)).indexOf(current()) : 0;
  htmx.swap("#main", page.html, { swapStyle: "outerHTML", settleDelay: 0 }, { select: "#main" });
  history.replaceState(null, "", page.url);
  if (!sameItem) scrollTo(0, 0);
  announce(sameItem && place);
}

function announce(place) {
  document.dispatchEvent(new Event("screen"));
  if (place?.list) {
    const list = items(document.getElementById(place.list) ?? document);
    moveTo(list.find((item) => item.dataset.item === place.id) ?? list[place.index] ?? list.at(-1));
  }
  if (!current() && one("[data-queue]")) moveTo(items()[0]);
}

// Holds the screen until `next` resolves to the address to show, or to nothing to stay as it is.
export async function advance(next, { sameItem = false } = {}) {
  if (hold) return;
  const { keys } = (hold = { sameItem, keys: [] });
  one("#main").ariaBusy = "true";
  try {
    const url = await next(() => (keys.length = 0));
    if (url) await show(url, sameItem);
  } finally {
    one("#main").ariaBusy = null;
    hold = null;
  }
  keys.forEach((press) => press());
}

// For a page with no queue of its own: show it again once the decision is stored.
export function refreshAfter(sending) {
  return advance(async () => (await sending()).saved && location.href, { sameItem: true });
}

function renewClaimsWhileActive() {
  let lastActive = Date.now();
  for (const type of ["keydown", "pointerdown", "wheel"]) addEventListener(type, () => (lastActive = Date.now()));
  setInterval(() => {
    const queue = one("[data-queue]")?.dataset.queue;
    if (queue && Date.now() - lastActive < 5 * 60_000) post(`/claims/${queue}/`, {}).catch(() => {});
  }, 60_000);
}

export function start() {
  // The mouse waits as keys do.
  document.addEventListener("click", (event) => {
    // The second click of a double click would land on whatever the first one brought up.
    const doubled = event.detail > 1 && event.target.closest("[data-queue] button:not([data-repeats]), #toast button");
    if (doubled || (hold && event.target.closest("#main button"))) event.stopImmediatePropagation();
  }, true);
  // A poll that replaced a button between its press and its release would lose the click.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.matches("[hx-trigger^=every]:active")) detail.shouldSwap = false;
  });
  announce();
  renewClaimsWhileActive();
  if (resume() && one("[data-queue]")) advance(() => drained().then(() => location.href));
}
