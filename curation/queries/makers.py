"""Which of the study's organisations a maker is: as a curator said, else by its spelling, else as the linker guessed.

All three give names, so a maker follows every merge and split of the clusters at once.
"""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from curation.formats.problems import counted
from curation.models import Decision, Maker, Name, Term
from curation.queries.clusters import live_clusters
from curation.queries.focus import Judged, judged
from curation.queries.visible import visible_names

DECIDED, SPELT, GUESSED, UNMATCHED = "decided", "spelt", "guessed", "unmatched"
# A wrong match accuses an author, so this is stricter than for a dyad.
SURE = 0.9


class Matched(NamedTuple):
    maker: str
    how: str
    # Those that stand for it, and their organisations.
    names: list[int]
    clusters: list[int]
    # The decision that gave them, or 0.
    decision: int
    # The linker's chance for each organisation, best first.
    guesses: dict[int, float]
    # Spelt as a name that can mean several organisations.
    ambiguous: bool


def matched_makers(makers: Collection[str]) -> dict[str, Matched]:
    decisions = Decision.objects.standing().filter(kind=Decision.Kind.MAKER).order_by("id")
    decided = {maker: (names, pk) for maker, names, pk in decisions.values_list("value", "credits", "id")}
    guessed = dict(Maker.objects.filter(text__among=makers).values_list("text", "guesses"))
    # A curator can give an organisation a name that no coder typed.
    spelt = dict(
        live_clusters().filter(canonical_name__among=makers).reverse().values_list("canonical_name", "anchor_id")
    )
    spelt |= dict(visible_names().filter(text__among=makers).values_list("text", "id"))
    wanted = {*spelt.values(), *(name for names, _ in decided.values() for name in names)}
    wanted |= {name for guesses in guessed.values() for name, _ in guesses}
    shown = visible_names().filter(id__among=wanted)
    marks = {pk: (mark, credits) for pk, mark, credits in shown.exclude(mark="").values_list("id", "mark", "credits")}
    joint = {pk: credits for pk, (mark, credits) in marks.items() if mark == Name.Mark.JOINT and credits}
    clustered = visible_names().filter(id__among=wanted.union(*joint.values())).exclude(cluster=None)
    cluster_of = dict(clustered.values_list("id", "cluster_id"))

    def match(maker: str) -> Matched:
        # A joint or ambiguous name is like the maker's, but is not the maker.
        guesses = [(name, p) for name, p in guessed.get(maker, ()) if name in cluster_of and name not in marks]
        names, decision = decided.get(maker, ([], 0))
        how = DECIDED if decision else UNMATCHED
        if not decision and spelt.get(maker) in cluster_of:
            how, names = SPELT, [spelt[maker]]
        elif not decision and guesses and guesses[0][1] >= SURE:
            how, names = GUESSED, [guesses[0][0]]
        credited = (each for name in names for each in joint.get(name, [name]))
        clusters = list(dict.fromkeys(cluster_of[name] for name in credited if name in cluster_of))
        chances: dict[int, float] = {}
        for name, chance in guesses:
            chances.setdefault(cluster_of[name], chance)
        ambiguous = how == SPELT and names[0] in marks and marks[names[0]][0] == Name.Mark.AMBIGUOUS
        return Matched(maker, how, names, clusters, decision, chances, ambiguous)

    return {maker: match(maker) for maker in makers}


def products_in_focus() -> list[tuple[Judged, Term]]:
    found = judged(only_focus=True, term__has_maker=True)
    terms = {term.pk: term for term in Term.objects.filter(id__among={each.term for each in found})}
    return [(each, terms[each.term]) for each in found]


def makers_in_focus() -> Counter[str]:
    """In how many articles a product of each maker is in focus."""
    pairs = {(maker, each.article) for each, term in products_in_focus() for maker in term.makers}
    return Counter(maker for maker, _ in pairs)


def unmatched_makers() -> str:
    matches = matched_makers(makers_in_focus()).values()
    if not (makers := sorted(each.maker for each in matches if not each.clusters and not each.decision)):
        return ""
    return f"No organisation matches {counted(len(makers), 'maker')} of products in focus, such as “{makers[0]}”."
