import { moveOn, press, unanswered } from "./answering.js";
import { moveTo } from "./cursor.js";
import { on, one } from "./dom.js";
import { drained, send } from "./outbox.js";
import { advance } from "./screen.js";

on("click", "#dyads [data-answer]", async (button) => {
  const card = button.closest("[data-item]");
  const [a, b] = card.dataset.item.split("-").map(Number);
  press(card, button);
  // An audit's queue is this screen with other pairs.
  const { audit, list } = one("#dyads").dataset;
  const saving = send(audit ? "audit" : "answer", { a, b, answer: button.dataset.answer, audit_id: audit }).then((reply) => {
    if (!reply.saved) button.ariaPressed = "false";
  });
  if (moveOn(card)) return;
  advance(async () => {
    await Promise.all([saving, drained()]);
    moveTo(unanswered()[0]);
    return !unanswered().length && (audit ? location.pathname : `/dyads/?list=${list}`);
  });
});
