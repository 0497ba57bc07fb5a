// A draft holds groups, each standing for a product: { id, who: [subject], how: [code id], organisations: [{ text, type, span }], answers }.
// A subject is an author's id, STUDY, ALL, or NEW followed by a name that the author list lacks.
export const [STUDY, ALL, NEW] = ["study", "all", "new:"];

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
export const isNew = (subject) => String(subject).startsWith(NEW);
export const keyOf = ({ who, how, text }) => JSON.stringify([who, how, text]);

export function subjectsOf(group, article) {
  return [...new Set(group.who.flatMap((subject) => (subject === ALL ? article.authors.map(({ id }) => id) : subject)))];
}

export const sizeOf = (group, article) => subjectsOf(group, article).length * group.how.length * group.organisations.length;

// Each relation once for each set of answers. A later group may add a type to it.
export function expand(groups, article) {
  const relations = new Map();
  for (const group of groups) {
    for (const who of subjectsOf(group, article)) {
      for (const how of group.how) {
        for (const organisation of group.organisations) {
          const relation = { who, how, ...organisation, answers: group.answers };
          const key = keyOf(relation) + JSON.stringify(group.answers);
          relations.set(key, { ...relation, type: relation.type ?? relations.get(key)?.type ?? null });
        }
      }
    }
  }
  return [...relations.values()];
}

// The reverse: few groups whose products are exactly these relations.
export function gather(relations) {
  let groups = relations.map(({ who, how, text, type, answers }) => ({ who: [who], how: [how], organisations: [{ text, type }], answers }));
  const parts = ["organisations", "how", "who"];
  for (const part of parts) {
    const merged = new Map();
    for (const group of groups) {
      const rest = JSON.stringify(parts.filter((other) => other !== part).map((other) => group[other].map((each) => JSON.stringify(each)).sort())) + JSON.stringify(group.answers);
      if (merged.has(rest)) merged.get(rest)[part].push(...group[part]);
      else merged.set(rest, group);
    }
    groups = [...merged.values()];
  }
  return groups;
}

export const fromServer = (entry) => ({
  who: entry.new_author ? NEW + entry.new_author : (entry.author ?? STUDY),
  how: entry.relationship,
  text: entry.organisation,
  type: entry.organisation_type,
  span: entry.span,
  answers: Object.keys(entry.answers).length ? Object.fromEntries(Object.entries(entry.answers).sort()) : undefined,
});

export const forServer = ({ who, how, text, type, span, answers }) => ({
  author: typeof who === "number" ? who : null,
  new_author: isNew(who) ? who.slice(NEW.length) : undefined,
  relationship: how,
  organisation: text,
  organisation_type: type,
  span,
  answers,
});
