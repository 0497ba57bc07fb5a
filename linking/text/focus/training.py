"""Learn rules from counted cases: the shipped ones alone, or pooled with a study's answers."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from linking.text.focus.items import WORDING
from linking.text.focus.mining import apriori, m1
from linking.text.focus.rules import DATA, HeldOut, Rule, RuleSet

Case = tuple[frozenset[str], bool]
LEAST_SUPPORT = 0.01
LEAST_CONFIDENCE = 0.5
LONGEST_RULE = 3
# All the shipped cases together weigh as much as this many of a study's answers.
SHIPPED_WORTH = 300
FOLDS = 5


def learn(cases: Counter[Case]) -> RuleSet:
    items = list(WORDING)
    patterns = sorted({pattern for pattern, _ in cases}, key=sorted)
    present = np.array([[item in pattern for item in items] for pattern in patterns])
    holds = np.hstack([present, ~present])
    weights = np.array([[cases[pattern, False], cases[pattern, True]] for pattern in patterns])
    total = cases.total()
    mined = list(apriori(holds, weights, LEAST_SUPPORT * total, LEAST_CONFIDENCE, LONGEST_RULE))
    chosen, default = m1(mined, holds, weights)
    rules, left = [], np.ones(len(patterns), bool)
    for rule in chosen:
        left &= ~holds[:, rule.conditions].all(axis=1)
        has = tuple(items[at] for at in rule.conditions if at < len(items))
        lacks = tuple(items[at - len(items)] for at in rule.conditions if at >= len(items))
        rules.append(Rule(has, lacks, bool(rule.verdict), rule.right / total, rule.right / rule.covered))
    rest = weights[left if left.any() else ~left].sum(axis=0).tolist()
    return RuleSet((*rules, Rule((), (), bool(default), rest[default] / total, rest[default] / sum(rest))))


def save_cases(cases: Counter[Case], path: Path) -> None:
    lines = sorted(f"{count} {focus:d} {' '.join(sorted(items))}".strip() for (items, focus), count in cases.items())
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


@cache
def _shipped_cases() -> Counter[Case]:
    rows = map(str.split, (DATA / "cases.txt").read_text(encoding="utf-8").splitlines())
    return Counter({(frozenset(items), focus == "1"): int(count) for count, focus, *items in rows})


def _pooled(answers: Iterable[Case]) -> RuleSet:
    weight = round(_shipped_cases().total() / SHIPPED_WORTH)
    return learn(_shipped_cases() + Counter({case: count * weight for case, count in Counter(answers).items()}))


def f_score(truth: Sequence[bool], called: Sequence[bool]) -> float | None:
    both = sum(map(min, truth, called))
    return 2 * both / (sum(truth) + sum(called)) if any(truth) or any(called) else None


def retrain(examples: Iterable[tuple[Set[str], bool]]) -> RuleSet:
    """Rules for a study's (items, focus) answers, with their cross-validated score. With none, the shipped rules."""
    answers = [(frozenset(WORDING.keys() & items), bool(focus)) for items, focus in examples]
    if not answers:
        return RuleSet.shipped()
    answers.sort(key=lambda case: (sorted(case[0]), case[1]))
    Random(0).shuffle(answers)
    called = [False] * len(answers)
    for fold in range(min(FOLDS, len(answers))):
        rules = _pooled(case for at, case in enumerate(answers) if at % FOLDS != fold)
        called[fold::FOLDS] = [rules.judge(items).focus for items, _ in answers[fold::FOLDS]]
    truth, shipped = [focus for _, focus in answers], [RuleSet.shipped().judge(items).focus for items, _ in answers]
    return replace(_pooled(answers), held_out=HeldOut(len(answers), f_score(truth, called), f_score(truth, shipped)))
