"""Examine the candidates of a name: the evidence for each, and how it stands among its rivals."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from linking.names.countries import MARK
from linking.names.words import AWARD_WORDS, KINDS, UNIT_WORDS
from linking.registry.candidates import AliasIndex, Match, Query
from linking.registry.evidence import Evidence
from linking.registry.hierarchy import GOVERNMENTS
from linking.registry.wording import bare_name, is_variant, letters_of, stem, words_of

EQUAL_FIT = 0.05
_KIND_OF = {word: kind for kind, words in KINDS.items() for word in words}
_SCHEME_WORDS = AWARD_WORDS | set(
    words_of(
        "research fund foundation program plan scheme key talent young youth innovation initiative start up startup "
        "open special major basic fundamental scientific science internal seed pilot grants endowment deanship office "
        "vice chancellor graduate faculty school excellence development high level outstanding distinguished"
    )
)


class Examined(NamedTuple):
    """A name's candidates, each with its evidence and its row of `FEATURES`."""

    matches: Sequence[Match]
    evidence: list[Evidence]
    rows: NDArray[np.float32]


_AMONG_RIVALS = (
    "fit",
    "fit_behind_best",
    "explained_behind_best",
    "fame_among_equals",
    "equals",
    "inside_longer_alias",
    "parent_is_named",
    "child_is_named",
    "another_is_named",
    "parent_is_equal",
    "fame_behind_best",
    "is_most_famous",
    "leads_namesakes",
    "another_is_verbatim",
)
FEATURES = (*Evidence._fields, *_AMONG_RIVALS)
NAMES_ANOTHER = FEATURES.index("another_is_named")


class _Profile(NamedTuple):
    """The words that an entity accounts for."""

    own: frozenset[str]
    places: frozenset[str]
    parents: frozenset[str]
    parent_positions: frozenset[int]
    letters: list[str]


class _Rarities(dict[str, float]):
    def __init__(self, index: AliasIndex) -> None:
        self._index = index

    def __missing__(self, word: str) -> float:
        self[word] = self._index.rarity(word)
        return self[word]


