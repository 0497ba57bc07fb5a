"""Which ties meet a definition."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from analysis.models import TieDefinition
from analysis.queries.ties import DISPUTED, Ties
from curation.models import Cluster, Code
from curation.queries.codebook import surviving_codes

Mask = NDArray[np.bool_]
Subjects = TieDefinition.Subjects


def definitions_in_use() -> list[TieDefinition]:
    return list(TieDefinition.objects.filter(retired=False))


def read_as(kind: str, keys: Iterable[str]) -> list[Code]:
    """The codes that these keys stand for today. A merged one is read as its survivor, as its relations are."""
    surviving, listed = surviving_codes(), Code.objects.filter(kind=kind, key__in=list(keys))
    return list(dict.fromkeys(surviving[pk] for pk in listed.values_list("id", flat=True)))


def meets(ties: Ties, definition: TieDefinition, possibly: bool = False) -> Mask:
    """For each position of `ties`, whether it surely meets the definition.

    A tie of “one or more of these types” does if each of its types does, and one of a disputed type if any type would.
    `possibly` asks instead whether it does on some reading, for an upper bound.
    """
    settled, tie_of = ties.relations
    passes = np.ones(len(tie_of), bool)
    if definition.subjects:
        passes &= (settled.author == 0) == (definition.subjects == Subjects.STUDIES)
    if definition.relationships:
        listed = [code.pk for code in read_as(Code.Kind.RELATIONSHIP, definition.relationships)]
        of_type = np.isin(settled.relationship, listed) != definition.other_relationships
        passes &= np.where(settled.relationship == DISPUTED, possibly, of_type)

    def in_ties(relations: Mask) -> Mask:
        return np.bincount(tie_of[relations], minlength=len(tie_of))[ties.tie] > 0

    met = in_ties(passes) if possibly else ~in_ties(~passes)
    if definition.types:
        types = read_as(Code.Kind.ORGANISATION, definition.types)
        types += Code.objects.filter(parent__in=types, merged_into=None)
        clusters = Cluster.objects.filter(type__in=[code.key for code in types]).values_list("id", flat=True)
        # "Several drug companies" is no organisation, and has only the type that its coders gave it.
        coded = in_ties(np.isin(settled.organisation_type, [code.pk for code in types]))
        met &= np.where(ties.cluster > 0, np.isin(ties.cluster, list(clusters)), coded)
    return met
