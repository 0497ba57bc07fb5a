import { moveOn, press, unanswered } from "./answering.js";
import { items } from "./cursor.js";
import { all, on, one } from "./dom.js";
import { drained, send } from "./outbox.js";
import { advance } from "./screen.js";

let searching;

function leave(card) {
  if (moveOn(card)) return;
  advance(async () => {
    await drained();
    const { list, skip } = one("#registry").dataset;
    // Whatever stays on the list is passed over.
    const passed = list === "decided" ? items() : all("#registry [data-skip-cluster][aria-pressed=true]");
    return `/registry/?list=${list}&skip=${Number(skip) + passed.length}`;
  });
}

function link(card, button, registry_id) {
  const { version, was } = card.dataset;
  // A second answer on this card corrects the first.
  card.dataset.was = registry_id ? `confirmed:${registry_id}` : "absent:";
  press(card, button);
  send("link", { version, was, registry_id }).then((reply) => {
    if (reply.saved) return;
    card.dataset.was = was;
    button.ariaPressed = "false";
  });
  leave(card);
}

on("click", "#registry [data-record]", (button) => link(button.closest("[data-item]"), button, button.dataset.record));
on("click", "#registry [data-skip-cluster]", (button) => {
  const card = button.closest("[data-item]");
  if (unanswered().includes(card)) press(card, button);
  leave(card);
});
on("click", "#registry [data-search-registry]", (button) => {
  searching = button;
  const input = one("#registry-search input");
  one("#registry-search .options").replaceChildren();
  one("#registry-search").showModal();
  input.value = button.closest("[data-item]").dataset.name;
  input.select();
  input.dispatchEvent(new Event("input"));
});
on("submit", "#registry-search", (_, { submitter }) => {
  if (!submitter) return;
  // First, or closing would take the focus back from the next card.
  one("#registry-search").close();
  link(searching.closest("[data-item]"), searching, submitter.value);
});
