"""Every person and site here is invented."""

import random

import pytest

from linking.text.investigators import names_in
from linking.text.investigators.names import people_in

STYLES = {
    "Anna Lindqvist, Peter J. Okafor, and Mei-Ling Tan.": "Anna Lindqvist; Peter J. Okafor; Mei-Ling Tan",
    "A. Lindqvist, P.J. Okafor, M.-L. Tan, H-P. Brandt": "A. Lindqvist; P.J. Okafor; M.-L. Tan; H-P. Brandt",
    "A Lindqvist; PJ Okafor; M L Tan": "A Lindqvist; PJ Okafor; M L Tan",
    "Lindqvist A, Okafor PJ, de Boer MA, Ruiz Soto MD.": "A Lindqvist; PJ Okafor; MA de Boer; MD Ruiz Soto",
    "Lindqvist A., Okafor P. J. and van der Meer C.": "A. Lindqvist; P. J. Okafor; C. van der Meer",
    "Lindqvist, Anna; Okafor, Peter J.; de Boer, Maria": "Anna Lindqvist; Peter J. Okafor; Maria de Boer",
    "Lindqvist, A., Okafor, P.J., & Tan, M.": "A. Lindqvist; P.J. Okafor; M. Tan",
    "Élodie d'Arcy, Łukasz Wójcik, João dos Santos, Seán O’Brien": (
        "Élodie d'Arcy; Łukasz Wójcik; João dos Santos; Seán O’Brien"
    ),
    "Marie DUPONT, Luc MARTIN, Sophie LEROY": "Marie DUPONT; Luc MARTIN; Sophie LEROY",
    "Anna Lindqvist, MD, PhD; Peter Okafor Jr, M.D.; Mei Tan RN; Omar Haddad, Ph.D.": (
        "Anna Lindqvist; Peter Okafor Jr; Mei Tan; Omar Haddad"
    ),
    "Prof. Dr. Anna Lindqvist (Chair), Dr Peter Okafor (Trial Manager)": "Anna Lindqvist; Peter Okafor",
    "Anna Lindqvist1,2*, Peter Okafor², Mei Tan b": "Anna Lindqvist; Peter Okafor; Mei Tan",
    "Anna Lindqvist (Mary Fenwick Hospital, Ann Arbor, MI), Peter Okafor (Hôpital Jean Valmy, Saint Denis)": (
        "Anna Lindqvist; Peter Okafor"
    ),
    "Mary Fenwick Hospital, Santa Barbara: Anna Lindqvist, Peter Okafor. New Zealand: Mei Tan": (
        "Anna Lindqvist; Peter Okafor; Mei Tan"
    ),
    "Sweden: Lindqvist A, Berg K. South Africa: Okafor P.": "A Lindqvist; K. Berg; P. Okafor",
    "Northgate Hospital A Lindqvist; Westmere Infirmary P Okafor": "A Lindqvist; P Okafor",
    "Northgate Hospital (Anna Lindqvist, Peter Okafor); Westmere Clinic (Mei Tan)": (
        "Anna Lindqvist; Peter Okafor; Mei Tan"
    ),
    "Anna Lindqvist, Sir John Fenwick Hospital, La Jolla, CA, USA": "Anna Lindqvist",
    "Steering Committee Anna Lindqvist, Peter (Pete) Okafor": "Anna Lindqvist; Peter Okafor",
    "Anna Lindqvist\nPeter Okafor\nAnna Lindqvist": "Anna Lindqvist; Peter Okafor",
    "A Lindqvist P Okafor M Tan": "A Lindqvist; P Okafor; M Tan",
    "Anna Lindqvist, Grace Young, Mark White, Rose Green": "Anna Lindqvist; Grace Young; Mark White; Rose Green",
    "Thandeka Zwelibanzi, Oluwaseyi Fagbenle, Nomvula Tshabalala": (
        "Thandeka Zwelibanzi; Oluwaseyi Fagbenle; Nomvula Tshabalala"
    ),
    "Anna Lindqvist – Principal Investigator – Northgate Hospital": "Anna Lindqvist",
    "ANNA LINDQVIST, PETER OKAFOR": "ANNA LINDQVIST; PETER OKAFOR",
}


@pytest.mark.parametrize(("text", "names"), STYLES.items())
def test_each_style_of_list(text, names):
    assert "; ".join(names_in(text)) == names


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Department of Internal Medicine, Northgate University, San Diego, CA, United States",
        "Data Safety Monitoring Board",
        "Vitamin D and Hepatitis B are shown in Table S1. The P-value was small.",
        "Salt Lake City, UT; Chapel Hill, NC",
    ],
)
def test_text_without_people(text):
    assert names_in(text) == []


def test_mentions_are_in_order_and_apart_in_any_text():
    pieces = "Anna Lindqvist A. PJ de van , ; : ( ) . - and Hospital MD Dr Jr \n ’ 1 É 李 ª ß".split(" ")  # noqa: SIM905
    choose = random.Random(0)
    for _ in range(500):
        text = "".join(choose.choice(pieces) + choose.choice(["", " ", " "]) for _ in range(choose.randrange(30)))
        edges = [edge for each in people_in(text) for edge in (each.start, each.end)]
        assert edges == sorted(edges), text
        assert all(name == name.strip() and ";" not in name for name in names_in(text)), text
