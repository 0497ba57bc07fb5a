"""Learn rules from counted cases: the shipped ones alone, or pooled with a study's answers."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from linking.text.focus.items import ITEMS
from linking.text.focus.mining import Mined, apriori, covering, m1
from linking.text.focus.rules import DATA, HeldOut, Rule, RuleSet

Case = tuple[frozenset[str], bool]
LEAST_SUPPORT = 0.01
# The paper takes a rule that is right about one further case, which gives hundreds that add nothing.
LEAST_NEW = 0.005
LEAST_CONFIDENCE = 0.5
LONGEST_RULE = 3
# Of a background and a focus case. A missed focus hides a conflict, while a false one costs a coder a key press.
CLASS_WEIGHTS = (1, 2)
# All the shipped cases together weigh as much as this many of a study's answers.
SHIPPED_WORTH = 300
FOLDS = 5


def learn(cases: Counter[Case]) -> RuleSet:
    items = list(ITEMS)
    patterns = sorted({pattern for pattern, _ in cases}, key=sorted)
    present = np.array([[item in pattern for item in items] for pattern in patterns])
    holds = np.hstack([present, ~present])
    counts = np.array([[cases[pattern, False], cases[pattern, True]] for pattern in patterns])
    weights, total = counts * CLASS_WEIGHTS, cases.total()
    mined = list(apriori(holds, weights, LEAST_SUPPORT * weights.sum(), LEAST_CONFIDENCE, LONGEST_RULE))
    chosen, default = m1(mined, holds, weights, LEAST_NEW * weights.sum())

    def left_by(rules: list[Mined]) -> NDArray[np.bool_]:
        left = np.ones(len(patterns), bool)
        for rule in rules:
            left &= ~holds[:, rule.conditions].all(axis=1)
        return left

    def worded(conditions: tuple[int, ...], verdict: int, rows: NDArray[np.bool_]) -> Rule:
        has = tuple(items[at] for at in conditions if at < len(items))
        lacks = tuple(items[at - len(items)] for at in conditions if at >= len(items))
        right = int(counts[rows, verdict].sum())
        return Rule(has, lacks, bool(verdict), right / total, right / max(1, int(counts[rows].sum())))

    # Further rules that agree with the default change no verdict, and give a better reason than "no other rule fits".
    left = left_by(chosen)
    agreeing = (rule for rule in mined if rule.verdict == default and len(rule.conditions) < LONGEST_RULE)
    explained = chosen + [rule for rule, _ in covering(agreeing, holds[left], weights[left])]
    rules = [worded(rule.conditions, rule.verdict, ~left_by([rule])) for rule in explained]
    return RuleSet((*rules, worded((), default, left)))


def save_cases(cases: Counter[Case], path: Path) -> None:
    lines = sorted(f"{count} {focus:d} {' '.join(sorted(items))}".strip() for (items, focus), count in cases.items())
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


@cache
def shipped_cases() -> Counter[Case]:
    rows = map(str.split, (DATA / "cases.txt").read_text(encoding="utf-8").splitlines())
    return Counter({(frozenset(items), focus == "1"): int(count) for count, focus, *items in rows})


def _pooled(answers: Iterable[Case]) -> RuleSet:
    weight = round(shipped_cases().total() / SHIPPED_WORTH)
    return learn(shipped_cases() + Counter({case: count * weight for case, count in Counter(answers).items()}))


def f_score(truth: Sequence[bool], called: Sequence[bool]) -> float | None:
    both = sum(map(min, truth, called))
    return 2 * both / (sum(truth) + sum(called)) if any(truth) or any(called) else None


def retrain(examples: Iterable[tuple[Set[str], bool]]) -> RuleSet:
    """Rules for a study's (items, focus) answers, with their cross-validated score. With none, the shipped rules."""
    answers = [(frozenset(ITEMS.keys() & items), bool(focus)) for items, focus in examples]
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
