"""A recluster's use of the registry.

Groups rest on links by name alone. Confirmed links reach only the context model and the types, so that a run's groups
stay what the model found without people.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from django.conf import settings

from curation.errors import Refused
from curation.models import Article, Cluster, Name, Placement, RegistryIndex, Run
from curation.queries.crediting import Crediting
from curation.queries.linker import StudyNames
from curation.queries.registry import SUB_UNITS, Guess
from curation.queries.visible import visible_names, visible_relations
from linking.names.grouping import Grouping
from linking.registry.grouping import regroup, type_probabilities
from linking.registry.hierarchy import organisation_of
from linking.registry.knowledge import BadRegistry
from linking.registry.linker import Candidate, Linked, Mention, RegistryLinker
from linking.text.sentences import Statement

_WORTH_KEEPING = 0.01
_SURE_OF_TYPE = 0.7
# A second record this likely makes a name worth reading in context before anyone has marked it.
_RIVAL = 0.2
# Articles from which the context model learns of one record. More would cost time and add little.
_LESSONS = 50


class NameLinks:
    def __init__(self, registry_id: int, names: StudyNames) -> None:
        content = RegistryIndex.objects.values_list("content", flat=True).get(registry_id=registry_id)
        try:
            self.linker = RegistryLinker.from_bytes(bytes(content))
        except BadRegistry as error:
            raise Refused(str(error)) from error
        self.names, self.knowledge = names, self.linker.knowledge
        known = _stored(registry_id)
        new = {name: Mention(text) for name, text in zip(names.ids, names.pool.names, strict=True) if name not in known}
        for name, link in zip(new, self.linker.link(list(new.values())), strict=True):
            known[name] = link._replace(candidates=_likely(link.candidates), cited=_likely(link.cited))
        self.links = [known[name] for name in names.ids]

    def regrouped(self, grouping: Grouping) -> Grouping:
        names = self.names
        return regroup(names.pool, grouping, self.links, self.knowledge, uses=names.uses, types=names.types)

    def guesses(self) -> list[list[Guess]]:
        organisation = cache(lambda id: organisation_of(self.knowledge, id).id)

        def of(link: Linked) -> Iterator[Guess]:
            for each in link.candidates:
                whole = organisation(each.id)
                yield Guess(each.id, each.score, whole if whole in self.knowledge else each.id, each.reasons)
            # A sub-unit that the registry only cites still speaks for its organisation.
            for each in link.cited:
                if (whole := organisation(each.id)) in self.knowledge:
                    yield Guess(whole, each.score, whole, [SUB_UNITS])

        return [list(of(link)) for link in self.links]

    def types(self, by_name: list[dict[str, float]]) -> list[dict[str, float]]:
        """A linked name takes its organisation's likely types. A person's answer outranks the model's link."""
        answered = visible_names().filter(cluster__link__in=[Cluster.Link.CONFIRMED, Cluster.Link.ABSENT])
        decided = dict(answered.values_list("id", "cluster__registry_id"))
        of_record = cache(lambda id: type_probabilities(organisation_of(self.knowledge, id)))
        ids = (
            decided.get(name, link.id if link.score >= _SURE_OF_TYPE else None)
            for name, link in zip(self.names.ids, self.links, strict=True)
        )
        return [of_record(id) if id in self.knowledge else own for id, own in zip(ids, by_name, strict=True)]

    def meanings(self) -> dict[int, list[list[Any]]]:
        """For each name that is or seems ambiguous: an article's id, and the record, score and reasons there."""
        names = self.names
        ambiguous = set(visible_names().filter(mark=Name.Mark.AMBIGUOUS).values_list("id", flat=True))
        ambiguous |= {name for name, seems in zip(names.ids, names.pool.likely_ambiguous, strict=True) if seems}
        ambiguous |= {name for name, link in zip(names.ids, self.links, strict=True) if _is_torn(link)}
        ambiguous = {name for name in ambiguous if name in names.index and self.links[names.index[name]].candidates}
        if not ambiguous:
            return {}
        used = defaultdict(list)
        relations = visible_relations().filter(name__isnull=False).order_by("coding__article_id", "name__text")
        for article, name in relations.values_list("coding__article_id", "name_id").distinct():
            if name in names.index:
                used[article].append(name)
        lessons = _lessons(used)
        asked = {article for article, here in used.items() if not ambiguous.isdisjoint(here)}

        mentions, places, confirmed = [], [], []
        for article, statement in _statements(asked | lessons.keys()):
            confirmed += [(id, self._context(statement, name)) for name, id in lessons.get(article, ())]
            for name in used[article] if article in asked else ():
                # The article's other linked names place it in the registry's graph.
                if name in ambiguous or self.links[names.index[name]].id:
                    context = self._context(statement, name) if name in ambiguous else ""
                    mentions.append(Mention(names.pool.names[names.index[name]], context, str(article)))
                    places.append((name, article))
        meant = defaultdict(list)
        known = [(id, context) for id, context in confirmed if id in self.knowledge and context]
        for (name, article), link in zip(places, self.linker.link(mentions, known), strict=True):
            if name in ambiguous and link.candidates:
                best = link.candidates[0]
                meant[name].append([article, best.id, round(best.score, 2), best.reasons])
        return meant

    def _context(self, statement: Statement, name: int) -> str:
        found = statement.passage(self.names.pool.names[self.names.index[name]], "")
        return statement.text[found[0] : found[3]] if found else ""


def _is_torn(link: Linked) -> bool:
    return link.id is None and len(link.candidates) > 1 and link.candidates[1].score >= _RIVAL


def _likely(candidates: Iterable[Sequence[Any]]) -> list[Candidate]:
    """From the linker, or from the lists in which a run stores them."""
    found = (Candidate(*each) for each in candidates)
    return [each._replace(reasons=tuple(each.reasons)) for each in found if each.score >= _WORTH_KEEPING]


def _stored(registry_id: int) -> dict[int, Linked]:
    """Each name's link in the last run with this registry. It rests on the name alone, so it still holds."""
    runs = Run.objects.filter(published=True, registry_id=registry_id, version=settings.VERSION)
    placed = Placement.objects.filter(run_id=max(runs.values_list("id", flat=True), default=0))
    rows = placed.values_list("name_id", "looked_up")
    return {name: Linked(_likely(candidates), id, _likely(cited)) for name, (candidates, id, cited) in rows}


def _lessons(used: dict[int, list[int]]) -> dict[int, list[tuple[int, str]]]:
    """By article, the names whose record a person has settled. An ambiguous name counts only where it was assigned."""
    confirmed = dict(Cluster.objects.filter(live=True, link=Cluster.Link.CONFIRMED).values_list("id", "registry_id"))
    marked = set(visible_names().exclude(mark="").values_list("id", flat=True))
    crediting, uses = Crediting.current(), defaultdict(list)
    for article, names in used.items():
        for name in names:
            assigned = (name, article) in crediting.by_article
            if assigned or name not in marked:
                for cluster in confirmed.keys() & crediting.clusters(name, article):
                    uses[confirmed[cluster]].append((not assigned, article, name))
    lessons = defaultdict(list)
    for id, found in sorted(uses.items()):
        for _, article, name in sorted(found)[:_LESSONS]:
            lessons[article].append((name, id))
    return lessons


def _statements(articles: set[int]) -> Iterator[tuple[int, Statement]]:
    rows = Article.objects.filter(id__among=articles).order_by("id").values_list("id", "statement")
    return ((article, Statement(text)) for article, text in rows)
