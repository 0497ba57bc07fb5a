"""An ordered list of rules, of which the first that fits a term gives the verdict."""

import json
from collections.abc import Callable, Set
from dataclasses import asdict, dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from linking.text.focus.items import ITEMS

DATA = Path(__file__).parent / "data"


class Verdict(NamedTuple):
    focus: bool
    rule: str
    # Of the cases learned from, the share that fit the rule and have its verdict.
    support: float
    # Of those that fit the rule, the share that have its verdict.
    confidence: float

    @property
    def reason(self) -> str:
        return f"{self.rule} (support {self.support:.1%}, confidence {self.confidence:.0%})"


@dataclass(frozen=True)
class Rule:
    present: tuple[str, ...]
    absent: tuple[str, ...]
    focus: bool
    support: float
    confidence: float

    @cached_property
    def text(self) -> str:
        parts = [ITEMS[item][0] for item in self.present] + [ITEMS[item][1] for item in self.absent]
        text = "; ".join(parts) or "no other rule fits"
        return text[0].upper() + text[1:]


@dataclass(frozen=True)
class HeldOut:
    """Focus F on `n` answers, each judged by rules learned without it. None where no term is, or is called, a focus."""

    n: int
    f: float | None
    # The shipped rules, on the same answers.
    shipped_f: float | None


@dataclass(frozen=True)
class RuleSet:
    # The last has no conditions.
    rules: tuple[Rule, ...]
    held_out: HeldOut | None = None

    @staticmethod
    @cache
    def shipped() -> "RuleSet":
        return RuleSet.from_json((DATA / "rules.json").read_text(encoding="utf-8"))

    def judge(self, items: Set[str]) -> Verdict:
        return self._remembered(frozenset(items))

    @cached_property
    def _remembered(self) -> Callable[[frozenset[str]], Verdict]:
        return lru_cache(maxsize=1 << 15)(self._first_fitting)

    def _first_fitting(self, have: frozenset[str]) -> Verdict:
        rule = next(rule for rule in self.rules if have.issuperset(rule.present) and have.isdisjoint(rule.absent))
        return Verdict(rule.focus, rule.text, rule.support, rule.confidence)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "RuleSet":
        stored = json.loads(text)
        rules = (Rule(**rule | {key: tuple(rule[key]) for key in ("present", "absent")}) for rule in stored["rules"])
        return cls(tuple(rules), stored["held_out"] and HeldOut(**stored["held_out"]))
