"""Which of the study's organisations a maker is: as a curator said, else by its spelling, else as the linker guessed.

All three give names, so a maker follows every merge and split of the clusters at once.
"""

import re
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
_JOINERS = re.compile(r"[/+,]| and ")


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

    @property
    def needs_a_look(self) -> bool:
        return not self.clusters and not self.decision


class _Known(NamedTuple):
    cluster: int
    cluster_uses: int
    mark: str
    credits: list[int]


def _parts(maker: str) -> list[str]:
    return [part.strip() for part in _JOINERS.split(maker)]


def _known(names: Collection[int]) -> dict[int, _Known]:
    rows = visible_names().filter(id__among=names).exclude(cluster=None)
    return {
        row[0]: _Known(*row[1:]) for row in rows.values_list("id", "cluster_id", "cluster__uses", "mark", "credits")
    }


class _Matcher:
    def __init__(self, makers: Collection[str]) -> None:
        decisions = Decision.objects.standing().filter(kind=Decision.Kind.MAKER).order_by("id")
        self.decided = {maker: (names, pk) for maker, names, pk in decisions.values_list("value", "credits", "id")}
        self.guessed = dict(Maker.objects.filter(text__among=makers).values_list("text", "guesses"))
        texts = {*makers, *(part for maker in makers for part in _parts(maker))}
        # A curator can give an organisation a name that no coder typed.
        renamed = live_clusters().filter(canonical_name__among=texts).reverse()
        self.spelt = dict(renamed.values_list("canonical_name", "anchor_id"))
        self.spelt |= dict(visible_names().filter(text__among=texts).values_list("text", "id"))
        wanted = {*self.spelt.values(), *(name for names, _ in self.decided.values() for name in names)}
        self.known = _known(wanted | {name for guesses in self.guessed.values() for name, _ in guesses})
        self.known |= _known({name for each in self.known.values() for name in each.credits})

    def match(self, maker: str) -> Matched:
        known = self.known
        # A joint or ambiguous name is like the maker's, but is not the maker.
        guesses = [(name, p) for name, p in self.guessed.get(maker, ()) if name in known and not known[name].mark]
        names, decision = self.decided.get(maker, ([], 0))
        how = DECIDED
        if not decision:
            how, names = self._unaided(maker, guesses)
        own = [known[name] for name in names if name in known]
        joint = [known[name] for each in own if each.mark == Name.Mark.JOINT for name in each.credits if name in known]
        chances: dict[int, float] = {}
        for name, chance in guesses:
            chances.setdefault(known[name].cluster, chance)
        ambiguous = not decision and any(each.mark == Name.Mark.AMBIGUOUS for each in own)
        clusters = list(dict.fromkeys(each.cluster for each in own + joint))
        return Matched(maker, how, names, clusters, decision, chances, ambiguous)

    def _unaided(self, maker: str, guesses: list[tuple[int, float]]) -> tuple[str, list[int]]:
        how, names = UNMATCHED, []
        if self.spelt.get(maker) in self.known:
            how, names = SPELT, [self.spelt[maker]]
        elif guesses and guesses[0][1] >= SURE:
            how, names = GUESSED, [guesses[0][0]]
        # "Acme/Orbis" is two makers if the study knows each better than the whole, which "Smith and Nephew" is not.
        parts = [self.spelt.get(part, 0) for part in _parts(maker)]
        whole = self.known[names[0]].cluster_uses if names else 0
        if len(parts) > 1 and all(part in self.known and self.known[part].cluster_uses > whole for part in parts):
            return how if names else SPELT, parts + names
        return how, names


def matched_makers(makers: Collection[str]) -> dict[str, Matched]:
    matcher = _Matcher(makers)
    return {maker: matcher.match(maker) for maker in makers}


def products_in_focus() -> list[tuple[Judged, Term]]:
    found = judged(only_focus=True, term__has_maker=True)
    terms = {term.pk: term for term in Term.objects.filter(id__among={each.term for each in found})}
    return [(each, terms[each.term]) for each in found]


def makers_in_focus() -> Counter[str]:
    """In how many articles a product of each maker is in focus."""
    pairs = {(maker, each.article) for each, term in products_in_focus() for maker in term.makers}
    return Counter(maker for maker, _ in pairs)


def unmatched_makers() -> str:
    matches = matched_makers(in_focus).values() if (in_focus := makers_in_focus()) else ()
    if not (makers := sorted(each.maker for each in matches if each.needs_a_look)):
        return ""
    return f"No organisation matches {counted(len(makers), 'maker')} of products in focus, such as “{makers[0]}”."
