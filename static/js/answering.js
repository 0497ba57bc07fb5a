// Queues that list many items: an answer moves on at once, and the outbox saves behind it.
import { items, moveTo } from "./cursor.js";
import { all, one } from "./dom.js";

export const unanswered = (answer = "[aria-pressed=true]") => items().filter((item) => !one(answer, item));

export const press = (item, button) => all("button", item).forEach((each) => (each.ariaPressed = String(each === button)));

// Goes to the next of `open` after `item`, or else back to the first. Returns whether any is left.
export function moveOn(item, open = unanswered()) {
  moveTo(open.find((other) => item.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) ?? open[0]);
  return open.length > 0;
}
