// The statement is one text node that is never redrawn, so its offsets are the selection's, and marks cost no layout.
import { one } from "../dom.js";

const node = () => one("#statement").firstChild;

function rangeOf([start, end]) {
  const range = new Range();
  range.setStart(node(), start);
  range.setEnd(node(), end);
  return range;
}

export function mark(name, spans) {
  const distinct = new Map(spans.filter((span) => span?.[1] <= node()?.length).map((span) => [String(span), span]));
  CSS.highlights?.set(name, new Highlight(...[...distinct.values()].map(rangeOf)));
}

export function reveal(span) {
  if (!span) return;
  const [box, place] = [one("#statement").getBoundingClientRect(), rangeOf(span).getBoundingClientRect()];
  if (place.top < box.top || place.bottom > box.bottom) one("#statement").scrollTop += place.top - box.top - box.height / 3;
}

// The part of the selection that lies in the statement. A click gives an empty span.
export function selected(text) {
  const selection = getSelection();
  const range = selection.rangeCount && selection.getRangeAt(0);
  if (!range || !node() || !range.intersectsNode(node())) return null;
  return [range.startContainer === node() ? range.startOffset : 0, range.endContainer === node() ? range.endOffset : text.length];
}

// A hurried drag misses a letter, or takes a comma along.
export function tidied(text, [start, end]) {
  const isLetter = (index) => /[\p{L}\p{N}]/u.test(text[index] ?? "") && !/\p{Ideographic}/u.test(text[index]);
  const count = (sign) => text.slice(start, end).split(sign).length;
  while (start < end && (/[\s,;:.)]/.test(text[start]) || (text[start] === "(" && count("(") > count(")")))) start++;
  while (start < end && (/[\s,;:.(]/.test(text[end - 1]) || (text[end - 1] === ")" && count(")") > count("(")))) end--;
  if (start === end) return null;
  while (isLetter(start) && isLetter(start - 1)) start--;
  while (isLetter(end - 1) && isLetter(end)) end++;
  return [start, end];
}

// The names in a selected list: "A, B Inc., and C".
export function listed(text, [start, end]) {
  const breaks = [...text.slice(start, end).matchAll(/[,;]\s+(?!(?:Inc|Ltd|LLC|plc|GmbH)\b)(?:and\s+|or\s+)?|\s+(?:and|or)\s+/g)];
  // With a comma before the last name, an earlier "and" is part of a name.
  const serial = /[,;]\s+(and|or)\s/.test(breaks.at(-1)?.[0] ?? "");
  const cuts = breaks.filter((each, index) => /^[,;]/.test(each[0]) || (!serial && index === breaks.length - 1));
  const starts = [start, ...cuts.map((cut) => start + cut.index + cut[0].length)];
  return starts.map((from, index) => tidied(text, [text.startsWith("the ", from) ? from + "the ".length : from, index < cuts.length ? start + cuts[index].index : end])).filter(Boolean);
}
