"""What a load works out ahead of its last transaction equals working it out afresh, whatever happens meanwhile."""

from random import Random

import pytest

from curation.actions import codebook, load
from curation.actions.recount import recount
from curation.actions.settle import follow_decisions
from curation.models import Article, Cluster, Code, Name, Settlement, Study
from curation.settling import Settled
from tests.curation import loading
from tests.curation.desk import load_articles, store
from tests.curation.study import recluster


def sheet(random, articles):
    choices = (
        ["Ash", "Birch"],
        ["Consultant", "Equity"],
        ["Zorvane", "Zorvane Inc", "Quillotex", ""],
        ["", "academic"],
    )
    rows = [
        ",".join([article, "Paid by Zorvane.", coder, *map(random.choice, choices)])
        for article in articles
        for coder in random.sample(["ana", "ben"], random.randint(1, 2))
        for _ in range(random.randint(1, 4))
    ]
    return "\n".join(["article_id,statement,coder,author,relationship,organisation,organisation_type", *rows])


def derived():
    settlements = Settlement.objects.order_by("article_id").values(*Settled._fields)
    return [list(settlements), *(list(model.objects.order_by("id").values()) for model in (Article, Name, Cluster))]


@pytest.mark.parametrize("meanwhile", ["nothing", "a coding", "a merge of types"])
@pytest.mark.parametrize("seed", range(2))
def test_a_load_equals_deriving_everything_again(tmp_path, monkeypatch, coder, other_coder, curator, seed, meanwhile):
    random = Random(seed)
    loading.load(tmp_path, sheet(random, "ABC"))
    load_articles(tmp_path, "Z")
    recluster()
    foresee = load._Writer.foresee

    def foresee_then_work(writer):
        foreseen = foresee(writer)
        assert len(foreseen.outcomes) == 5
        if meanwhile == "a coding":
            store(coder, "Z", "Zorvane")
            store(other_coder, "Z", "Quillotex")
        elif meanwhile == "a merge of types":
            merged, into = (Code.objects.get(key=key).pk for key in ("Equity", "Consultant"))
            codebook.merge(curator, merged, Study.get().codebook_version, into)
        return foreseen

    monkeypatch.setattr(load._Writer, "foresee", foresee_then_work)
    loading.load(tmp_path, sheet(random, "CDEFGH"))
    before, names = derived(), list(Name.objects.values_list("id", flat=True))
    assert recount(names) == set()
    follow_decisions(Study.get(), names, Article.objects.exclude(status="open").values_list("id", flat=True))
    assert derived() == before
