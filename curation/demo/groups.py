"""Three group-authored trials: JATS and a saved page that wait in the queue, and a tagged list that is accepted."""

import csv
from io import StringIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.core.management import call_command

from curation.actions.decide import Gesture
from curation.actions.investigators import answer_investigators
from curation.demo import cast
from curation.demo.account import demo_visitor
from curation.demo.files import CODERS, SEED
from curation.demo.statements import INVENTED
from curation.queries.investigators import review_of, sources

_GIVEN = "Ada Bruno Clara David Elena Felix Greta Hugo Irene Jonas Karin Leon Marta Nils Olga Pablo Rosa Simon"
_STARTS = "Ald Bram Cald Dorn Esk Fenn Garr Holt Isk Kell Lorr Marn Nest Orm Pell Rask Thorn Wend"
_ENDS = "avik ewick orby quist aldo inger"
_SITES = ["Fenwold General Hospital", "University of Marrowby", "Eskhaven Heart Centre", "St Orrin's Infirmary"]
_TEXT = [
    ("Background", "Whether the treatment helps patients outside specialist centres was not known."),
    ("Methods", "Adults at four hospitals were randomly assigned to the treatment or to usual care for a year."),
    ("Results", "Of 412 participants, 398 completed follow-up. Admissions were fewer with the treatment."),
    ("Discussion", "The effect was modest, and a longer trial is needed."),
    ("Acknowledgements", "We thank the participants and their families, and the nurses at each site."),
]


class _Trial:
    def __init__(self, number: int, acronym: str, random: Random) -> None:
        surnames = random.sample([start + end for start in _STARTS.split() for end in _ENDS.split()], 26)
        self.people = [(random.choice(_GIVEN.split()), surname) for surname in surnames]
        self.names = [" ".join(person) for person in self.people]
        self.identifier, self.doi = f"GROUP-{number}", f"10.5555/demo.group.{number}"
        self.group, self.title = f"{acronym} Trial Investigators", f"The {acronym} trial: an invented study"
        self.companies = [cast.COMPANIES[number + offset].names[0] for offset in (-1, 2)]
        # The first two are in the byline, and the first of them is in the list too.
        self.sites = {site: self.names[2 + place :: len(_SITES)] for place, site in enumerate(_SITES)}
        self.sites[_SITES[0]].insert(0, self.names[0])

    @property
    def statement(self) -> str:
        return (
            f"{self.names[0]} is a consultant for {self.companies[0]}. Of the investigators, {self.names[2]} and "
            f"{self.names[3]} have received honoraria from {self.companies[1]}. {INVENTED}"
        )

    def jats(self, tagged: bool) -> str:
        contribs = [
            f"<contrib contrib-type='author'><name><surname>{surname}</surname><given-names>{given}</given-names>"
            "</name></contrib>"
            for given, surname in self.people
        ]
        members = f"<contrib-group>{''.join(contribs[2:])}</contrib-group>" if tagged else ""
        body = "".join(f"<sec><title>{title}</title><p>{text}</p></sec>" for title, text in _TEXT)
        sites = "".join(f"<p>{site}: {', '.join(names)}.</p>" for site, names in self.sites.items())
        back = "" if tagged else f"<ack><title>The {self.group}</title>{sites}</ack>"
        return (
            f"<article><front><article-meta><article-id pub-id-type='doi'>{self.doi}</article-id><title-group>"
            f"<article-title>{self.title}</article-title></title-group><contrib-group>{''.join(contribs[:2])}"
            f"<contrib contrib-type='author'><collab>{self.group}{members}</collab></contrib></contrib-group>"
            f"</article-meta></front><body>{body}</body><back>{back}</back></article>"
        )

    def page(self) -> str:
        tags = [("doi", self.doi), *(("author", each) for each in (*self.names[:2], self.group))]
        head = "".join(f"<meta name='citation_{name}' content='{content}'>" for name, content in tags)
        body = "".join(f"<h2>{title}</h2><p>{text}</p>" for title, text in _TEXT)
        rows = "".join(f"<tr><td>{site}</td><td>{'; '.join(names)}</td></tr>" for site, names in self.sites.items())
        return (
            f"<!doctype html><html><head>{head}</head><body><h1>{self.title}</h1>{body}"
            f"<h2>Appendix: the {self.group}</h2><table>{rows}</table></body></html>"
        )


def add_group_articles() -> None:
    random = Random(SEED + 2)
    trials = [_Trial(number, each, random) for number, each in enumerate(("HERON", "TANSY", "OSIER"), 1)]
    articles: list[tuple[object, ...]] = [("article_id", "statement", "doi", "title", "year", "journal", "author_name")]
    for each in trials:
        about = (each.identifier, each.statement, each.doi, each.title, 2023, cast.JOURNALS[0])
        articles += [(*about, f"{surname}, {given}") for given, surname in each.people[:2]]
    listed, saved, tagged = trials
    _load({"trials.csv": _table(articles), "heron.xml": listed.jats(False), "tansy.html": saved.page()})
    _load({"osier.xml": tagged.jats(True)})

    review = review_of(sources().get(article__identifier=tagged.identifier))
    gesture = Gesture(demo_visitor(), "demo-investigators")
    answer_investigators(gesture, review.source.article_id, review.version, review.names, review.chosen)
    ties = [(tagged.names[0], "Consultant", tagged.companies[0])]
    ties += [(name, "Honorarium", tagged.companies[1]) for name in tagged.names[2:4]]
    header = ("article_id", "coder", "author_name", "relationship", "organisation")
    _load({"codings.csv": _table([header, *((tagged.identifier, coder, *tie) for coder in CODERS for tie in ties)])})


def _table(rows: list[tuple[object, ...]]) -> str:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue()


def _load(files: dict[str, str]) -> None:
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            (Path(folder) / name).write_text(text, encoding="utf-8", newline="")
        call_command("load", folder, stdout=StringIO())
