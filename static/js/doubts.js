import { on, one } from "./dom.js";
import { send } from "./outbox.js";
import { advance } from "./screen.js";

// One at a time, because each answer changes which question is best next.
on("click", "#doubt [data-answer]", (button) => {
  const { action, a, b } = one("#doubt").dataset;
  advance(async () => !(await send(action, { a, b, answer: button.dataset.answer })).declined && "/doubts/");
});
