import { current, items } from "./cursor.js";
import { all, on, one, toast } from "./dom.js";
import { send } from "./outbox.js";
import { refreshAfter } from "./screen.js";

function chosen() {
  const ticked = items().filter((row) => one(":checked", row));
  return ticked.length ? ticked : [current()].filter(Boolean);
}

function save(target_id, rows) {
  const was = Object.fromEntries(rows.map(({ dataset }) => [dataset.item, dataset.was]));
  return send("assign", { name_id: one("#meanings").dataset.name, target_id, was });
}

const assign = (target_id) => refreshAfter(() => save(target_id, chosen()));

// One decision for each organisation that is suggested.
function takeSuggestions() {
  const targets = new Set(chosen().map((row) => row.dataset.suggested).filter(Boolean));
  if (!targets.size) return toast("No suggestion there is sure enough to take. Choose one with m.");
  refreshAfter(async () => {
    const replies = await Promise.all([...targets].map((id) => save(id, chosen().filter((row) => row.dataset.suggested === id))));
    return { saved: replies.some((reply) => reply.saved) };
  });
}

on("click", "#meanings [data-do]", ({ dataset }) => {
  const boxes = all("#meanings .tick input");
  const everything = boxes.every((box) => box.checked);
  if (dataset.do === "all") boxes.forEach((box) => (box.checked = !everything));
  else if (!chosen().length) toast("Tick some articles first, with Space.");
  else if (dataset.do === "suggested") takeSuggestions();
  else if (dataset.do === "default") assign(one("#meanings").dataset.name);
  else one("#meaning").showModal();
});
on("submit", "#meaning", (_, event) => event.submitter && assign(event.submitter.dataset.anchor));
