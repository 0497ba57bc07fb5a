import subprocess
import sys

import pytest

from linking.names.normalise import preprocess, tidy
from linking.names.placeholders import is_placeholder


def test_tidy_composes_accents_and_collapses_white_space():
    assert tidy("  Cafe\u0301\u00a0 Zorvex\n") == "Café Zorvex"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (" Zorvex & Co., Inc. ", "zorvex and company incorporated"),
        ("U.S. Dept. of Sleep", "us department of sleep"),
        ("Hôpital St. Ørjan's", "hospital saint orjans"),
        ("Zorvex A/S", "zorvex as"),
        ("山西大学", "山西大学"),
        ("", ""),
    ],
)
def test_preprocess(name, expected):
    assert preprocess(name) == expected


@pytest.mark.parametrize(
    "name",
    [
        *["", " ", "-", "n/a", "N.A.", "None", "<NO ENTITY>", "<NO ENITY>", "Unspecified entity", "Unspceified entity"],
        *["the Unspecified entity", "several companies", "severl companies", "various pharmaceutical companies"],
    ],
)
def test_placeholders(name):
    assert is_placeholder(name)


@pytest.mark.parametrize(
    "name", ["Multiple Sclerosis Society", "NIA", "Nona", "Zorvex companies", "Other Minds Institute", "X", "山西大学"]
)
def test_names_that_are_not_placeholders(name):
    assert not is_placeholder(name)


@pytest.mark.parametrize(("module", "heavy"), [("placeholders", "numpy"), ("cluster_names", "sklearn")])
def test_imports_stay_light(module, heavy, pytestconfig):
    code = f"import sys, linking.names.{module}; sys.exit({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath, check=False).returncode == 0
