import random
import string

import pytest

from linking.text.authors import find_mentions


def found(text, *names):
    return [(text[start:end], *authors) for start, end, authors in find_mentions(text, names)]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Ashby, K.L.", "Ashby"),
        ("Ashby, K.L.", "KLA"),
        ("Ashby, K.L.", "K.L.A."),
        ("Ashby, K.L.", "K. L. A."),
        ("Ashby, K.L.", "KA"),
        ("Ashby, K.L.", "K.L. Ashby"),
        ("Ashby, K.L.", "Kate Ashby"),
        ("Kate L Ashby", "KLA"),
        ("Ashby KL", "KLA"),
        ("ASHBY, Kate", "Ashby"),
        ("van der Molen-Brink, E.M.", "EMvdM-B"),
        ("van der Molen-Brink, E.M.", "van der Molen-Brink"),
        ("Roux, J.-Y.", "J.-Y.R."),
        ("McAdam, B.", "BMcA"),
        ("McAdam, B.", "McAdam"),
        ("O'Dell, P.", "O’Dell"),
        ("Grun, H.", "Grün"),
        ("GrA14newald, H.", "Grünewald"),
        ("GrA14newald, H.", "HG"),
        ("KAPhl, M.", "Köhl"),
        ("BeauprA(c), L.", "Beaupré"),
        ("Ashby Jr., K.", "Ashby"),
    ],
)
def test_an_author_is_found(name, written):
    assert found(f"As stated, {written} consults for Zeta.", "Quill, Z.", name) == [(written, 1)]


def test_identical_initials_are_not_guessed_between():
    assert found("JS consults.", "Stone, J.", "Ash, B.", "Smith, J.") == [("JS", 0, 2)]


def test_what_tells_namesakes_apart_is_used():
    assert found("JSm and JSt consult.", "Stone, J.", "Smith, J.") == [("JSm", 1), ("JSt", 0)]
    assert found("A. Wang and Dr Wang.", "Wang, L.", "Wang, A.") == [("A. Wang", 1), ("Wang", 0, 1)]
    assert found("JAS and JS.", "Stone, J.A.", "Smith, J.") == [("JAS", 0), ("JS", 1)]


def test_a_stranger_of_the_same_surname_and_an_ordinary_word_are_no_authors():
    assert found("We thank R.T. White for the white paper. As agreed.", "White, K.", "Stone, A.") == []


def test_any_text_and_names_give_ordered_mentions_inside_the_text():
    chance = random.Random(1)

    def noise(size):
        return "".join(chance.choices(string.ascii_uppercase[:5] * 2 + "abcİß李 .,-'  \n1", k=chance.randrange(size)))

    for _ in range(300):
        text, names = noise(80), [noise(12) for _ in range(4)]
        edges = [edge for start, end, _ in find_mentions(text, names) for edge in (start, end)]
        assert edges == sorted(edges)
        assert all(0 <= edge <= len(text) for edge in edges)
