"""An invented company that bought two others, one of which had changed hands before."""

from curation.actions.decide import Gesture
from curation.actions.parents import set_parent
from curation.models import Name, Role, User

_OWNERS = [
    ("Kestrovane Therapeutics", "Zelvarix Pharmaceuticals", 2020),
    ("Quillomed Devices", "Halbrück Merrowitz", None),
    ("Quillomed Devices", "Zelvarix Pharmaceuticals", 2022),
]


def add_families() -> None:
    # Not the visitor, whose first `u` would undo one.
    curator = User.objects.create_user("simulated-curator", role=Role.CURATOR, imported=True)
    for place, (*texts, year) in enumerate(_OWNERS):
        child, parent = (Name.objects.get(text=text).cluster for text in texts)
        if child and parent:
            set_parent(Gesture(curator, f"family-{place}"), child.version, parent.version, year)
