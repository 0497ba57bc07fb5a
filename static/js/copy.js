import { on, one, toast } from "./dom.js";

// The newer clipboard API is missing where a server is reached without TLS.
on("click", "[data-copy]", (button) => {
  getSelection().selectAllChildren(one(`#${button.dataset.copy}`));
  toast(document.execCommand("copy") ? "Copied." : "It is selected. Copy it with Ctrl+C.");
});
