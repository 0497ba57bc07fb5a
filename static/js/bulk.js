import { on } from "./dom.js";
import { send } from "./outbox.js";
import { refreshAfter } from "./screen.js";

on("click", "[data-bulk]", ({ dataset: { bulk, percent, version } }) => refreshAfter(() => send(bulk, { percent, version })));
