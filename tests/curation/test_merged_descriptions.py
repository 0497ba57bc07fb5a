"""What was said of two clusters, once they are one."""

from curation.actions import clusters
from tests.curation.study import by, cluster, load_names, recluster, seen


def test_a_small_cluster_does_not_rename_retype_or_defer_the_one_that_it_joins(tmp_path, coder):
    load_names(tmp_path, {"Zorvane": 5, "Quillotex": 1})
    recluster()
    for text, new_name, kind in [("Zorvane", "Zorvane Group", "corporation"), ("Quillotex", "Quill", "hospital")]:
        clusters.rename(by(coder), seen(text), text, new_name)
        clusters.set_type(by(coder), seen(text), cluster(text).type, kind)
    clusters.defer(by(coder), seen("Quillotex"))
    clusters.merge(by(coder), seen("Zorvane"), [cluster("Quillotex").version])
    merged = cluster("Zorvane")
    assert (merged.canonical_name, merged.type, merged.review) == ("Zorvane Group", "corporation", "waiting")
    clusters.rename(by(coder), seen("Zorvane"), "Zorvane Group", "Quill")
    assert str(cluster("Zorvane")) == "Quill"
