// The next articles lie ready in templates, so an answer moves on at once and the outbox saves behind it.
import { current, items, moveTo } from "./cursor.js";
import { all, on, one } from "./dom.js";
import { drained, send } from "./outbox.js";
import { advance, refreshAfter } from "./screen.js";

// An address has room for only so many.
const SKIPS_KEPT = 100;
const isFocus = (row) => one(".flip", row).ariaPressed === "true";

function paint() {
  const inFocus = items().filter(isFocus).map((row) => row.dataset.item);
  for (const mark of all("#focus [data-terms]")) {
    const terms = mark.dataset.terms.split(" ");
    mark.classList.toggle("background", !terms.some((term) => inFocus.includes(term)));
    mark.classList.toggle("picked", terms.includes(current()?.dataset.item));
  }
}

function flip(row) {
  if (!row) return;
  one(".flip", row).ariaPressed = String(!isFocus(row));
  moveTo(row);
}

function countLeft(by) {
  const left = one("#focus-left");
  left.dataset.count = Number(left.dataset.count) + by;
  left.textContent = Number(left.dataset.count).toLocaleString("en-GB");
}

function showNext() {
  const next = one("#focus > template");
  const { skipped } = one("#focus").dataset;
  const rest = skipped ? `/focus/?skip=${skipped}` : "/focus/";
  if (!next) return advance(() => drained().then(() => rest));
  one("#focus > article").replaceWith(next.content);
  next.remove();
  history.replaceState(null, "", rest);
  scrollTo(0, 0);
  moveTo(items()[0]);
}

on("cursor", "#focus", paint);
on("click", "#focus .flip", (button) => flip(button.closest("[data-item]")));
on("click", "#focus [data-flip]", (button) => flip(items()[button.dataset.flip]));
on("click", "#focus [data-terms]", (mark) => moveTo(items().find((row) => mark.dataset.terms.split(" ").includes(row.dataset.item))));

on("click", "#focus [data-do=confirm]", () => {
  const { article, version, waits } = one("#focus > article").dataset;
  const answers = items().map((row) => ({ term: row.dataset.item, focus: isFocus(row) }));
  send("focus", { article_id: article, version, answers });
  if (waits !== undefined) countLeft(-1);
  showNext();
});

on("click", "#focus [data-do=skip]", () => {
  const { dataset } = one("#focus");
  const skipped = [...dataset.skipped.split("-").filter(Boolean), one("#focus > article").dataset.article];
  dataset.skipped = skipped.slice(-SKIPS_KEPT).join("-");
  showNext();
});

function matchMaker({ dataset: { item, was } }, names) {
  refreshAfter(() => send("maker", { maker: item, was, names: names.filter(Boolean) }));
}

on("click", "#makers [data-take]", (button) => matchMaker(button.closest("[data-item]"), [button.dataset.take]));
on("click", "#makers [data-do]", (button) => {
  const { item, names } = button.closest("[data-item]").dataset;
  const dialog = one("#maker");
  dialog.dataset.kept = button.dataset.do === "add" ? names : "";
  one("#maker-name").textContent = item;
  dialog.showModal();
  one("input", dialog).select();
});
on("submit", "#maker", (dialog, { submitter }) => {
  if (submitter) matchMaker(current(), [...dialog.dataset.kept.split(" "), submitter.dataset.anchor]);
});
