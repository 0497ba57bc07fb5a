"""Small files, and the commands that load and export them."""

import csv
import io

from django.core.management import call_command

ARTICLES = "article_id,statement\nA1,Dr Ash consults for Zeta Pharma.\nA2,None declared.\n"
AUTHORS = "article_id,author_id,author_name\nA1,p1,Ash\nA1,p2,Birch\nA2,p1,Ash\n"
CODINGS = "article_id,coder,author_id,relationship,organisation,organisation_type\n"
ANA = CODINGS + "A1,ana,p1,Consultant,Zeta Pharma,corporation\nA2,ana,,,,\n"
BEN = CODINGS + "A1,ben,p1,Consultant,Zeta Pharma,corporation\nA1,ben,p2,Equity,Orbis,\nA2,ben,,,,\n"


def coi(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def load(folder, *texts, options=()):
    paths = [folder / f"file{number}.csv" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8", newline="")
    return coi("load", *paths, *options)


def export(folder, what):
    coi("export", what, "--out", folder / "exported.csv")
    with (folder / "exported.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
