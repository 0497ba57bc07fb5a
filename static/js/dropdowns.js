// A dropdown closes when its person clicks or tabs elsewhere, or presses Escape.
import { all, on, one } from "./dom.js";

for (const type of ["click", "focusin"]) {
  on(type, "body", (_, { target }) => all(".dropdown[open]").forEach((each) => (each.open = each.contains(target))));
}

on("keydown", ".dropdown[open]", (dropdown, { key }) => {
  if (key !== "Escape") return;
  dropdown.open = false;
  one("summary", dropdown).focus();
});
