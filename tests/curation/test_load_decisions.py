import pytest
from django.core.management import CommandError, call_command

from curation.actions import clusters
from curation.actions.meanings import assign_meaning
from curation.actions.types import set_types
from curation.actions.undo import undo
from curation.models import Article, Decision, User
from curation.queries.crediting import Crediting
from tests.curation.loading import coi, load
from tests.curation.study import by, cluster, grouping, load_names, members, name, recluster, seen

USES = {"Zorvane": 3, "Zorvane Inc": 2, "Zorvane Canada": 1, "Quillotex": 2, "Marbrelle": 1, "Tessidor": 1}
HEADER = "decision,time,user,kind,summary,together,apart,about,value\n"


def state():
    described = {text: (str(cluster(text)), cluster(text).type, name(text).mark) for text in USES}
    exceptions = [len(clusters) for clusters in Crediting.current().by_article.values()]
    return set(grouping().values()), described, exceptions


@pytest.fixture
def exported(tmp_path, transactional_db, coder):
    """One study's decisions, and what they made of it. The database is then another, empty study."""
    load_names(tmp_path, USES)
    recluster()
    clusters.eject(by(coder), seen("Zorvane"), name("Zorvane Canada").pk)
    clusters.merge(by(coder), seen("Quillotex"), [cluster("Marbrelle").version])
    clusters.rename(by(coder), seen("Quillotex"), "Quillotex", '=Quill, "the" firm')
    set_types(by(coder), [{"version": cluster("Zorvane").version, "was": cluster("Zorvane").type, "code": "other"}])
    ambiguous = name("Tessidor").pk
    clusters.mark_name(by(coder), ambiguous, "", "ambiguous")
    assign_meaning(by(coder), ambiguous, name("Zorvane").pk, {str(Article.objects.latest("id").pk): ambiguous})
    clusters.merge(by(coder), seen("Zorvane"), [cluster("Quillotex").version])
    undo(by(coder))
    coi("export", "decisions", "--out", tmp_path / "decisions.csv")
    assert "nothing new" in coi("load", tmp_path / "decisions.csv")
    result = state()
    call_command("flush", interactive=False)
    return tmp_path / "decisions.csv", result


def test_another_study_ends_up_the_same(tmp_path, exported):
    file, expected = exported
    load_names(tmp_path, USES)
    assert "Loaded 6 decisions" in coi("load", file)
    recluster()
    assert state() == expected
    assert "nothing new" in coi("load", file)
    assert User.objects.get(username="coder").imported


def test_a_decision_waits_for_names_that_come_later(tmp_path, exported):
    coi("load", exported[0])
    assert grouping() == {}
    load_names(tmp_path, USES)
    assert members("Quillotex") == {"Quillotex", "Marbrelle"}


def test_the_studys_own_decisions_outrank_those_loaded(tmp_path, exported):
    load_names(tmp_path, USES)
    recluster()
    owner = User.objects.create(username="owner")
    clusters.accept(by(owner), seen("Zorvane"))
    clusters.keep_apart(by(owner), seen("Quillotex"), cluster("Marbrelle").version)
    clusters.mark_name(by(owner), name("Tessidor").pk, "", "joint")
    assert "Left out 3 decisions" in coi("load", exported[0])
    assert len(members("Zorvane")) == 3 and len(members("Quillotex")) == 1 and name("Tessidor").mark == "joint"


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ('1,2025-01-01,ana,merge,M,"[[""A"", 7]]",,,', "together"),
        ('1,yesterday,ana,merge,M,"[[""A"", ""B""]]",,,', "time"),
        ('1,2025-01-01,ana,eject,M,"[[""A"", ""B""]]",,,', "kind"),
        ('1,2025-01-01,ana,type,M,,,"[""A""]",planet', "value"),
    ],
)
def test_a_damaged_row_is_named_and_nothing_is_loaded(tmp_path, db, row, column):
    with pytest.raises(CommandError, match=f"row 3, column {column}"):
        load(tmp_path, HEADER + '9,2025-01-01,ana,merge,Good,"[[""C"", ""D""]]",,,\n' + row)
    assert not Decision.objects.exists()
