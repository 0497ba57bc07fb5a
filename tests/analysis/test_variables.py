import re
from random import Random

import pytest

from analysis.stats.variables import VariableNames, typed


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        ("Funder’s role", "funder_s_role"),
        ("Größe (cm)", "grosse_cm"),
        ("2020 impact", "x_2020_impact"),
        ("in", "x_in"),
        ("STR12", "x_str12"),
        ("_n", "n"),
        ("=?", "unnamed"),
        ("year", "year_2"),
    ],
)
def test_names(wanted, name):
    assert VariableNames(["year"]).claim(wanted) == name


def test_every_name_is_valid_and_given_once():
    random, names, given = Random(2), VariableNames(), []
    for _ in range(500):
        wanted = "".join(
            random.choices(["a", "A", " ", "_max", "é", "字", "2", "long" * 9, "\n"], k=random.randint(0, 4))
        )
        endings = random.choice([(), ("_max", "_2")])
        name = names.claim(wanted, endings)
        given += [name + ending for ending in ("", *endings)]
    assert len(set(given)) == len(given)
    assert all(re.fullmatch("[a-z][a-z0-9_]{0,31}", name) for name in given)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["2019", " -3", "0.50", "", None, "NA"], [2019, -3, 0.5, None, None, None]),
        (["007", "12"], ["007", "12"]),
        (["1234567890123456789"], ["1234567890123456789"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["one\r\ntwo\u2028three\tfour\0", " "], ["one two three four", None]),
    ],
)
def test_a_column_is_numbers_or_lines(texts, values):
    assert typed(texts) == values
