// Decisions are written to the browser's storage, then sent in order until the server has answered each.
// Every one carries a key, so sending it twice, from a retry or another tab, is harmless.
import { element, one, toast } from "./dom.js";

const user = Number(document.body.dataset.user);
const PREFIX = `outbox:${user}:`;
const SERVER_ERROR_TRIES = 3;
let line = Promise.resolve();
let waiting = 0;

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
export const drained = () => line;

export function showState(state, ...words) {
  one("#save-state").dataset.state = state;
  one("#save-state").replaceChildren(...words);
}

export function showSignedOut() {
  const link = element("a", { href: "/sign-in/", target: "_blank" }, "Sign in again");
  if (!one("#save-state a")) showState("failed", waiting ? "Signed out; your work is kept. " : "Signed out. ", link);
}

export function post(url, body) {
  // Read each time: signing in again in another tab changes it.
  const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${document.body.dataset.csrfCookie}=`));
  const headers = { "Content-Type": "application/json", "HX-Request": "true", "X-CSRFToken": cookie?.split("=")[1] };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(60_000) });
}

// A proxy may word these as JSON too, but they are no verdict on what was sent.
const willPass = ({ status }) => status > 500 || status === 408 || status === 429;
export const replyIn = (response) => (!response || willPass(response) ? null : response.json().catch(() => null));

function askToOverride(question) {
  const dialog = one("#question");
  dialog.innerHTML = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => dialog.addEventListener("close", () => answer(dialog.returnValue), { once: true }));
}

async function deliver(entry) {
  for (let tries = 1, errors = 0; ; tries++) {
    const response = await post(`/decide/${entry.action}/`, entry).catch(() => null);
    const reply = await replyIn(response);
    if (reply?.question) {
      if (!(await askToOverride(reply.question))) return { declined: true };
      entry.overriding = reply.overriding;
      continue;
    }
    if (reply) return { ...reply, saved: response.ok };
    if ([401, 403].includes(response?.status)) showSignedOut();
    else if (response?.status >= 400 && !willPass(response) && ++errors >= SERVER_ERROR_TRIES) {
      return { message: `The server could not save this (error ${response.status}). Nothing changed.` };
    } else showState("failed", `${response ? "The server cannot save now" : "No connection"}: ${waiting} kept here, retrying`);
    await pause(Math.min(300 * tries, 3000));
  }
}

function enqueue(entry) {
  waiting++;
  if (one("#save-state").dataset.state !== "failed") showState("saving", "Saving");
  line = line.then(async () => {
    const reply = await deliver(entry);
    localStorage.removeItem(PREFIX + entry.key);
    waiting--;
    if (waiting) showState("saving", "Saving");
    else showState("saved", "Saved");
    if (reply.saved) document.dispatchEvent(new CustomEvent("saved", { detail: reply }));
    else if (!reply.declined) toast(`Not saved. ${reply.message}`, { error: true });
    return reply;
  });
  return line;
}

let sent = 0;

export function send(action, fields) {
  const random = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  // Keys sort in the order in which they were made.
  const entry = { action, fields, user, key: `${Date.now()}-${String(sent++).padStart(6, "0")}-${random}` };
  localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry));
  return enqueue(entry);
}

// Returns whether an earlier page left anything unsent.
export function resume() {
  const left = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  left.sort().forEach((key) => enqueue(JSON.parse(localStorage.getItem(key))));
  return left.length > 0;
}
