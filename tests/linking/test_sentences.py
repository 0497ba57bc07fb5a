import pytest

from linking.text.sentences import Statement, spells

TEXT = "Dr. Ash advises Orbis Inc. and Zeta. J.B. holds stock in Zeta. İ thank Zetamed.\nFunding: Quillon Trust"


def quoted(name, author=""):
    start, name_start, name_end, end = Statement(TEXT).passage(name, author)
    return f"{TEXT[start:name_start]}[{TEXT[name_start:name_end]}]{TEXT[name_end:end]}"


@pytest.mark.parametrize(
    ("name", "author", "sentence"),
    [
        ("Zeta", "Ash, A.", "Dr. Ash advises Orbis Inc. and [Zeta]."),
        ("zeta", "Birch, J.", "J.B. holds stock in [Zeta]."),
        ("Zeta", "Jo Birch", "J.B. holds stock in [Zeta]."),
        ("Quillon Trust", "", "Funding: [Quillon Trust]"),
        ("Quilon Trust", "(", "Funding: [Quillon Trust]"),
    ],
)
def test_the_sentence_follows_the_author(name, author, sentence):
    assert quoted(name, author) == sentence


def test_an_absent_name_has_no_sentence():
    assert Statement(TEXT).passage("Hawthorn Works") is None
    assert Statement("").passage("Zeta") is None


def test_a_cut_off_name_is_not_the_statements_spelling():
    assert spells(TEXT, "Quillon Trust") and not spells(TEXT, "Quillon Trus")
