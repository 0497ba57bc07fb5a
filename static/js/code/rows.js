// Groups as rows. A row is drawn once and reused, so a long coding costs no more to add to than a short one.
import { element, one } from "../dom.js";
import { detailLabel, detailsOf, isVague, offersOneOrMore } from "./details.js";
import { sizeOf } from "./relations.js";

const MOST_NAMED = 6;
const drawn = new WeakMap();

function draw(group, article, template) {
  const row = one(template).content.firstElementChild.cloneNode(true);
  const separated = (items, between = " · ") => items.flatMap((item, index) => (index ? [element("span", { className: "muted" }, between), item] : [item]));
  const namesakes = Map.groupBy(group.who, (subject) => article.nameOf(subject));
  const names = [...namesakes].map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name));
  if (names.length > MOST_NAMED) names.splice(MOST_NAMED - 1, Infinity, `${(names.length - MOST_NAMED + 1).toLocaleString("en-GB")} more`);
  const code = (id, className = "") => element("span", { className, title: article.code(id).definition }, article.code(id).label);
  const organisation = ({ text, type }) => element("span", {}, text || element("em", {}, "unnamed"), ...(type ? [" ", code(type, "tag")] : []));
  row.dataset.item = group.id;
  one(".who", row).append(...separated(names));
  one(".how", row).append(...separated(group.how.map((id) => code(id)), isVague(group) ? " or " : " · "));
  one(".how", row).append(...detailsOf(group.answers).flatMap((each) => [" ", element("span", { className: "tag" }, detailLabel(article, each))]));
  if (!offersOneOrMore(article) || (group.how.length < 2 && !isVague(group))) one("[data-do=oneOrMore]", row).remove();
  one(".organisations", row).append(...separated(group.organisations.map(organisation)));
  one(".size", row).append(sizeOf(group, article).toLocaleString("en-GB"));
  return row;
}

export function paintRows(list, groups, article, template) {
  const rows = groups.map((group) => {
    if (drawn.get(group)?.template !== template) drawn.set(group, { template, row: draw(group, article, template) });
    return drawn.get(group).row;
  });
  const wanted = new Set(rows);
  for (const row of [...list.children]) if (!wanted.has(row)) row.remove();
  rows.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index] ?? null));
}
