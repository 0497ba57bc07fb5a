import { on, one } from "./dom.js";
import { send } from "./outbox.js";
import { refreshAfter } from "./screen.js";

on("click", "#family [data-open]", (button) => one(`#${button.dataset.open}`).showModal());

// Enter would otherwise press the form's first button, and so save a choice that nobody made.
on("keydown", "#family [name=year]", (year, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.stopImmediatePropagation();
  year.form.elements.q.focus();
});

on("submit", "#family dialog", (dialog, { submitter, target }) => {
  if (!submitter) return;
  const pair = [one("#family").dataset.version, submitter.value];
  const [version, parent_version] = dialog.id === "parent" ? pair : pair.reverse();
  const year = target.elements.year.value.trim() || null;
  refreshAfter(() => send("parent", { version, parent_version, year }));
});