class Examiner:
    def __init__(self, index: AliasIndex) -> None:
        self._index, self._knowledge = index, index.knowledge
        self._profiles: dict[int, _Profile] = {}
        self._rarity = _Rarities(index)

    @cached_property
    def _places(self) -> frozenset[str]:
        places = map(words_of, {place for entity in self._knowledge for place in entity.places})
        return frozenset(words[0] for words in places if len(words) == 1) - _SCHEME_WORDS - _KIND_OF.keys()

    def _own_words(self, position: int) -> Iterable[str]:
        acronyms = " ".join(self._knowledge.entities[position].acronyms)
        return [*" ".join(self._index.aliases_of[position]).split(), *words_of(acronyms)]

    def _profile(self, position: int) -> _Profile:
        if position not in self._profiles:
            entity = self._knowledge.entities[position]
            parents = [self._knowledge.position[parent.id] for parent in self._knowledge.related(entity, "parent")]
            self._profiles[position] = _Profile(
                frozenset([*self._own_words(position), MARK + entity.country]),
                frozenset(words_of(" ".join(entity.places))),
                frozenset(each for parent in parents for each in self._own_words(parent)),
                frozenset(parents),
                [letters_of(bare_name(entity, name)) for name in (*entity.names, *entity.acronyms)],
            )
        return self._profiles[position]

    def examine(self, query: Query, matches: Sequence[Match]) -> Examined:
        evidence = [self._evidence(query, match) for match in matches]
        return Examined(matches, evidence, self._rows(matches, evidence))

    def _evidence(self, query: Query, match: Match) -> Evidence:
        entity, profile, rarity = self._knowledge.entities[match.entity], self._profile(match.entity), self._rarity
        words, aliases = query.words, self._index.aliases_of[match.entity]
        acronym = words_of(match.acronym) if match.acronym else ()
        alias = acronym if acronym == words else match.alias or acronym
        text, alias_text = " ".join(words), " ".join(alias)
        unmatched = {stem(word): word for word in alias if word not in words}
        variants = {
            word: other
            for word in words
            if word not in alias and (other := unmatched.get(stem(word))) and is_variant(word, other)
        }
        variant_weights = [min(rarity[word], rarity[other]) for word, other in variants.items()]
        shared = [rarity[word] for word in dict.fromkeys(words) if word in alias] + variant_weights
        others = [word for word in words if word not in alias and word not in variants]
        extra = [word for word in others if word not in profile.own and word not in profile.places]
        unexplained = [word for word in extra if word not in profile.parents]
        missing = [word for word in unmatched.values() if word not in variants.values()]
        extra_weights, missing_weights = [rarity[word] for word in unexplained], [rarity[word] for word in missing]
        weight, shared_weight = sum([rarity[word] for word in dict.fromkeys(words)]) or 1, sum(shared)
        countries = [word[1:] for word in words if word[0] == MARK]
        part = max(query.parts, key=lambda part: len(set(part).intersection(alias)), default=words)
        main = aliases[0].split() if aliases else ()
        start, end = match.span or (0, len(words))
        initials = "".join([word[0] for word in alias])
        return Evidence(
            similarity=match.similarity,
            same_words=words == match.alias,
            same_word_set=not others and not missing,
            holds_alias=match.span is not None,
            alias_is_part=alias in query.parts,
            starts_name=words[:1] == alias[:1],
            ends_name=words[-1:] == alias[-1:],
            is_main_name=bool(aliases) and alias_text == aliases[0],
            spelling=fuzz.ratio(text, alias_text) / 100,
            sorted_spelling=fuzz.token_sort_ratio(" ".join(part), alias_text) / 100,
            name_covered=shared_weight / weight,
            alias_covered=min(1, shared_weight / (sum([rarity[word] for word in dict.fromkeys(alias)]) or 1)),
            name_explained=max(0, 1 - sum(extra_weights) / weight),
            shared_weight=min(shared_weight, 3),
            rarest_shared=max(shared, default=0),
            extra_weight=min(sum(extra_weights), 3),
            rarest_extra=max(extra_weights, default=0),
            missing_weight=min(sum(missing_weights), 3),
            rarest_missing=max(missing_weights, default=0),
            extra_beside_alias=min(sum([rarity[word] for word in unexplained if word in part]), 2),
            extra_beyond_scheme=min(sum([rarity[word] for word in unexplained if word not in _SCHEME_WORDS]), 2),
            extra_place=not self._places.isdisjoint(unexplained),
            missing_place=any(word in self._places or word[0] == MARK for word in missing),
            extra_kind=any(word in _KIND_OF and word not in _SCHEME_WORDS for word in unexplained),
            missing_kind=not _KIND_OF.keys().isdisjoint(missing),
            extra_unit=not UNIT_WORDS.isdisjoint(unexplained),
            same_country=entity.country in countries,
            other_country=bool(entity.country) and entity.country not in countries and _has_country(unexplained),
            same_place=not profile.places.isdisjoint(others),
            names_parent=len(extra) > len(unexplained),
            has_acronym=bool(acronym),
            acronym_is_name=bool(acronym) and acronym == words,
            acronym_length=min(len(match.acronym), 7) / 7,
            other_acronym=not acronym and any(text.isupper() for text in query.acronyms.values()),
            namesakes=math.log(max(match.namesakes, 1)),
            name_length=math.log(min(max(len(words), 1), 15)),
            alias_length=math.log(max(len(alias), 1)),
            mended=query.mended > 0,
            inactive=entity.status == "inactive",
            company="company" in entity.types,
            education="education" in entity.types,
            government="government" in entity.types,
            variant_weight=min(sum(variant_weights), 2),
            variant_place=not self._places.isdisjoint(variants.values()),
            main_name_covered=sum([word in words for word in main]) / (len(main) or 1),
            name_in_any_alias=sum([rarity[word] for word in dict.fromkeys(words) if word in profile.own]) / weight,
            acronym_is_part=acronym in query.parts,
            acronym_as_written=match.acronym in entity.acronyms,
            spells_initials=len(initials) > 2 and initials in others,
            extra_before=start > 0 and words[start - 1] in unexplained and words[start - 1] in part,
            extra_after=end < len(words) and words[end] in unexplained and words[end] in part,
            standing=self._index.standing[match.entity],
            extra_foundation="foundation" in unexplained,
            ministry=not GOVERNMENTS.isdisjoint(alias),
            verbatim=query.letters in profile.letters,
            verbatim_main_name=query.letters == profile.letters[0],
            rarest_beyond_scheme=max([rarity[word] for word in unexplained if word not in _SCHEME_WORDS], default=0),
        )

    def _rows(self, matches: Sequence[Match], evidence: Sequence[Evidence]) -> NDArray[np.float32]:
        fits = [each.fit for each in evidence]
        best_fit, best_explained = max(fits, default=0), max((each.name_explained for each in evidence), default=0)
        fames = [self._index.fame[match.entity] for match in matches]
        parents = [self._profile(match.entity).parent_positions for match in matches]
        named = [
            (match, parents[k])
            for k, (match, each) in enumerate(zip(matches, evidence, strict=True))
            if (match.span and each.shared_weight > 0.7) or (match.acronym and each.acronym_length > 0.5)
        ]
        verbatim = [k for k, each in enumerate(evidence) if each.verbatim]
        rows = []
        for match, each, fit, fame, own_parents in zip(matches, evidence, fits, fames, parents, strict=True):
            equals = [k for k, other in enumerate(fits) if other >= fit - EQUAL_FIT and matches[k] is not match]
            others = [(other, above) for other, above in named if other is not match]
            rivals = (
                fit,
                best_fit - fit,
                best_explained - each.name_explained,
                max(-4, min(4, fame - max([fames[k] for k in equals]))) if equals else 0,
                math.log1p(len(equals)),
                any(_inside(match.span, other.span) for other, _ in others),
                any(other.entity in own_parents for other, _ in others),
                any(match.entity in above for _, above in others),
                any(other.span != match.span for other, _ in others),
                any(matches[k].entity in own_parents for k in equals),
                min(3, max([other for k, other in enumerate(fames) if fits[k] >= fit - 0.25]) - fame),
                all(fames[k] < fame for k in equals),
                min(4, max(0, fame - max([fames[k] for k in verbatim if matches[k] is not match], default=0)))
                * (each.verbatim and len(equals) > 0),
                bool(verbatim) and not each.verbatim,
            )
            rows.append(each + rivals)
        return np.array(rows, dtype=np.float32).reshape(len(rows), len(FEATURES))


def _has_country(words: Iterable[str]) -> bool:
    return any(word[0] == MARK for word in words)


def _inside(span: tuple[int, int] | None, other: tuple[int, int] | None) -> bool:
    return bool(span and other and span != other and other[0] <= span[0] and span[1] <= other[1])
