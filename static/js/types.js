import { moveOn, unanswered } from "./answering.js";
import { current } from "./cursor.js";
import { on, one } from "./dom.js";
import { drained, send } from "./outbox.js";
import { advance } from "./screen.js";

const unconfirmed = () => unanswered(".tag.good");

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
  if (!moveOn(rows[0], unconfirmed())) advance(() => drained().then(() => location.href));
}

on("click", "#types [data-type]", (button) => answer([current()], button.dataset.type));
on("click", "#types [data-confirm-page]", () => answer(unconfirmed()));
