// A key clicks the control that names it in data-key, so keyboard and mouse share one path.
import { current, step } from "./cursor.js";
import { all, on, one } from "./dom.js";
import { holdKey } from "./screen.js";

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";
let going = false;

function go(letter) {
  all("[data-go]").find((link) => link.dataset.go === letter)?.click();
}

function control(key, root) {
  const named = (within) => all("[data-key]", within).filter((each) => each.dataset.key === key);
  const own = root === document && current() ? named(current()) : [];
  return own[0] ?? named(root).find((each) => !each.closest("[data-item], dialog:not([open])"));
}

function pressInDialog(dialog, key) {
  const focused = document.activeElement;
  const options = all("input[type=search], .options button", dialog);
  if (key.startsWith("Arrow") && options.includes(focused)) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[key];
    options[options.indexOf(focused) + by]?.focus();
    return Boolean(by);
  }
  if (key === "Enter" && focused.matches("input[type=search]")) {
    // The results may still be on their way, so Enter shows the choice and does not make it.
    options[options.indexOf(focused) + 1]?.focus();
    return true;
  }
  if (key === "Enter" && focused.matches("select")) {
    focused.form.requestSubmit();
    return true;
  }
  const target = !focused.matches(TYPING) && control(key, dialog);
  if (target) target.click();
  return Boolean(target);
}

// Returns whether the key meant something.
function press(key) {
  const dialog = all("dialog[open]").at(-1);
  if (dialog) return pressInDialog(dialog, key);
  if (going) {
    going = false;
    go(key);
  } else if (key === "g") going = true;
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "/") (one("[data-search]") ?? one("#site-search")).select();
  else if (key === "?") one("#help").showModal();
  else if (key === "u") document.dispatchEvent(new Event("undo"));
  else {
    const tick = key === " " && current() && one("input[type=checkbox]", current());
    const target = tick || control(key, document) || control(key.toLowerCase(), document);
    const shiftKey = key.length === 1 && key !== key.toLowerCase();
    target?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, shiftKey }));
    return Boolean(target);
  }
  return true;
}

// A key that waited for a save: the browser's own handling of it is gone, so typing is redone here.
function replay(key) {
  const focused = document.activeElement;
  if (key === "Escape") one("dialog[open]")?.close();
  else if (focused.matches(TYPING) && key.length === 1) document.execCommand("insertText", false, key);
  else if (focused.matches(TYPING) && key === "Backspace") document.execCommand("delete");
  else if (!press(key) && key === "Enter") focused.form?.requestSubmit();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.altKey || event.metaKey || (event.ctrlKey && event.key !== "Enter") || event.isComposing) return;
  // Caps Lock must not turn an answer into its Shift form.
  const capsLock = event.key?.length === 1 && !event.shiftKey && event.getModifierState("CapsLock");
  const key = capsLock ? event.key.toLowerCase() : event.key;
  if (!key || (key.length > 1 && !/^(Enter|Escape|Backspace|Arrow(Up|Down))$/.test(key))) return;
  if (!one("dialog[open]")) {
    if (target.matches(TYPING)) return key === "Escape" && target.blur();
    if ((key === "Enter" || key === " ") && target.matches("a, button, summary, input")) return;
    // A key that is held down may move, but never decides.
    if (event.repeat && !/^(j|k|Arrow.*)$/.test(key)) return event.preventDefault();
    if (!going && !"g?/".includes(key) && holdKey(key, replay)) return event.preventDefault();
  }
  if (press(key)) event.preventDefault();
});

on("click", "[data-close]", (button) => button.closest("dialog").close());
// After a mouse click, Enter and Space belong to the screen again and not to that button.
on("click", "[data-queue] button, [data-queue] input", (clicked, event) => {
  if (event.detail && !clicked.closest("dialog")) clicked.blur();
});
on("click", "[data-help]", () => one("#help").showModal());
