// What a click or a selection in the statement means: an author, an organisation, or a corrected suggestion.
import { items, moveTo } from "../cursor.js";
import { counted, on, one, toast } from "../dom.js";
import { choose, focus, isStarted, missingPart, openMenu } from "./entry.js";
import { selected, tidied } from "./marks.js";
import { authorOption } from "./options.js";
import { expand, keyOf } from "./relations.js";

let desk;

export function attachSelection(to) {
  desk = to;
}

// A drag may end outside the statement.
on("mousedown", "#statement", (_, event) => event.button || addEventListener("mouseup", () => setTimeout(takeSelection), { once: true }));
on("touchend", "#statement", () => setTimeout(takeSelection));

function takeSelection() {
  if (!one("#desk")) return;
  const { article, data, state } = desk;
  const raw = selected(article.text);
  if (!raw) return;
  const span = raw[0] === raw[1] ? null : tidied(article.text, raw);
  const [start, end] = span ?? raw;
  const mention = article.mentions.find((each) => each.span[0] <= start && end <= each.span[1]);
  // Selected, a surname is an organisation like any other text.
  if (mention && !span) {
    if (mention.ids.length > 1) return focus("who"), openMenu("who", mention.ids.map((id) => authorOption(article, id)));
    choose("who", mention.ids[0]);
    focus("how");
    if (!state.entry.how.length) openMenu("how");
  } else if (span) {
    if (end - start > data.longest_name) return toast(`A name can have at most ${counted(data.longest_name, "character")}.`);
    const text = article.text.slice(start, end).replace(/\s+/g, " ");
    if (!isStarted() && correctsSuggestion(text, span)) return;
    // Selecting again over a name corrects it.
    const { entry } = state;
    entry.organisations = entry.organisations.filter((each) => !each.span || each.span[1] <= start || each.span[0] >= end);
    choose("organisations", { text, span });
    focus(missingPart() ?? "organisations");
  }
}

// Selecting more or less of a suggested name corrects it in every suggestion.
function correctsSuggestion(text, [start, end]) {
  const { article, changed, draft, spanOf, state, waiting } = desk;
  const touched = expand(waiting(), article).filter((relation) => spanOf(relation)?.[0] < end && start < spanOf(relation)[1]);
  const [was, ...others] = new Set(touched.map((relation) => relation.text));
  const takesInOthers = was && text.split(/[,;]/).length > was.split(/[,;]/).length;
  if (!was || was === text || others.length || takesInOthers) return false;
  draft.remember();
  state.respelt = [...state.respelt.map(([first, now]) => [first, now === was ? text : now]), [was, text]];
  for (const relation of touched) state.spans[keyOf({ ...relation, text })] = [start, end];
  getSelection().removeAllRanges();
  changed();
  moveTo(items()[0]);
  toast(`The suggested “${was}” is now “${text}”. Press u to undo.`);
  return true;
}
