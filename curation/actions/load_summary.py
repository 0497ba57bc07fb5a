"""A plan in the words that the terminal, the upload page and the job's log all show."""

from curation.actions import load_plan
from curation.actions.load_plan import Plan
from curation.formats.problems import counted

_CODINGS = {
    load_plan.NEW: "new",
    load_plan.CORRECTED: "corrected, superseding the same coder's earlier version",
    load_plan.UNCHANGED: "unchanged",
    load_plan.OUTDATED: "left out, since a correction has already superseded that version",
    load_plan.BLIND: "for open articles, taken in blind (a changed one supersedes its coder's earlier version)",
}


def changes(plan: Plan) -> list[tuple[str, str]]:
    """A heading and a phrase for each kind of thing in the files."""
    authors = [author for article in plan.articles for author in article.authors.values()]
    coders = {coding.coder_key: coding.coder for coding in plan.batch.codings}
    lines = {}
    for heading, rows in (("Articles", plan.articles), ("Authors", authors)):
        new = sum(row.id is None for row in rows)
        updated = sum(row.id is not None and row.changed for row in rows)
        held = {"new": new, "updated": updated, "unchanged": len(rows) - new - updated}
        lines[heading] = _phrase({key: count + plan.unheld[f"{key} {heading.lower()}"] for key, count in held.items()})
    lines["Author joins"] = _phrase(plan.joins.counts)
    lines["Articles to review for investigators"] = _phrase(plan.investigators.counts)
    lines["Questions"] = _phrase(plan.questions.counts)
    lines["Codings"] = _phrase({words: plan.outcomes[outcome] for outcome, words in _CODINGS.items()})
    lines["Consensus"] = _phrase(plan.consensus.counts)
    lines["h-indices"] = _phrase(plan.h_indices.counts)
    lines["Terms"] = _phrase(plan.terms.counts)
    lines["Gold clusters"] = _phrase(plan.gold.counts)
    lines["Decisions"] = _phrase(plan.decisions.counts)
    lines["Coders"] = ", ".join(f"{name} (new)" if key in plan.new_coders else name for key, name in coders.items())
    lines["Still open"] = f"{counted(plan.waiting, 'article')}, until more codings come" if plan.waiting else ""
    return [(heading, phrase) for heading, phrase in lines.items() if phrase]


def report(plan: Plan) -> list[str]:
    return [
        *(f"Read {table.origin}: {table.kind}, {counted(table.rows, table.unit)}." for table in plan.batch.tables),
        *(f"Skipped {reason}" for reason in plan.batch.skipped),
        *(f"{heading}: {phrase}." for heading, phrase in changes(plan)),
        *plan.notes,
    ]


def outcome(plan: Plan) -> str:
    authors = [author for article in plan.articles for author in article.authors.values()]
    counts = {
        "article": sum(article.id is None or article.changed for article in plan.articles)
        + plan.unheld["new articles"],
        "author": sum(author.id is None or author.changed for author in authors) + plan.unheld["new authors"],
        "author join": plan.joins.counts["new"],
        "investigator list": len(plan.investigators.sources),
        "coding": sum(plan.outcomes[kind] for kind in (load_plan.NEW, load_plan.CORRECTED, load_plan.BLIND)),
        "consensus coding": len(plan.consensus.new),
        "h-index value": len(plan.h_indices.rows),
        "term": len(plan.terms.new),
        "term change": len(plan.terms.changes),
        "gold cluster": len(plan.gold.changed),
        "decision": len(plan.decisions.new),
        "question": len(plan.questions.new) + len(plan.questions.widened),
        "type mapping": len(plan.types.aliases),
    }
    *most, last = [counted(count, noun) for noun, count in counts.items() if count] or [""]
    if not last:
        return "The files hold nothing new, so nothing changed."
    return f"Loaded {', '.join(most)} and {last}." if most else f"Loaded {last}."


def _phrase(counts: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {words}" for words, count in counts.items() if count)
