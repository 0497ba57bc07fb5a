"""What speaks for and against one candidate of a name, as numbers for the scorer and as reasons for people."""

from typing import NamedTuple

from linking.registry.candidates import Match

SAME_COUNTRY, SAME_PLACE = "Same country", "Same place"
_TELLING_WORD = 0.35


class Evidence(NamedTuple):
    """The order of the fields is the order of the scorer's inputs. Weights are sums of words' rarities."""

    similarity: float
    same_words: float
    same_word_set: float
    holds_alias: float
    alias_is_part: float
    starts_name: float
    ends_name: float
    is_main_name: float
    spelling: float
    sorted_spelling: float
    name_covered: float
    alias_covered: float
    name_explained: float
    shared_weight: float
    rarest_shared: float
    extra_weight: float
    rarest_extra: float
    missing_weight: float
    rarest_missing: float
    extra_beside_alias: float
    extra_beyond_scheme: float
    extra_place: float
    missing_place: float
    extra_kind: float
    missing_kind: float
    extra_unit: float
    same_country: float
    other_country: float
    same_place: float
    names_parent: float
    has_acronym: float
    acronym_is_name: float
    acronym_length: float
    other_acronym: float
    namesakes: float
    name_length: float
    alias_length: float
    mended: float
    inactive: float
    company: float
    education: float
    government: float
    variant_weight: float
    variant_place: float
    main_name_covered: float
    name_in_any_alias: float
    acronym_is_part: float
    acronym_as_written: float
    spells_initials: float
    extra_before: float
    extra_after: float
    standing: float
    verbatim: float
    verbatim_main_name: float
    rarest_beyond_scheme: float
    extra_foundation: float
    ministry: float

    @property
    def fit(self) -> float:
        return self.name_covered * self.alias_covered

    def is_plain(self, names_another: bool) -> bool:
        """Whether the name is the entity's or a unit's, with nothing to make it another body's or a joint one."""
        if self.missing_kind or self.extra_kind or self.other_country:
            return False
        # Brands are often one letter apart.
        if self.alias_length == 0 and (self.mended or self.variant_weight):
            return False
        # A registry lists acquired brands among their owner's aliases.
        if self.company and (self.extra_foundation or not (self.main_name_covered or self.has_acronym)):
            return False
        if not (self.company or self.ministry):
            holds_name = self.holds_alias and self.alias_length > 0
            if holds_name and self.ends_name and (self.education or self.government):
                return True
            # "Research Council for Health" goes on to be another council.
            goes_on = holds_name and self.government and self.extra_after
            if (holds_name or self.has_acronym) and not (names_another or goes_on or self.extra_place):
                return True
        return self.extra_beyond_scheme < _TELLING_WORD and not self.extra_place


def reasons(match: Match, evidence: Evidence) -> tuple[str, ...]:
    if evidence.same_words:
        first = "Nearly the same name" if evidence.mended else "Same name"
    else:
        first = "Holds its name" if match.span else "Similar name" if match.alias else ""
    found = (
        first,
        match.acronym and f"Its acronym is {match.acronym}",
        evidence.same_country and SAME_COUNTRY,
        evidence.same_place and SAME_PLACE,
        evidence.names_parent and "Has words of its parent's name",
        evidence.other_country and "Another country",
        match.namesakes > 1 and f"{match.namesakes} records share this name",
        evidence.inactive and "No longer active",
    )
    return tuple(reason for reason in found if isinstance(reason, str) and reason)
