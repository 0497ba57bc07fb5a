"""A small study to measure, and gold gestures as the workbench sends them."""

from curation.queries.gold import gold_states, shown_names
from tests.curation.study import name, post

NAMES = {
    "Zorvane": 5, "Zorvane Inc": 2, "Zorvane Ltd": 1, "Zorvnae": 1, "Quillotex": 3, "Quillotex Ltd": 1,
    "Marbrelle Heart Institute": 2, "MHI": 1, "Institute of the Heart, Marbrelle": 1, "Dunmarrow": 1,
}  # fmt: skip
GOLD = """entity,type,name,role
Zorvane,corporation,Zorvane,member
Zorvane,corporation,Zorvane Inc,member
Zorvane,corporation,Dunmarrow,member
Zorvane,corporation,Zorvane of Elsewhere,member
Zorvane,corporation,Zorvnae,unsure
Zorvane,corporation,Zorvane/Quillotex,joint
Quillotex,,Quillotex,member
Quillotex,,Quillotex Ltd,member
"""


def start(client, seed):
    return int(post(client, "gold_start", seed=name(seed).pk).json()["url"].split("/")[2])


def mark(client, cluster, text, role="member", was="", **options):
    return post(client, "gold_mark", cluster=cluster, names=[name(text).pk], was=[was], role=role, **options)


def finish(client, cluster, **instead):
    names = shown_names()
    fields = {"seen": list(names.among(gold_states()[cluster].having("member"))), "names_version": names.version}
    return post(client, "gold_finish", cluster=cluster, **fields | instead)


def gold(label):
    return next(state.id for state in gold_states().values() if state.label == label)


def roles(cluster):
    return gold_states()[cluster].roles
