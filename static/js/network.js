// Pointing at a node of a drawing picks out its lines and its neighbours.
import { all, on } from "./dom.js";

function pickOut(drawing, key) {
  const near = new Set();
  for (const line of all("[data-ends]", drawing)) {
    const ends = line.dataset.ends.split(" ");
    if (line.classList.toggle("picked", ends.includes(key))) ends.forEach((end) => near.add(end));
  }
  all("[data-node]", drawing).forEach((node) => node.classList.toggle("picked", near.has(node.dataset.node)));
}

for (const type of ["pointerover", "focusin"]) {
  // The choice stays while the pointer crosses the gap, so that it can reach one of the lines.
  on(type, ".drawing [data-node]", (node) => pickOut(node.closest(".drawing"), node.dataset.node));
}
on("pointerout", ".drawing", (drawing, event) => drawing.contains(event.relatedTarget) || pickOut(drawing, null));
