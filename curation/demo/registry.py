"""An invented registry in the plain format. Like a real one, it lacks some organisations and spellings."""

import csv
from pathlib import Path

from curation.demo import cast

_HEADER = ("id", "name", "aliases", "acronyms", "types", "country", "parent", "successor", "status")
_TYPES = {"corporation": "company", "academic": "education", "government": "government", "hospital": "healthcare"}
_COUNTRIES = {"Canada": "CA", "Norway": "NO", "Halbrück": "DE", "Orvéllane": "FR", "Vaudrelle": "FR", "Agencia": "ES"}
_UNLISTED = ("Fennibrook", "Inkwhistle", "Ottoline", "Sulvaquist")
_PARENTS = {
    "Coldmarrow Children's Hospital": "University of Wexcombe",
    "Federal Office for Remedy Appraisal": "Department of Remedies",
    "National Bureau of Clinical Inquiry": "Department of Remedies",
    "Tavrenna Biologics": "Zelvarix Pharmaceuticals",
}


def write_demo_registry(folder: Path) -> Path:
    everyone = [*cast.COMPANIES, *cast.FUNDERS, *cast.INSTITUTIONS, *cast.SOCIETIES]
    listed = [each for each in everyone if not each.names[0].startswith(_UNLISTED)]
    listed.append(cast.Organisation("government", ["Department of Remedies"]))
    ids = {each.names[0]: f"demo:{number}" for number, each in enumerate(listed, 1)}
    rows = []
    for kind, (name, *others) in listed:
        acronyms = [other for other in others if other.isupper() and len(other) < 5]
        alias = cast.AMBIGUOUS_FUNDER.names[0] if name.startswith(cast.AMBIGUOUS_FUNDER.names[0]) else ""
        country = next((code for word, code in _COUNTRIES.items() if word in name), "US")
        parent = ids.get(_PARENTS.get(name, ""), "")
        rows.append([ids[name], name, alias, ";".join(acronyms), _TYPES.get(kind, "nonprofit"), country, parent])
    rows.append(["demo:0", "Kestrovane Labs", "", "", "company", "US", "", ids["Kestrovane Therapeutics"], "withdrawn"])
    path = folder / "invented-registry.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_HEADER, *rows])
    return path
