import pytest

from linking.text.elsewhere import only_points_elsewhere

POINTER = "The authors' disclosure forms are available with the online article."


@pytest.mark.parametrize(
    "statement",
    [
        POINTER,
        f"Funded by the Orrin Trust (a career award to Dr Ash). {POINTER} We thank the nurses.",
        "Conflicts: Disclosures can be viewed at journal.example/forms?id=4.",
        "Conflict of interest statements for all authors can be found in the supplement.",
        "ICMJE forms are provided as a supplementary file.",
    ],
)
def test_a_pointer_alone(statement):
    assert only_points_elsewhere(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "",
        f"Dr Ash reports receiving fees from Zorvane. {POINTER}",
        f"No potential conflict of interest was reported. {POINTER}",
        f"Conflicts: none disclosed. {POINTER}",
        "The authors filled in the disclosure form (available on request) and have no ties.",
        "Disclosures: none. The data are available from the authors.",
    ],
)
def test_a_declaration_or_no_pointer(statement):
    assert not only_points_elsewhere(statement)
