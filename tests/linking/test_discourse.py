from itertools import pairwise, product

import numpy as np
import pytest

from linking.text.discourse import LABELS, tag
from linking.text.discourse.chain import expected_transitions, marginals
from linking.text.discourse.model import shipped
from linking.text.discourse.outline import sentences


def outline(text):
    return [(text[span.start : span.end], span.section) for span in sentences(text)]


def test_abbreviations_and_decimals_end_no_sentence():
    parts = ["E. coli grew 2.5 times (Lee et al. 2001) vs. Salmonella.", "Was it\nvitamin D?", "mRNA rose."]
    assert outline(" ".join(parts)) == [(part, "") for part in parts]


@pytest.mark.parametrize(
    "text",
    [
        "METHODS: We gave it. RESULTS: It worked.",
        "Materials and methods: We gave it.Main results: It worked.",
        "Methods\nWe gave it.\n\nResults\nIt worked.",
        "Study\u00a0design\u00a0: We gave it.\u00a0Main\u00a0results: It worked.",
        "Methods. We gave it. Results. It worked.",
        "Methods.We gave it. Results.It worked.",
        "METHODS We gave it. RESULTS It worked.",
        "Methods We gave it. Results It worked.",
        "DESIGN, SETTING, AND PARTICIPANTS: We gave it. Findings - It worked.",
        "Methods: We gave it. MEASUREMENTS AND MAIN RESULTS: It worked.",
    ],
)
def test_headings_as_journals_write_them(text):
    assert outline(text) == [("We gave it.", "methods"), ("It worked.", "results")]


@pytest.mark.parametrize(
    "text",
    [
        "Results were good.",
        "Patients had three signs: pain, fever and rash.",
        "HIV: a review.",
        "Patients With HIV died.",
    ],
)
def test_a_sentence_is_no_heading(text):
    assert outline(text) == [(text, "")]


TRIAL = [
    ("Migraine is a common cause of disability.", "fact"),
    ("The aim of this study was to assess whether zorvamide prevents attacks.", "goal"),
    ("We randomly assigned 240 adults to zorvamide or placebo for 12 weeks.", "method"),
    ("The primary outcome was the number of headache days.", "method"),
    ("Headache days fell by 3.1 with zorvamide and by 1.2 with placebo (p < 0.01).", "result"),
    ("These findings suggest that zorvamide is an effective treatment.", "implication"),
]


def test_an_abstract_without_headings_is_tagged_by_the_model():
    text = " ".join(sentence for sentence, _ in TRIAL)
    assert [(text[each.start : each.end], each.label) for each in tag(text)] == TRIAL


def test_headings_outrank_the_model():
    text = f"RESULTS: {TRIAL[2][0]} {TRIAL[3][0]} METHODS: {TRIAL[4][0]} FUNDING: Zorvane."
    assert [each.label for each in tag(text)] == ["result", "result", "method", "none"]


def test_a_lone_heading_does_not_claim_the_whole_abstract():
    text = "Background: " + " ".join(sentence for sentence, _ in TRIAL)
    assert [each.label for each in tag(text)][2:] == [label for _, label in TRIAL[2:]]


def test_the_papers_labels_on_clauses():
    clauses = [
        "To test whether Zrv1 binds actin",
        "we stained fixed cells with phalloidin.",
        "Zrv1 was found at the cortex (Fig. 2).",
    ]
    chances = shipped().probabilities(clauses)["labels"]
    assert [LABELS[at] for at in chances.argmax(axis=1)] == ["goal", "method", "result"]


@pytest.mark.parametrize("steps", [1, 2, 4])
def test_the_chain_matches_a_sum_over_every_labelling(steps):
    random = np.random.default_rng(steps)
    scores, transitions = random.normal(size=(steps, 3)), random.normal(size=(3, 3))
    chances, moves = np.zeros((steps, 3)), np.zeros((3, 3))
    for path in product(range(3), repeat=steps):
        odds = np.exp(scores[range(steps), path].sum() + sum(transitions[pair] for pair in pairwise(path)))
        chances[range(steps), path] += odds
        for pair in pairwise(path):
            moves[pair] += odds
    found, expected = marginals(scores[:, None], transitions), expected_transitions(scores[:, None], transitions)
    assert found[:, 0] == pytest.approx(chances / chances[0].sum())
    assert expected == pytest.approx(moves / chances[0].sum())
