// Answers about a relation, which are entered as its other parts are. In the entry each is { text: question's key, answer }.
import { wordsOf } from "./article.js";
import { isAsked, isNumber } from "./questions.js";

export const ONE_OR_MORE = { text: "one_or_more_types", answer: "yes" };
export const isVague = (group) => group.answers?.[ONE_OR_MORE.text] === ONE_OR_MORE.answer;
export const detailsOf = (answers) => Object.entries(answers ?? {}).map(([text, answer]) => ({ text, answer }));

// Undefined for none, and in one order, so that groups can be compared as text.
export const answersOf = (details) => (details.length ? Object.fromEntries(details.map(({ text, answer }) => [text, answer]).sort()) : undefined);

const inUse = (article) => [...article.questions.values()].filter(({ about, retired }) => about === "relation" && !retired);
export const offersOneOrMore = (article) => inUse(article).some(({ key }) => key === ONE_OR_MORE.text);
export const withDefaults = (article, answers) => ({ ...Object.fromEntries(inUse(article).filter((each) => each.default).map((each) => [each.key, each.default])), ...answers });

export function unanswered(article, answers) {
  const given = withDefaults(article, answers);
  return inUse(article).find((each) => each.required && !given[each.key] && isAsked(each, given));
}

export function detailLabel(article, { text, answer }) {
  const { label, choices } = article.questions.get(text);
  const choice = choices.find(({ key }) => key === answer);
  return choice?.key === "yes" ? label : `${label}: ${choice?.label ?? answer}`;
}

// A number or text follows its question's name and a colon. Choosing such a question fills that much in.
export function details(article, typed) {
  const fits = (text, label) => wordsOf(text).every((each) => wordsOf(label).some((word) => word.startsWith(each)));
  const [, named, written] = typed.match(/^([^:]*):(.*)$/s) ?? [];
  const offered = inUse(article).flatMap(({ key, label, form, choices, definition }) => {
    const option = (answer) => ({ value: { text: key, answer }, label: detailLabel(article, { text: key, answer }), more: definition });
    if (form === "choice") return choices.filter((choice) => !choice.retired).map((choice) => option(choice.key)).filter((each) => fits(typed, each.label));
    const answer = (typed.startsWith(`${label}:`) ? typed.slice(label.length + 1) : named && fits(named, label) ? written : form === "number" ? typed : "").trim();
    if (answer && (form === "text" || isNumber(answer))) return option(answer);
    return fits(typed, label) ? { fill: `${label}: `, label: `${label}: …`, hint: form === "number" ? "a number" : "text", more: definition } : [];
  });
  // A bare number may answer several questions.
  if (typed.trim() && offered.length && !(isNumber(typed) && offered.length > 1)) offered[0].sure = true;
  return offered;
}
