import pytest

from linking.names import thesis
from linking.names.cluster_names import cluster_names
from linking.names.pool import Pool


def features(a, b):
    return dict(zip(thesis.FEATURES, thesis.feature_matrix(Pool([a, b]), [0], [1])[0], strict=True))


def test_features_worked_on_paper():
    found = features("Zorvex North Star", "Zorvex North Star Kenya")
    assert list(found.values()) == pytest.approx([6, 3 / 4, 2 / 3, 1 / 2, 0, 1, 0, 0, 1])


@pytest.mark.parametrize(
    ("a", "b", "feature", "expected"),
    [
        ("Zorvex & Co. Inc", " zorvex and company Incorporated", "levenshtein_distance", 0),
        ("NISR grant", "The Northern Institute for Sleep Research, Harwick", "acronym", True),
        ("Nisr", "Northern Institute for Sleep Research", "acronym", False),
        ("SRC", "Northern Institute for Sleep Research", "acronym", False),
        ("Zorv", "Zorvex", "substring", False),
        ("Dutch Sleep Fund", "Sleep Fund of the Netherlands", "same_country", True),
        ("Dutch Sleep Fund", "South African Sleep Fund", "different_countries", True),
        ("New England Sleep Fund", "Sleep Fund", "one_country", False),
    ],
)
def test_flags(a, b, feature, expected):
    assert features(a, b)[feature] == features(b, a)[feature] == expected


def clusters(names, **options):
    return [row.cluster for row in cluster_names(names, **options)]


def test_the_baseline_has_none_of_the_default_rules():
    names = ["Zorvex", "Zorvex/Pelturis", "Harwick Sleep Trust"]
    assert clusters(names, method="thesis") == ["1", "1", "2"]
    assert len(set(clusters(names))) == 3


def test_conflicting_types_stay_apart():
    assert clusters(["Zorvex", "ZORVEX"], types=["corporation", "foundation"], method="thesis") == ["2", "1"]


@pytest.mark.parametrize("names", [[], [""], ["A", "🙂"]])
def test_next_to_nothing(names):
    assert len(clusters(names, method="thesis")) == len(names)
