// A draft is written to the browser's storage at every change, and to the server a moment later.
import { toast } from "../dom.js";
import { pause, post, replyIn, showSignedOut, showState } from "../outbox.js";
import { newId } from "./relations.js";

const user = Number(document.body.dataset.user);
const PREFIX = `coding:${user}:`;
const QUIET_MILLISECONDS = 600;
const UNDOS_KEPT = 100;

// Two windows' drafts, with nothing of either lost.
function joined(own, other, questions) {
  const ids = new Set(own.groups.map((group) => group.id));
  const fields = { ...other.fields };
  for (const [name, value] of Object.entries(own.fields)) if (value) fields[name] = value;
  if (own.fields.note && other.fields.note && !own.fields.note.includes(other.fields.note)) fields.note = `${other.fields.note}\n${own.fields.note}`;
  const answers = { ...other.answers, ...own.answers };
  for (const { key } of questions.filter(({ form }) => form === "text")) {
    if (other.answers?.[key] && !answers[key].includes(other.answers[key])) answers[key] = `${other.answers[key]} ${answers[key]}`;
  }
  return { ...own, fields, answers, spans: { ...other.spans, ...own.spans }, groups: [...other.groups.filter((group) => !ids.has(group.id)), ...own.groups] };
}

export class Draft {
  #undos = [];
  #sending = false;
  #unsent = false;
  #finished = false;
  #warned = false;

  // `seen` lists the server's versions that this draft builds on.
  constructor(data, fresh, onReplaced) {
    this.data = data;
    this.onReplaced = onReplaced;
    this.fresh = structuredClone(fresh);
    this.key = `${PREFIX}${data.article}:${data.action}`;
    const local = JSON.parse(localStorage.getItem(this.key));
    this.state = { ...fresh, ...(local?.state ?? data.draft) };
    this.state.entry = { ...structuredClone(fresh.entry), ...this.state.entry };
    this.seen = local?.seen ?? [data.draft_version];
    if (local) this.save();
  }

  differs = (part) => JSON.stringify(this.state[part]) !== JSON.stringify(this.fresh[part]);

  // Call before a change that `u` can take back.
  remember() {
    this.#undos = [...this.#undos.slice(-UNDOS_KEPT), JSON.stringify(this.state)];
  }

  undo() {
    if (!this.#undos.length) return false;
    const [{ seconds, fields, answers }, before] = [this.state, JSON.parse(this.#undos.pop())];
    // What was typed stays.
    const typed = this.data.questions.filter(({ key, form }) => form !== "choice" && (key in answers || key in before.answers));
    for (const { key } of typed) before.answers[key] = answers[key];
    this.state = { ...before, seconds, fields };
    return true;
  }

  save() {
    this.#finished = false;
    this.#unsent = true;
    this.#keepHere();
    if (this.data.action === "submit" && !this.#sending) this.#send();
  }

  // The outbox holds the coding from here on.
  finish() {
    this.#finished = true;
    localStorage.removeItem(this.key);
  }

  #keepHere() {
    localStorage.setItem(this.key, JSON.stringify({ state: this.state, seen: this.seen }));
  }

  async #send() {
    this.#sending = true;
    showState("saving", "Saving");
    for (let failures = 0; this.#unsent; ) {
      await pause(Math.min(QUIET_MILLISECONDS * (1 + failures), 3000));
      if (this.#finished) break;
      this.#unsent = false;
      const version = newId();
      this.seen = [...this.seen.slice(0, 1), ...this.seen.slice(1).slice(-500), version];
      this.#keepHere();
      // A correction that changes nothing is no unfinished work.
      const draft = this.data.supersedes && !["groups", "entry", "fields", "answers"].some(this.differs) ? null : this.state;
      const fields = { article_id: this.data.article, supersedes: this.data.supersedes, seen: this.seen, version, draft };
      const response = await post("/code/draft/", { user, key: version, fields }).catch(() => null);
      const reply = await replyIn(response);
      if (this.#finished) break;
      if (reply && response.ok) {
        [this.seen, failures] = [[version], 0];
        if (reply.warning && !this.#warned) toast(reply.warning, { error: true });
        this.#warned = Boolean(reply.warning);
        if (this.#unsent) continue;
        localStorage.removeItem(this.key);
        showState("saved", "Saved");
      } else if (reply?.draft) {
        [this.state, this.seen, this.#unsent] = [joined(this.state, reply.draft, this.data.questions), [reply.version], true];
        this.onReplaced(this);
        toast(`${reply.message} The relations of both are shown: check them before you submit.`, { error: true });
      } else if (reply) {
        showState("failed", "Kept in this browser only");
        toast(reply.message, { error: true });
      } else {
        [this.#unsent, failures] = [true, failures + 1];
        if ([401, 403].includes(response?.status)) showSignedOut();
        else showState("failed", `${response ? "The server cannot save now" : "No connection"}: draft kept here, retrying`);
      }
    }
    this.#sending = false;
  }
}
