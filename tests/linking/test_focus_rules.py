import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from linking.text.focus import RuleSet, TermList, read_terms, retrain
from linking.text.focus.items import ITEMS
from linking.text.focus.mentions import find_mentions
from linking.text.focus.mining import apriori, m1
from linking.text.focus.training import CLASS_WEIGHTS, learn, shipped_cases
from linking.text.focus.wording import wording_cues


def random_cases(seed):
    pick = random.Random(seed)
    cases = []
    for _ in range(pick.randint(1, 40)):
        has = frozenset(item for item in range(6) if pick.random() < 0.5)
        cases.append((has, int(pick.random() < 0.15 + 0.35 * len(has & {0, 1}))))
    return cases, pick.randint(1, 4), pick.choice([0, 0.5, 0.75]), pick.randint(1, 5)


def every_rule(cases, least, confidence, longest):
    for conditions in (each for size in range(1, longest + 1) for each in combinations(range(6), size)):
        classes = [label for has, label in cases if has >= set(conditions)]
        for verdict in (0, 1):
            if (right := classes.count(verdict)) >= least and right >= confidence * len(classes):
                yield conditions, verdict, right, len(classes)


def plain_m1(rules, cases, least_new):
    chosen, left, lists = [], cases, []

    def note():
        default = int(2 * sum(label for _, label in left) > len(left))
        called = [next((rule[1] for rule in chosen if has >= set(rule[0])), default) for has, _ in cases]
        lists.append(
            (sum(call != label for call, (_, label) in zip(called, cases, strict=True)), list(chosen), default)
        )

    note()
    for rule in sorted(rules, key=lambda r: (-Fraction(r[2], r[3]), -r[2], len(r[0]), r[0], r[1])):
        if sum(has >= set(rule[0]) and label == rule[1] for has, label in left) >= least_new:
            chosen.append(rule)
            left = [case for case in left if not case[0] >= set(rule[0])]
            note()
    return min(lists, key=lambda each: each[0])[1:]


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize(("class_weights", "least_new"), [((1, 1), 1), (CLASS_WEIGHTS, 2.5), (CLASS_WEIGHTS, 4)])
def test_apriori_and_m1_match_brute_force(seed, class_weights, least_new):
    """As the paper has them, and as the shipped rules do. Brute force weighs a case by repeating it."""
    cases, *settings = random_cases(seed)
    counts, patterns = Counter(cases), list({has for has, _ in cases})
    holds = np.array([[item in has for item in range(6)] for has in patterns])
    weights = np.array([[counts[has, 0], counts[has, 1]] for has in patterns]) * class_weights
    cases = [case for case in cases for _ in range(class_weights[case[1]])]
    mined, expected = list(apriori(holds, weights, *settings)), list(every_rule(cases, *settings))
    assert sorted(mined) == sorted(expected)
    assert m1(mined, holds, weights, least_new) == plain_m1(expected, cases, least_new)


def test_the_shipped_rules_follow_from_the_shipped_counts():
    assert learn(shipped_cases()) == RuleSet.shipped()


def test_a_rules_figures_count_the_cases_that_it_fits():
    cases = shipped_cases()
    for rule in RuleSet.shipped().rules[:-1]:
        fitting = Counter()
        for (items, focus), count in cases.items():
            fitting[focus] += count * (items.issuperset(rule.present) and items.isdisjoint(rule.absent))
        assert rule.support == pytest.approx(fitting[rule.focus] / cases.total())
        assert rule.confidence == pytest.approx(fitting[rule.focus] / fitting.total())


TERMS = TermList([("z", "zorvamide"), ("q", "quillotex")])
TITLE = "Zorvamide for migraine"
ABSTRACT = (
    "BACKGROUND: Migraine is common. Many patients take quillotex. OBJECTIVE: To test zorvamide (ZVM). "
    "METHODS: We gave ZVM to 80 adults. RESULTS: Attacks fell with ZVM. CONCLUSIONS: ZVM prevents migraine."
)


def test_the_drug_under_trial_is_the_focus():
    studied, other = read_terms(TITLE, ABSTRACT, TERMS)
    assert studied.items >= {"title", "goal", "method", "result", "implication", "often"}
    assert other.items & {"title", "fact", "method", "rival"} == {"fact", "rival"}
    verdicts = [RuleSet.shipped().judge(each.items) for each in (studied, other)]
    assert [verdict.focus for verdict in verdicts] == [True, False]
    true_of_it = {words[item not in studied.items] for item, words in ITEMS.items()}
    assert set(verdicts[0].rule.lower().split("; ")) <= true_of_it
    assert f"confidence {verdicts[0].confidence:.0%}" in verdicts[0].reason


def test_a_terms_wording_knows_its_kin_and_the_titles_other_terms():
    terms = TermList([("genus", "Serratia"), ("species", "Serratia marcescens"), ("drug", "zorvamide")])
    text = "Zorvamide against Serratia", "We grew Serratia marcescens."
    rows = wording_cues(*text, find_mentions(*text, terms), [frozenset()] * 3)
    assert [{cue for cue in row if " kin " in cue or " beside " in cue} for row in rows] == [
        {"title: beside serratia"},
        {"title: beside zorvamide", "title: longer kin in abstract"},
        {"abstract: beside zorvamide", "abstract: beside serratia", "abstract: shorter kin in title"},
    ]


@pytest.mark.parametrize("abstract", ["", " \n", "RESULTS:", "...", "\ud800", "頭痛"])
def test_without_an_abstract_the_title_alone_is_read(abstract):
    (found,) = read_terms(TITLE, abstract, TERMS)
    assert found.mentions == (("title", 0, 9),)
    assert RuleSet.shipped().judge(found.items).focus
    assert read_terms("", abstract, TERMS) == read_terms(TITLE, abstract, TermList([])) == []


def study_answers(count, is_focus):
    drawn = random.Random(1).sample(sorted(shipped_cases().elements(), key=lambda case: sorted(case[0])), count)
    return [(items, is_focus(items, focus)) for items, focus in drawn]


def test_retraining_learns_a_studys_own_idea_of_focus():
    answers = study_answers(800, lambda items, _: "title" in items or "method" in items)
    rules = retrain(answers)
    assert rules.held_out.n == 800
    assert rules.held_out.f > rules.held_out.shipped_f + 0.1
    assert RuleSet.from_json(rules.to_json()) == rules


def test_a_few_careless_answers_do_not_undo_the_shipped_rules():
    pick = random.Random(0)
    answers = study_answers(30, lambda _, focus: focus != (pick.random() < 0.2))
    rules, cases = retrain(answers), shipped_cases()
    same = sum(n for (items, _), n in cases.items() if rules.judge(items).focus == RuleSet.shipped().judge(items).focus)
    assert same > 0.93 * cases.total()
    assert retrain(reversed(answers)) == rules


def test_retraining_with_next_to_nothing():
    assert retrain([]) == RuleSet.shipped()
    rules = retrain([(frozenset({"rival", "no longer an item"}), False)])
    assert (rules.held_out.n, rules.held_out.f) == (1, None)
    assert {item for rule in rules.rules for item in rule.present + rule.absent} <= ITEMS.keys()
