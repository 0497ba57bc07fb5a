"""Nothing gets into a study that one of the two databases would refuse."""

import io
import os
import sys
import tarfile

import pytest
from django.core.management import CommandError

from curation.models import Assignment, Coding, Decision
from tests.curation.desk import article, client_of, load_articles, save_draft, screen
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN, coi, load

DECISIONS = "time,user,kind,summary,together,apart,about,value\n"


def test_a_draft_is_kept_whatever_was_pasted(tmp_path, coder):
    load_articles(tmp_path, ["A1"])
    client = client_of(coder)
    draft = {"fields": {"note\0": ["Zor\0vane \ud83d"]}}
    assert save_draft(client, screen(client, article=article("A1").pk), draft).status_code == 200
    assert Assignment.objects.get().draft == {"fields": {"note�": ["Zor�vane �"]}}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has file names that are not Unicode.")
def test_files_named_in_another_encoding_load(db, tmp_path):
    load(tmp_path, ARTICLES, AUTHORS)
    (plain := tmp_path / os.fsdecode(b"Jos\xe9.csv")).write_text(ANA)
    with tarfile.open(packed := tmp_path / "a.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        member = tarfile.TarInfo(os.fsdecode(b"Ren\xe9.csv"))
        member.size = len(BEN)
        archive.addfile(member, io.BytesIO(BEN.encode()))
    coi("load", plain, packed)
    assert {each.source[-8:] for each in Coding.objects.all()} == {"Jos�.csv", "Ren�.csv"}


@pytest.mark.parametrize("escape", [r"\u0000", r"\ud800"])
def test_an_escape_in_a_list_of_names_is_refused(db, tmp_path, escape):
    with pytest.raises(CommandError, match="row 2, column about"):
        load(tmp_path, DECISIONS + f'2025-03-31T14:05:00+00:00,ben,rename,s,,,"[""Ze{escape}ta""]",Zeta\n')


def test_a_deciders_name_is_stored_as_it_was_measured(db, tmp_path):
    name = "™" * 150
    load(tmp_path, DECISIONS + f'2025-03-31T14:05:00+00:00,{name},rename,s,,,"[""Zeta""]",Zet\n')
    assert Decision.objects.get().user.username == name
