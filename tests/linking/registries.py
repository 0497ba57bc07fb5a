"""A small invented registry in ROR's format."""

import io
import json
import zipfile


def record(id, name, *, also=(), acronym=None, types=("funder",), where=("Harlow", "GB"), status="active", **edges):
    names = [{"value": each, "types": ["alias"]} for each in also] + [
        {"value": name, "types": ["label", "ror_display"]}
    ]
    return {
        "id": id,
        "names": names + ([{"value": acronym, "types": ["acronym"]}] if acronym else []),
        "types": list(types),
        "status": status,
        "locations": [{"geonames_details": {"name": where[0], "country_code": where[1]}}],
        "external_ids": [],
        "relationships": [
            {"type": kind, "id": target, "label": LABELS.get(target, "")}
            for kind, targets in edges.items()
            for target in targets.split()
        ],
    }


LABELS = {"sleep": "Norvale Institute for Sleep Disorders"}
PUBLIC, COMPANY, UNIVERSITY = ("government", "funder"), ("company", "funder"), ("education", "funder")
RECORDS = [
    record("ministry", "Ministry of Wellbeing", types=PUBLIC, child="agency"),
    record("agency", "Norvale Institutes of Medicine", types=PUBLIC, parent="ministry", child="kidney sleep"),
    record("kidney", "Kidney and Liver Institute", acronym="KALI", types=("facility", "funder"), parent="agency"),
    record("system", "University of Tessaly System", types=UNIVERSITY, child="north south"),
    record("north", "University of Tessaly, Northgate", types=UNIVERSITY, parent="system"),
    record("south", "University of Tessaly, Southmere", types=UNIVERSITY, parent="system"),
    record("zorvex", "Zorvex (United Kingdom)", types=COMPANY, child="branch bought"),
    record("branch", "Zorvex (Canada)", types=("company",), where=("Laval", "CA"), parent="zorvex"),
    record("bought", "Quillon (United Kingdom)", types=COMPANY, parent="zorvex"),
    record("lung", "Fondation Pulmonaire Aubrac", also=["Aubrac Lung Charity"], where=("Rodez", "FR")),
    record("twice", "Aubrac Breathing Appeal", status="withdrawn", successor="lung"),
    record("error", "Phantom Holdings", status="withdrawn"),
    record("trc-gb", "Tropical Research Council", acronym="TRC", types=PUBLIC, related="north"),
    record("trc-ke", "Tropical Research Council", acronym="TRC", types=PUBLIC, where=("Kisumu", "KE"), related="lung"),
]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def dump(records=RECORDS):
    return zipped({"v2.1-2026-01-15-ror-data.json": json.dumps(records), "v2.1-2026-01-15-ror-data.csv": "id\n"})
