import csv

import pytest
from django.core.management import CommandError

from tests.curation.loading import coi

ABSTRACTS = (
    "article_id,title,abstract\n"
    '007,Zorvamide for migraine,"Migraine is common, and many take Quillo. We gave zorvamide to 80 adults."\n'
    "A2,A trial of quillotex,\n"
    "A3,,\n"
)
TERMS = "id,name\nz,zorvamide\nq,quillotex\nq,Quillo\n"
VERDICTS = [["007", "z", "1"], ["007", "q", "0"], ["A2", "q", "1"]]


def command(folder, abstracts=ABSTRACTS, terms=TERMS, out="out.csv", options=()):
    (folder / "abstracts.csv").write_text(abstracts)
    (folder / "terms.csv").write_text(terms)
    coi("find_focus", folder / "abstracts.csv", "--terms", folder / "terms.csv", "--out", folder / out, *options)
    with (folder / out).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_row_for_each_term_found_with_no_database(tmp_path):
    header, *rows = command(tmp_path)
    assert header == ["article_id", "id", "focus", "reason"]
    assert [row[:3] for row in rows] == VERDICTS
    assert all("support" in row[3] and "confidence" in row[3] for row in rows)


@pytest.mark.parametrize(
    "given",
    [
        {"abstracts": "My export\n\n" + ABSTRACTS.replace("article_id,title", "PMID,Article Title")},
        {"abstracts": ABSTRACTS + "A2,A trial of quillotex,\n"},
        {"abstracts": ABSTRACTS.replace("abstract", "Resumen"), "options": ["--column", "Resumen=abstract"]},
        {"terms": TERMS.replace("name", "Wirkstoff"), "options": ["--column", "Wirkstoff=name"]},
    ],
)
def test_files_as_people_save_them(tmp_path, given):
    assert [row[:3] for row in command(tmp_path, **given)[1:]] == VERDICTS


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"abstracts": TERMS}, "needs the columns article_id, title and abstract"),
        ({"terms": ABSTRACTS}, "a term list needs the columns"),
        ({"abstracts": ABSTRACTS + "A2,Another,\n"}, "another title or abstract"),
        ({"abstracts": ABSTRACTS + ",No id,\n"}, "needs an id"),
        ({"abstracts": ABSTRACTS + "A4,Long," + "a " * 500_001 + "\n"}, "limit"),
        ({"out": "terms.csv"}, "one of the input files"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, given, message):
    with pytest.raises(CommandError, match=message):
        command(tmp_path, **given)
