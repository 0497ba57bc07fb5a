import random
from itertools import product

import pytest

from linking.names.candidates import candidate_pairs
from linking.names.cluster_names import Clustered, cluster_names
from linking.names.grouping import LINKAGES, TREE_FLOOR, group_names
from linking.names.linker import Linker
from linking.names.pool import Pool

BRANDS = ["Zorvex", "Quillon", "Tolliver", "Brambleby", "Vantrix"]
ENDINGS = ["", " Inc", " Ltd", " Pharmaceuticals", " Canada", " Oncology", " GmbH", " Japan", " Vaccines"]
BODIES = [f"{country} Ministry of Health" for country in ["Dutch", "Kenyan", "Danish"]] + ["Ministry of Health"]
NAMES = [brand + ending for brand in BRANDS for ending in ENDINGS] + BODIES + ["Zorvxe", "Zorvex/Quillon", "n/a", "N/A"]


def group(names, **options):
    return group_names(Pool(names), Linker.shipped(), **{"uses": [1] * len(names)} | options)


def partition(names, **options):
    heads = group(names, **options).group
    return {frozenset(name for name, own in zip(names, heads, strict=True) if own == head) for head in heads}


def test_variants_join_while_countries_joint_names_and_placeholders_stay_apart():
    companies = [{brand + ending for ending in ENDINGS} for brand in BRANDS]
    companies[0].add("Zorvxe")
    alone = [{name} for name in [*BODIES, "Zorvex/Quillon", "n/a", "N/A"]]
    assert partition(NAMES) == set(map(frozenset, companies + alone))


def test_an_acronym_that_the_pool_defines_joins_its_name():
    names = [
        "NISR",
        "NISR fellowship",
        "Northern Institute of Sleep Research (NISR)",
        "Northern Inst. of Sleep Research",
    ]
    assert len(partition(names)) == 1


@pytest.mark.parametrize("seed", range(5))
def test_row_order_changes_nothing(seed):
    def by_name(names):
        found = group(names, uses=[len(name) % 3 for name in names])
        return {
            name: (
                names[found.group[at]],
                found.joined_to[at] >= 0 and names[found.joined_to[at]],
                found.level[at],
                [(names[other], score) for other, score in found.neighbours[at]],
            )
            for at, name in enumerate(names)
        }

    assert by_name(random.Random(seed).sample(NAMES, len(NAMES))) == by_name(NAMES)


@pytest.mark.parametrize("threshold", [TREE_FLOOR, 0.3, 0.7, 0.95])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_cut_of_the_tree_equals_clustering_at_that_threshold(threshold, linkage):
    tree = group(NAMES, linkage=linkage)

    def root(name):
        return root(tree.joined_to[name]) if tree.level[name] >= threshold else name

    assert [root(name) for name in range(len(NAMES))] == group(
        NAMES, thresholds={"": threshold}, linkage=linkage
    ).group.tolist()


def test_conflicting_types_never_merge_but_are_neighbours():
    found = group(["Zorvex", "Zorvex Inc", "ZORVEX"], types=["corporation", "", "foundation"])
    assert found.group[0] != found.group[2]
    assert (found.joined_to == -1).sum() == len(set(found.group)) == 2
    assert found.neighbours[0][0] == (2, 1.0)


def test_thresholds_apply_by_type():
    names = ["Zorvex", "Zorvex Canada", "Quillon", "Quillon Canada"]
    found = partition(names, types=["hospital", "", "corporation", ""], thresholds={"hospital": 0.999})
    assert found == {frozenset(names[:1]), frozenset(names[1:2]), frozenset(names[2:])}


def test_evidence_links_unlike_names_but_no_placeholder():
    found = group(["Zorvex", "Quillon", "n/a"], uses=[1, 5, 9], evidence=[(1, 0, 0.9), (0, 1, 0.8), (0, 2, 1.0)])
    assert found.group.tolist() == [1, 1, 2]
    assert found.level.tolist() == [0.9, 0, 0]


def test_a_coders_slip_follows_its_name_into_a_large_cluster():
    names = ["Torvex", *(f"Zorvex{ending}" for ending in ENDINGS)]
    assert len(partition(names)) == 2
    assert len(partition(names, evidence=[(0, 1, 0.99)])) == 1


def test_a_public_body_of_another_country_stays_out():
    home = [
        f"{start}Northern Sleep Council{end}" for start in ["", "UK ", "British "] for end in ["", " (NSC)", " grant"]
    ]
    assert partition([*home, "Kenyan Northern Sleep Council"]) == {
        frozenset(home),
        frozenset(["Kenyan Northern Sleep Council"]),
    }


def test_neighbours_are_few_and_best_first():
    found = group(NAMES, evidence=[(0, NAMES.index("Zorvex/Quillon"), 0.3)])
    scores = [score for _, score in found.neighbours[0]]
    assert scores == sorted(scores, reverse=True)
    assert [NAMES[other] for other, _ in found.neighbours[0] if found.group[other] != found.group[0]] == [
        "Zorvex/Quillon"
    ]
    assert len(scores) == 5


def test_progress_only_advances_and_can_cancel():
    fractions = []
    group(NAMES, progress=lambda stage, fraction: fractions.append(fraction))
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1

    def cancel(stage, fraction):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        group(NAMES, progress=cancel)


def test_candidates_grow_with_the_names_even_when_all_share_one():
    units = ["".join(letters) for letters in product("bcdfghklmnprst", repeat=3)]
    left, _ = candidate_pairs(Pool(["Zorvex", *(f"Zorvex {unit}" for unit in units)]))
    assert len(units) < len(left) < 150 * len(units)


def test_cluster_names_answers_every_row():
    rows = [
        (" Zorvex  Inc", 2, ""),
        ("Zorvex", 3, "corporation"),
        ("Zorvex Inc", 2, ""),
        ("", 1, ""),
        ("n/a", 9, ""),
        ("Quillon", 1, ""),
    ]
    assert cluster_names(*zip(*rows, strict=True)) == [
        Clustered(" Zorvex  Inc", "1", "Zorvex Inc", "corporation"),
        Clustered("Zorvex", "1", "Zorvex Inc", "corporation"),
        Clustered("Zorvex Inc", "1", "Zorvex Inc", "corporation"),
        Clustered("", "", "", ""),
        Clustered("n/a", "", "", ""),
        Clustered("Quillon", "2", "Quillon", "corporation"),
    ]


@pytest.mark.parametrize(
    "names", [[], [""], ["A"], ["A", "B"], ["山西大学", "陕西大学"], ["x" * 1000, "ab " * 333, "🙂"]]
)
def test_cluster_names_keeps_odd_names_apart(names):
    assert len({row.cluster for row in cluster_names(names)}) == len(names)
