// The item that keys act on: one element with data-item on each page.
import { all, on, one } from "./dom.js";

export const current = () => one("[data-item].current");
export const items = (root) => all("[data-item]", root).filter((item) => !item.hidden && !item.closest("details:not([open])"));

export function moveTo(item, { focus = true } = {}) {
  if (!item) return;
  current()?.classList.remove("current");
  item.classList.add("current");
  if (focus) {
    item.tabIndex = -1;
    item.focus({ preventScroll: true });
    item.scrollIntoView({ block: "nearest" });
  }
  item.dispatchEvent(new Event("cursor", { bubbles: true }));
}

export function step(by) {
  // A pane keeps the cursor, so that one step too many does not put a bulk key on another list.
  const list = items(current()?.closest("[data-pane]") ?? document);
  moveTo(list[Math.max(0, list.indexOf(current()) + by)]);
}

on("click", "[data-item]", (item, event) => {
  if (item !== current()) moveTo(item, { focus: !event.target.closest("a, input, select") });
});
