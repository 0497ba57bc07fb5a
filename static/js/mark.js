// The dialog that marks a name as placeholder, ambiguous or joint.
import { all, element, on, one, toast } from "./dom.js";
import { send } from "./outbox.js";
import { advance } from "./screen.js";

let addressAfter;

export function askForMark(name, address = location.href) {
  addressAfter = address;
  advance(
    async () => {
      const response = await fetch(`/names/${name}/mark/`, { headers: { "HX-Request": "true" } }).catch(() => null);
      if (!response?.ok) return toast("The server could not be reached, or you are signed out.", { error: true });
      htmx.swap("#question", await response.text(), { swapStyle: "innerHTML", settleDelay: 0 });
      one("#question").showModal();
    },
    { sameItem: true },
  );
}

on("click", "[data-mark-name]", (button) => askForMark(button.dataset.markName));

on("submit", "#mark", (form, event) => {
  const { mark, keepsCluster, anchor, name } = event.submitter.dataset;
  if (anchor) {
    event.preventDefault();
    const box = element("input", { type: "checkbox", name: "credits", value: anchor, checked: true });
    if (!one(`#credited [value="${anchor}"]`)) one("#credited").append(element("label", {}, box, ` ${name}`));
    return form.elements.q.select();
  }
  const name_id = Number(form.dataset.name);
  const ticked = all("#credited :checked").map((box) => Number(box.value));
  const credits = mark === "joint" ? ticked : keepsCluster === undefined ? [] : [name_id];
  const fields = { name_id, was: form.dataset.was, mark, credits };
  advance(async () => !(await send("mark", fields)).declined && addressAfter, { sameItem: true });
});
