// An answer moves on at once; the outbox saves behind it.
import { items, moveTo } from "./cursor.js";
import { all, on, one } from "./dom.js";
import { drained, send } from "./outbox.js";
import { advance } from "./screen.js";

const unanswered = () => items().filter((card) => !one("[aria-pressed=true]", card));

on("click", "#dyads [data-answer]", async (button) => {
  const card = button.closest("[data-item]");
  const [a, b] = card.dataset.item.split("-").map(Number);
  all("[data-answer]", card).forEach((each) => (each.ariaPressed = String(each === button)));
  // An audit's queue is this screen with other pairs.
  const { audit, list } = one("#dyads").dataset;
  const saving = send(audit ? "audit" : "answer", { a, b, answer: button.dataset.answer, audit_id: audit }).then((reply) => {
    if (!reply.saved) button.ariaPressed = "false";
  });
  const later = unanswered().find((other) => card.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
  moveTo(later ?? unanswered()[0]);
  if (unanswered().length) return;
  advance(async () => {
    await Promise.all([saving, drained()]);
    moveTo(unanswered()[0]);
    return !unanswered().length && (audit ? location.pathname : `/dyads/?list=${list}`);
  });
});
