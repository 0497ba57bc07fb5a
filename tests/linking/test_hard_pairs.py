"""Each rule of the thesis's section 3.1, both ways, on invented names. The names that the rule needs known come too."""

import pytest

from linking.names.cluster_names import cluster_names

KNOWN = [f"{brand}{end}" for brand in ["Quillon", "Vantrix"] for end in ["", " Inc", " Ltd", " Japan"]]
HARD_PAIRS = {
    "spelling": (
        [("Brambleby", "Brambelby"), ("Zorvexia", "Zorvexi"), ("Société Murène", "Societe Murene")],
        [("Zorvex", "Torvex"), ("Austrian Sleep Society", "Australian Sleep Society"), ("QZA", "QZH")],
    ),
    "acronyms": (
        [("NISR", "Northern Institute of Sleep Research"), ("N.I.S.R.", "NISR"), ("NISR's Sleep Unit", "NISR")],
        [("NISR", "Northern Institute of Dream Studies"), ("NISR", "NIDS")],
    ),
    "abbreviations": (
        [("Zorvex Corp", "Zorvex Corporation"), ("Harwick Univ. Hosp.", "Harwick University Hospital")],
        [("Zorvex Corp", "Murrow Corp"), ("Harwick Univ.", "Harwick Hosp.")],
    ),
    "units": (
        [
            ("Harwick Hospital", "Harwick Hospital, Division of Cardiology"),
            ("University of Harwick", "Department of Surgery, University of Harwick"),
            ("Tolliver Trust", "Senior Fellowship from the Tolliver Trust (grant 063663)"),
        ],
        [
            ("Department of Surgery, University of Harwick", "Department of Surgery, University of Oskby"),
            ("University of Harwick", "Harwick State University"),
            ("Boreal Research Council", "Boreal Research Council for Forestry"),
        ],
    ),
    "places": (
        [("Zorvex Ltd", "Zorvex GmbH, Karlsruhe, Germany"), ("Kenyan Ministry of Sleep", "Ministry of Sleep of Kenya")],
        [
            ("Kenyan Ministry of Sleep", "Dutch Ministry of Sleep"),
            ("Children's Hospital Boston", "Children's Hospital Toronto"),
        ],
    ),
    "partnerships": (
        [("Quillon/Vantrix", "Vantrix / Quillon"), ("Murrow & Oskby", "Murrow and Oskby")],
        [
            ("Quillon", "Quillon/Vantrix"),
            ("Vantrix", "Quillon and Vantrix"),
            ("Tolliver Trust", "Tolliver Trust and Harwick Sleep Foundation"),
        ],
    ),
    "translations": (
        [("Universität Harwick", "University of Harwick"), ("Universitätsklinikum Oskby", "Oskby University Hospital")],
        [("Ministry of Health", "Ministerio de Salud"), ("Universität Harwick", "University of Oskby")],
    ),
    "other scripts": (
        [("Институт сна", "ИНСТИТУТ СНА"), ("山西大学", "山西大学。"), ("Ίδρυμα Ύπνου", "Ίδρυμα  Ύπνου.")],
        [("Институт сна", "Институт моря"), ("山西大学", "陕西大学"), ("معهد النوم", "معهد البحر")],
    ),
    "one letter": ([("Q", "q"), ("Q", "Q.")], [("Q", "Z"), ("Q", "Quillon"), ("Hospital A", "Hospital B")]),
}


def together(a, b):
    first, second, *_ = cluster_names([a, b, *KNOWN])
    return first.cluster == second.cluster != ""


@pytest.mark.parametrize(
    ("rule", "a", "b", "same"),
    [
        (rule, a, b, same)
        for rule, sides in HARD_PAIRS.items()
        for same, pairs in zip([True, False], sides, strict=True)
        for a, b in pairs
    ],
)
def test_hard_pair(rule, a, b, same):
    assert together(a, b) == same


@pytest.mark.parametrize("other", ["", " ", "\u00a0", "-", "Q", "Quillon"])
def test_a_blank_name_joins_nothing(other):
    assert not together("", other)
