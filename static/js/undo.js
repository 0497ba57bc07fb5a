import { element, on, one, toast } from "./dom.js";
import { send } from "./outbox.js";
import { advance, refreshAfter } from "./screen.js";

// In a queue, go back to the item that the decision was made on, if it is one of this queue's.
function revise(action, decision_id) {
  if (!one("[data-queue]")) return refreshAfter(() => send(action, { decision_id }));
  advance(async () => {
    const reply = await send(action, { decision_id });
    if (!reply.saved) return null;
    const url = new URL(reply.url, location.href);
    const list = new URLSearchParams(location.search).get("list");
    if (list) url.searchParams.set("list", list);
    return url.pathname === location.pathname ? url.href : location.href;
  });
}

document.addEventListener("undo", () => revise("undo"));
on("click", "[data-undo]", (button) => revise("undo", Number(button.dataset.undo)));
on("click", "[data-redo]", (button) => revise("redo", Number(button.dataset.redo)));

document.addEventListener("saved", ({ detail: reply }) => {
  // A coding is corrected, not undone.
  if (!reply.id) return toast(reply.message);
  const button = element("button", {}, reply.undoes ? "Redo" : "Undo");
  button.dataset[reply.undoes ? "redo" : "undo"] = reply.undoes ?? reply.id;
  toast(reply.message, { buttons: [button] });
});
