"""Composes a statement together with the ties that it declares."""

from random import Random
from typing import NamedTuple

from curation.demo import cast
from curation.demo.cast import Organisation


class Person(NamedTuple):
    identifier: str
    surname: str
    initial: str


class Tie(NamedTuple):
    # Blank for the study itself.
    author_id: str
    relationship: str
    name: str
    organisation: Organisation


SPEAKER = "Speakers' bureau"
INVENTED = "(This statement is invented, as is everyone and everything that it names.)"
NOTHING_DECLARED = [
    "The authors declare that they have no competing interests.",
    "Conflict of interest disclosures: none reported.",
    "All authors have completed the disclosure form, and none has anything to declare.",
]
# A relationship type, how a statement words it, and with whom such a tie is held.
CLAUSES = [
    ("Consultant", "has served as a consultant to {}", cast.COMPANIES),
    ("Consultant", "reports consulting fees from {}", cast.COMPANIES),
    ("Honorarium", "has received honoraria from {}", cast.COMPANIES + cast.SOCIETIES),
    (SPEAKER, "has been a paid speaker for {}", cast.COMPANIES),
    ("Personal fees", "reports personal fees from {}", cast.COMPANIES),
    ("Equity", "owns shares in {}", cast.COMPANIES),
    ("Board member", "sits on advisory boards for {}", cast.COMPANIES + cast.SOCIETIES),
    ("Received travel support", "has had travel costs paid by {}", cast.COMPANIES + cast.SOCIETIES),
    ("Received research grant directly", "has received research grants from {}", cast.FUNDERS + cast.COMPANIES),
    ("Received research grant funds indirectly", "reports grants to their institution from {}", cast.FUNDERS),
    ("Fellowship", "has held fellowships from {}", cast.INSTITUTIONS + cast.SOCIETIES),
    ("Salary support", "receives salary support from {}", cast.INSTITUTIONS),
]


def invent_people(random: Random) -> list[Person]:
    return [
        Person(f"P{number:03}", surname, random.choice("ABCDEFHJKLMNPRSTV"))
        for number, surname in enumerate(cast.SURNAMES, start=1)
    ]


def compose(random: Random, authors: list[Person]) -> tuple[str, list[Tie]]:
    if random.random() < 0.1:
        return f"{random.choice(NOTHING_DECLARED)} {INVENTED}", []
    # An organisation is printed one way throughout a statement.
    printed: dict[str, str] = {}
    ties: list[Tie] = []

    def declare(author_id: str, relationship: str, pool: list[Organisation], most: int) -> str:
        names = []
        for organisation in _choose(random, pool, random.randint(1, most)):
            usual = organisation.names[0]
            names.append(printed.setdefault(usual, random.choice([usual, *organisation.names])))
            ties.append(Tie(author_id, relationship, names[-1], organisation))
        return _listed(names)

    sentences = []
    if random.random() < 0.6:
        funders = declare("", "Funded the study", [*cast.FUNDERS, cast.AMBIGUOUS_FUNDER, *cast.INSTITUTIONS], 2)
        sentences.append(f"Funding: This work was funded by {funders} (grant {random.randint(1000, 9999)}).")
    if random.random() < 0.15:
        sentences.append(f"The study drug was supplied by {declare('', 'Supplied the study', cast.COMPANIES, 1)}.")
    sentences.append(random.choice(["Competing interests:", "Disclosures:", "Declaration of interests:"]))
    declaring = authors[: random.randint(1, min(3, len(authors)))]
    for author in declaring:
        chosen = {clause[0]: clause for clause in random.sample(CLAUSES, random.randint(1, 2))}
        clauses = [words.format(declare(author.identifier, code, pool, 3)) for code, words, pool in chosen.values()]
        if SPEAKER not in chosen and random.random() < 0.12:
            clauses.append(f"has lectured for {declare(author.identifier, SPEAKER, cast.ODD_COMPANIES, 1)}")
        sentences.append(f"Dr {author.surname} {_listed(clauses, '; ', '; and ')}.")
    if len(declaring) < len(authors):
        sentences.append("No other disclosures were reported.")
    return " ".join([*sentences, INVENTED]).replace(".. ", ". "), ties


def _choose(random: Random, pool: list[Organisation], count: int) -> list[Organisation]:
    """Those early in the pool come up most, as a few organisations do in real statements."""
    return sorted(pool, key=lambda organisation: random.expovariate(1) * (pool.index(organisation) + 4))[:count]


def _listed(items: list[str], between: str = ", ", before_last: str = " and ") -> str:
    return before_last.join(filter(None, [between.join(items[:-1]), items[-1]]))
