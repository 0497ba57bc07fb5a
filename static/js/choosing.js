// Results that arrive late must not take the focus from the choice that someone has moved to.
import { all, on, one } from "./dom.js";

let focused;

on("htmx:beforeSwap", "dialog .options", (list) => (focused = one(":focus", list)?.textContent));
on("htmx:afterSwap", "dialog .options", (list) => {
  if (!focused) return;
  const same = all("button", list).find((button) => button.textContent === focused);
  (same ?? one("input[type=search]", list.closest("dialog"))).focus();
});
