"""Gold for the demo, from the cast's known names. Every fourth organisation is left for the visitor to build."""

import csv
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from curation.demo import cast


def write_demo_gold(folder: Path) -> Path:
    """Call this after the codings are written, so that the coders' slips are members too."""
    organisations = [*cast.COMPANIES, *cast.FUNDERS, *cast.INSTITUTIONS, *cast.SOCIETIES]
    chosen = [organisation for place, organisation in enumerate(organisations) if place % 4]
    everyone = [*organisations, *cast.ODD_COMPANIES, cast.AMBIGUOUS_FUNDER]
    meant = {name: organisation for organisation in everyone for name in organisation.names}
    with (folder / "codings.csv").open(encoding="utf-8", newline="") as file:
        typed = sorted({" ".join(row["organisation"].split()) for row in csv.DictReader(file)} - {""})
    rows = [("entity", "type", "name", "role")]
    for name in typed:
        nearest = process.extractOne(name, list(meant), scorer=OSA.distance, score_cutoff=1)
        if nearest and (organisation := meant[nearest[0]]) in chosen:
            rows.append((organisation.names[0], organisation.type, name, "member"))
    with (folder / "gold.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "gold.csv"
