"""Invented variants of real names, which teach the rules of the thesis's section 3.1 that the gold holds too rarely."""

import random
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from linking.names.countries import MARK
from linking.names.normalise import STOP_WORDS, tidy
from linking.names.pool import Pool
from linking.names.words import KINDS, UNIT_WORDS, word_statistics

_SLIPS = 1500
_REWORDINGS = 500
_UNITS = ("Department of {}", "Division of {}", "{} Unit", "Center for {}", "School of {}", "{} Program", "{}")
_WRAPPERS = ("{name}, {unit}", "{unit}, {name}", "{unit} at the {name}", "{name} {unit}", "{unit} of the {name}")
_AWARDS = ("{name} {unit} Award", "{unit} Fellowship from the {name}", "{name} ({unit} grant)", "{name} {unit} Board")
_COUNTRIES = ("Canada", "Japan", "Germany", "UK", "USA", "France", "Australia", "Spain", "Italy", "Sweden", "Europe")
_JOINERS = ("/", " / ", " and ", "-", " & ", " and the ")


class Variant(NamedTuple):
    first: str
    second: str
    same: bool
    kind: str


def mistype(name: str, rng: random.Random) -> str:
    at, letter = rng.randrange(len(name) - 1), rng.choice(string.ascii_lowercase)
    before, here, after = name[:at], name[at], name[at + 1 :]
    swapped = before + after[0] + here + after[1:]
    return tidy(
        rng.choice([before + after, before + letter + after, before + letter + here + after, swapped, name[:-1]])
    )


def invent(pool: Pool, uses: Sequence[int], rng: random.Random) -> Iterator[Variant]:
    def draw(allowed: np.ndarray, count: int = _REWORDINGS, power: float = 0.5) -> list[str]:
        return rng.choices(pool.names, (allowed & ~pool.placeholders) * np.power(uses, power), k=count)

    for name in draw(pool.lengths > 3, _SLIPS, power=0.8):
        yield Variant(name, mistype(name, rng), True, "slip")

    plain = (
        np.array([len(parts) == 1 for parts in pool.parts.cores])
        & (pool.words.sizes <= 5)
        & ~pool.holds_any(UNIT_WORDS)
    )
    distinctive = plain & (pool.name_weight > 0.5)
    bodies = distinctive & pool.public
    brands = distinctive & ~pool.institutional & (pool.words.sizes <= 2) & (pool.countries.sizes == 0)
    kinds = frozenset().union(*KINDS.values())
    everyday = (
        (pool.words.rarity < 0.7) & (pool.words.frequencies > 5) & (pool.words.is_place + pool.words.is_number == 0)
    )
    topics = [
        w.title() for w, yes in zip(pool.words.items, everyday, strict=True) if yes and w[0] != MARK and w not in kinds
    ]
    places = sorted(place.title() for place in word_statistics().places.intersection(pool.words.items))

    def unit() -> str:
        return rng.choice(_UNITS).format(" ".join(rng.sample(topics, rng.choice([1, 2, 2, 3]))))

    for name, other in zip(draw(bodies), draw(bodies), strict=True):
        wrapper, part = rng.choice([*_WRAPPERS, *_AWARDS]), unit()
        yield Variant(name, wrapper.format(name=name, unit=part), True, "reworded")
        if rng.random() < 0.3:
            here, there = (wrapper.format(name=body, unit=part) for body in (name, other))
            yield Variant(here, there, False, "reworded")
    for name in draw(brands):
        place = rng.choice([f" {rng.choice(_COUNTRIES)}", f", {rng.choice(places)}, {rng.choice(_COUNTRIES)}"])
        yield Variant(name, name + place, True, "reworded")
    words = brands & (pool.lengths >= 5) & np.array([name.isalpha() for name in pool.names])
    for name, other in zip(draw(words, power=0), draw(words, power=0), strict=True):
        namesake = rng.choice([other[0] + name[1:], name[:4] + other[-3:], other[:2] + name[2:]])
        if namesake[0] != name[0] or OSA.distance(name, namesake) > 1:
            yield Variant(name, namesake, False, "reworded")
    for name in draw(distinctive & (pool.words.sizes >= 4), _REWORDINGS // 2):
        initials = "".join(word[0] for word in name.split() if word.lower() not in STOP_WORDS).upper()
        yield Variant(name, initials, True, "reworded")
    for name in draw(plain & (pool.name_weight > 0.3) & np.array([name.count(" of ") == 1 for name in pool.names])):
        body, _, subject = name.partition(" of ")
        yield Variant(name, f"{subject} {body}", True, "reworded")
    for name, other in zip(draw(brands | bodies, power=1), draw(brands | bodies), strict=True):
        yield Variant(name, rng.choice(_JOINERS).join(rng.sample([name, other], 2)), False, "reworded")
