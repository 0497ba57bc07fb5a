export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Handlers sit on the document, so they outlive the screens that are swapped in.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

let toastTimer;

// An error stays until the next message, since it may be the only sign that something was not saved.
export function toast(message, { error = false, buttons = [] } = {}) {
  const box = one("#toast");
  const close = element("button", { className: "quiet", ariaLabel: "Dismiss", onclick: () => (box.hidden = true) }, "×");
  box.replaceChildren(message, " ", ...buttons, close);
  box.className = error ? "error" : "";
  box.hidden = false;
  clearTimeout(toastTimer);
  if (!error) toastTimer = setTimeout(() => (box.hidden = true), 4000 + 40 * message.length);
}
