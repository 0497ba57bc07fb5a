// Safari gives the keyboard no way into a box that scrolls and holds no control, so such a box becomes a tab stop.
import { all, one } from "./dom.js";

const BOXES = ".flush, .statement, .confusion, .crossing, .answered div, #gold-sentences";

function makeReachable() {
  for (const box of all(BOXES).filter((each) => !one("a, button, input, select", each))) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
  }
}

for (const type of ["load", "resize", "screen", "toggle", "htmx:afterSettle"]) {
  addEventListener(type, () => requestAnimationFrame(makeReachable), true);
}
