import { current, items } from "./cursor.js";
import { all, on, one, toast } from "./dom.js";
import { send } from "./outbox.js";
import { refreshAfter } from "./screen.js";

function chosen() {
  const ticked = items().filter((row) => one(":checked", row));
  return ticked.length ? ticked : [current()].filter(Boolean);
}

function assign(target_id) {
  const was = Object.fromEntries(chosen().map(({ dataset }) => [dataset.item, dataset.was]));
  refreshAfter(() => send("assign", { name_id: one("#meanings").dataset.name, target_id, was }));
}

on("click", "#meanings [data-do]", ({ dataset }) => {
  const boxes = all("#meanings .tick input");
  const everything = boxes.every((box) => box.checked);
  if (dataset.do === "all") boxes.forEach((box) => (box.checked = !everything));
  else if (!chosen().length) toast("Tick some articles first, with Space.");
  else if (dataset.do === "default") assign(one("#meanings").dataset.name);
  else one("#meaning").showModal();
});
on("submit", "#meaning", (_, event) => event.submitter && assign(event.submitter.dataset.anchor));
