import pytest

from tests.curation.gold import GOLD, NAMES
from tests.curation.loading import load
from tests.curation.study import load_codings, load_names, recluster


@pytest.fixture
def study(db, tmp_path):
    """Singly coded names with gold, two disputed articles, and two with a dyad."""
    load_names(tmp_path, NAMES)
    pairs = {
        "D1": ("Zorvane", "Quillotex"),
        "D2": ("Dunmarrow", "Quillotex"),
        "Y1": ("Zorvane", "Zorvane Inc"),
        "Y2": ("Quillotex", "Quillotex Ltd"),
    }
    rows = [(article, *each) for article, names in pairs.items() for each in zip(("ana", "ben"), names, strict=True)]
    load_codings(tmp_path, rows)
    load(tmp_path, GOLD)
    recluster()
