// What each field offers for the text typed so far: { value, label, hint, sure }. Enter takes the first only if it is sure.
import { fold, wordsOf } from "./article.js";
import { ALL, NEW, STUDY } from "./relations.js";

const MOST_SHOWN = 40;
const startsSome = (typed, words) => typed.every((each) => words.some((word) => word.startsWith(each)));
const best = (scored) => scored.filter((each) => each.score > 0).sort((a, b) => b.score - a.score);

// The fewest edits that turn the typed text into some beginning of the word.
function slips(typed, word) {
  let row = Array.from({ length: word.length + 1 }, (_, index) => index);
  for (let i = 1; i <= typed.length; i++) {
    const next = [i];
    for (let j = 1; j <= word.length; j++) next[j] = Math.min(row[j] + 1, next[j - 1] + 1, row[j - 1] + (typed[i - 1] !== word[j - 1]));
    row = next;
  }
  return Math.min(...row);
}

function authorScore(author, words, joined) {
  // One rank for a surname and for initials, so that "Li" is never taken for L.I., nor the reverse.
  if (author.surname === joined || author.initials.includes(joined) || author.written.has(joined)) return 9;
  if (author.words.join("") === joined) return 9;
  if (author.surname.startsWith(joined)) return 7;
  if (startsSome(words, author.words) || [...author.written].some((each) => each.startsWith(joined))) return 6;
  const allowed = joined.length > 5 ? 2 : Number(joined.length > 3);
  const made = allowed && slips(joined, author.surname);
  return allowed && made <= allowed ? 4 - made : 0;
}

// The hint is how the statement writes the name, and the identifier where two authors have the same name.
export function authorOption(article, id) {
  const [{ name, identifier, role }, named] = [article.authorById.get(id), article.mentionsOf.get(id)];
  return { value: id, label: name, hint: [named && `“${article.text.slice(...named[0])}”`, role, identifier].filter(Boolean).join(" · ") };
}

export function subjects(article, typed, added) {
  const words = wordsOf(typed.replace(/^\s*(dr|prof|mr|mrs|ms)\.?\s+/i, ""));
  const joined = words.join("");
  const group = (value, hint, ...spellings) => {
    const score = !joined || spellings.includes(joined) ? 9 : spellings.some((each) => each.startsWith(joined)) ? 5 : 0;
    return { value, label: article.nameOf(value), hint, score };
  };
  const offered = best([
    group(ALL, article.authors.length.toLocaleString("en-GB"), "all", "allauthors"),
    group(STUDY, "its funders and suppliers", "study", "thestudy"),
    ...added.map((value) => group(value, "", wordsOf(value.slice(NEW.length)).join(""), wordsOf(value.slice(NEW.length))[0] ?? "")),
    ...article.people.filter(({ role }) => role !== "withdrawn").map((author) => {
      const score = joined ? authorScore(author, words, joined) : 1 + article.mentionsOf.has(author.id);
      // An author comes before an investigator who fits as well.
      return score ? { ...authorOption(article, author.id), score: score - (author.role ? 0.5 : 0) } : { score };
    }),
  ]).slice(0, MOST_SHOWN);
  if (!joined) return offered;
  if (offered.length) offered[0].sure = offered[0].score !== offered[1]?.score;
  return [...offered, { value: NEW + typed.trim(), label: `Add “${typed.trim()}” as a missing author` }];
}

export function codes(article, kind, typed, preferred = () => false) {
  const words = wordsOf(typed);
  const joined = words.join(" ");
  const scoreOf = (code) => {
    const names = [code.label, ...code.aliases].map(wordsOf);
    const starting = names.map((name) => name.join(" ")).filter((name) => name.startsWith(joined));
    if (starting.length) return 3 + (starting.includes(joined) ? 3 : 1 / Math.min(...starting.map((name) => name.length)));
    if (names.some((name) => startsSome(words, name))) return 2;
    return Number(startsSome(words, wordsOf([code.definition, ...code.examples].join(" "))));
  };
  const live = [...article.codes.values()].filter((code) => code.kind === kind && !code.retired);
  const offered = best(live.map((code) => {
    const score = joined ? scoreOf(code) : 1;
    const more = [...code.examples.map((example) => `“${example}”`), code.aliases.length ? `Also: ${code.aliases.join(", ")}` : ""];
    return { value: code.id, label: code.label, hint: code.definition, more: more.filter(Boolean).join(" · "), score: score && score + 2.5 * preferred(code) };
  }));
  if (joined && offered.length) offered[0].sure = true;
  return offered;
}

const REST_OF_WORD = /(?:[\p{L}\p{N}]|[-–&'’./+](?=[\p{L}\p{N}]))*/uy;
const NEXT_WORD = /(?<joint>(?:[  ](?:of|for|the|on|in|de|del|della|du|des|la|für|van|and|&))*)[  ][\p{Lu}\p{N}]/uy;
const LEGAL_FORM = /,? (?:Inc|Ltd|LLC|plc|GmbH)\b/y;

// Where a name that is known up to `from` may end, likeliest first. "and" more often joins two names than two words of one.
function endings(text, from) {
  const at = (pattern, index) => ((pattern.lastIndex = index), pattern.exec(text));
  const [before, after] = [[], []];
  let [end, ends] = [from + at(REST_OF_WORD, from)[0].length, before];
  for (let words = 0, next; words < 14 && (next = at(NEXT_WORD, end)); words++) {
    if (next.groups.joint) ends.push(end);
    if (next.groups.joint.includes(" and")) ends = after;
    end += next[0].length;
    end += at(REST_OF_WORD, end)[0].length;
  }
  ends.push(end);
  const form = at(LEGAL_FORM, end);
  return [...before.reverse(), ...after, ...(form ? [end + form[0].length] : [])];
}

export function organisations(article, typed, used) {
  const wanted = typed.trim();
  const unnamed = { value: { text: "" }, label: "Unnamed", hint: "the statement names no organisation" };
  const option = (text, hint) => ({ value: { text }, label: text, hint });
  if (!wanted) return [...used.map((text) => option(text, "used above")), unnamed];
  if (/^(-|unnamed)$/i.test(wanted)) return [{ ...unnamed, sure: true }];
  const scores = new Map(used.filter((text) => fold(text).startsWith(fold(wanted))).map((text) => [text, fold(text) === fold(wanted) ? 20 : 9]));
  for (const [start, typedEnd] of article.starts(wanted).slice(0, 200)) {
    const isAuthor = article.mentions.some(({ span }) => span[0] <= start && start < span[1]);
    const midName = /\p{Lu}[\p{L}]*[ -]$/u.test(article.text.slice(Math.max(0, start - 30), start));
    const standing = 8 - 4 * isAuthor - 2 * midName - 3 * /\p{Ll}/u.test(article.text[start]);
    endings(article.text, typedEnd).forEach((end, rank) => {
      const text = article.text.slice(start, end).replace(/\s+/g, " ");
      scores.set(text, Math.max(scores.get(text) ?? -99, standing - 3 * rank + (end === typedEnd && !rank ? 10 : 0)));
    });
  }
  const offered = [...scores].sort((a, b) => b[1] - a[1]).slice(0, 8).map(([text]) => option(text, "in the statement"));
  if (!offered.some((each) => each.label === wanted)) offered.push(option(wanted, "as typed"));
  offered[0].sure = true;
  return offered;
}

export async function settledNames(typed, signal) {
  const response = await fetch(`/code/names/?${new URLSearchParams({ q: typed })}`, { signal, headers: { "HX-Request": "true" } });
  return (await response.json()).names.map((text) => ({ value: { text }, label: text, hint: "in the study" }));
}
