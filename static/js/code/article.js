// The article on screen, indexed for lookups. The server counts offsets in code points, and the browser in UTF-16 units.
import { ALL, isNew, NEW, STUDY } from "./relations.js";

export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
export const wordsOf = (text) => fold(text).split(/[^\p{L}\p{N}]+/u).filter(Boolean);

export class Article {
  #places = new Map();

  // Pasted outside text follows the statement, and is selected and completed as the statement is.
  constructor(data, outside = "") {
    this.outside = outside;
    this.text = outside ? data.statement + data.outside_heading + outside : data.statement;
    this.statementLength = data.statement.length;
    this.questions = new Map(data.questions.map((question) => [question.key, question]));
    this.wide = [...this.text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((found) => found.index);
    this.people = data.authors.map(([id, name, identifier, surname, initials, role]) => ({ id, name, identifier, surname, initials, role, words: wordsOf(name), written: new Set() }));
    // "All authors" means these, and no investigator.
    this.authors = this.people.filter(({ role }) => !role);
    this.authorById = new Map(this.people.map((author) => [author.id, author]));
    this.mentions = data.mentions.map(([start, end, ids]) => ({ span: this.inUnits([start, end]), ids }));
    this.mentionsOf = new Map();
    for (const { span, ids } of this.mentions) {
      for (const id of ids) {
        if (!this.mentionsOf.has(id)) this.mentionsOf.set(id, []);
        this.mentionsOf.get(id).push(span);
        this.authorById.get(id).written.add(wordsOf(this.text.slice(...span)).join(""));
      }
    }
    this.codes = new Map(data.codes.map((code) => [code.id, code]));
  }

  inUnits = (span) => span && span.map((point) => point + this.wide.filter((unit, index) => unit - index < point).length);
  inPoints = (span) => span && span.map((unit) => unit - this.wide.filter((each) => each < unit).length);

  // A draft may be older than a merge of its code.
  code = (id) => this.codes.get(this.codes.get(id)?.survivor);

  nameOf(subject) {
    const special = { [STUDY]: "The study", [ALL]: "All authors" }[subject];
    return special ?? (isNew(subject) ? `${subject.slice(NEW.length)} (added)` : this.authorById.get(subject).name);
  }

  // Where a word of the statement starts with this text, in any case and spacing.
  starts(text) {
    const pattern = text.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]");
    if (!pattern) return [];
    return [...this.text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}`, "giu"))].map((found) => [found.index, found.index + found[0].length]);
  }

  // Of the places that spell a typed name, the one that follows a mention of the subject most closely.
  locate(text, subject) {
    if (!this.#places.has(text)) this.#places.set(text, this.starts(text).filter(([, end]) => !/[\p{L}\p{N}]/u.test(this.text[end] ?? "")));
    const places = this.#places.get(text);
    let [best, nearest] = [places[0] ?? null, Infinity];
    for (const [, from] of this.mentionsOf.get(subject) ?? []) {
      const next = places.find(([start]) => start >= from);
      if (next && next[0] - from < nearest) [best, nearest] = [next, next[0] - from];
    }
    return best;
  }
}
