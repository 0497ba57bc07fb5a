// An answer moves on at once; the outbox saves behind it.
import { current, items, moveTo } from "./cursor.js";
import { on, one } from "./dom.js";
import { drained, send } from "./outbox.js";
import { advance } from "./screen.js";

const unanswered = () => items().filter((row) => !one(".tag.good", row));

function answer(rows, chosen) {
  const before = rows.map((row) => [row.dataset.was, one(".tag", row).cloneNode(true)]);
  const answers = rows.map(({ dataset: { version, was } }) => ({ version, was, code: chosen || was }));
  rows.forEach((row, index) => {
    row.dataset.was = answers[index].code;
    const label = one(`#types [data-type="${CSS.escape(row.dataset.was)}"]`)?.dataset.label;
    Object.assign(one(".tag", row), { className: "tag good", textContent: label ?? row.dataset.was });
  });
  send("types", { answers }).then((reply) => {
    if (reply.saved) return;
    rows.forEach((row, index) => {
      row.dataset.was = before[index][0];
      one(".tag", row).replaceWith(before[index][1]);
    });
  });
  moveTo(unanswered().find((row) => rows[0].compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING) ?? unanswered()[0]);
  if (!unanswered().length) advance(() => drained().then(() => location.href));
}

on("click", "#types [data-type]", (button) => answer([current()], button.dataset.type));
on("click", "#types [data-confirm-page]", () => answer(unanswered()));
