"""Which records of a registry are one organisation: a sub-unit or a national branch belongs to its parent."""

from collections.abc import Collection

from linking.registry.knowledge import CITED, Entity, KnowledgeBase
from linking.registry.wording import bare_name, words_of

GOVERNMENTS = frozenset(words_of("ministry department government governo gobierno secretaria commission union nations"))
_COLLEGES = frozenset(words_of("college university"))
_UNITS = frozenset(words_of("branch center directorate division institute laboratory library office program unit"))
_SELF_STANDING = frozenset(words_of("agency administration authority council foundation hospital university trust"))


def is_sub_unit(child: Entity, parent: Entity) -> bool:
    """A registry also lists owners, state systems and ministries as parents. Those are other organisations."""
    own, above = (words_of(bare_name(entity)) for entity in (child, parent))
    if "company" in child.types or "company" in parent.types:
        # An acquired brand keeps its name, and stays apart. So does a company's foundation.
        is_part = "company" in parent.types and not {"company", "facility"}.isdisjoint(child.types)
        return is_part and "foundation" not in own and own[:1] == above[:1]
    if child.country != parent.country or not _SELF_STANDING.isdisjoint(set(own) - set(above)):
        return False
    if "education" in child.types:
        return "education" in parent.types and "university" in above and own[:1] in (("school",), ("faculty",))
    if not GOVERNMENTS.isdisjoint(above) or "system" in above or "healthcare" in child.types:
        return False
    carries_name = set(above) <= set(own) or not set(parent.acronyms).isdisjoint(child.name.split())
    is_public = "government" in parent.types or (parent.status == CITED and "office" in above)
    return not _UNITS.isdisjoint(own) and (carries_name or is_public)


def rolls_up(name: str, types: Collection[str], parent_name: str, parent_types: Collection[str]) -> bool:
    """Whether a record may be counted as its parent. A ministry's agencies and a federation's colleges may not."""
    if "company" in parent_types:
        return True
    own, above = words_of(name), words_of(parent_name)
    is_university = "education" in types and not _COLLEGES.isdisjoint(own) and not set(above) <= set(own)
    return not is_university and GOVERNMENTS.isdisjoint(above) and "system" not in above


def may_belong(entity: Entity, other: Entity) -> bool:
    """Whether it is too close to be sure that it is apart: a unit with several parents, or a branch with none."""
    return (other.id in entity.targets("parent") or "company" in other.types) and is_sub_unit(entity, other)


def organisation_of(knowledge: KnowledgeBase, id: str) -> Entity:
    """The record itself, or the organisation that it is a sub-unit of. A unit with two parents belongs to neither."""
    entity, seen = knowledge.current(id) or knowledge[id], set()
    while entity.id not in seen:
        seen.add(entity.id)
        parents = entity.targets("parent")
        parent = knowledge.current(parents[0], or_cited=True) if len(parents) == 1 else None
        if parent and is_sub_unit(entity, parent):
            entity = parent
    return entity


def are_kin(knowledge: KnowledgeBase, first: Entity, second: Entity) -> bool:
    """Whether they are one organisation, or one stands above the other at any remove."""
    a, b = (organisation_of(knowledge, each.id) for each in (first, second))
    return a.id in _with_ancestors(knowledge, second) or b.id in _with_ancestors(knowledge, first)


def _with_ancestors(knowledge: KnowledgeBase, entity: Entity) -> set[str]:
    found, waiting = {entity.id}, [entity]
    while waiting:
        for id in waiting.pop().targets("parent"):
            if (parent := knowledge.current(id, or_cited=True)) and parent.id not in found:
                found.add(parent.id)
                waiting.append(parent)
    return found
