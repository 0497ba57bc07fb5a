"""The thesis's types (sections 2.5.1 and 2.5.2), with three more for the study's own ties."""

from typing import Any

from django.db import migrations

RELATIONSHIPS = [
    ("Received research grant directly", "Holds a research grant from the organisation.", ["Research grant"]),
    ("Speakers' bureau", "Is paid to speak for it.", ["Lecture fees", "Speaker fees", "Speaker"]),
    ("Consultant", "Consults for it.", ["Consulting fees", "Consultancy", "Consulting"]),
    ("Equity", "Owns its shares or options.", ["Stock", "Shares", "Stock options"]),
    ("Employee of", "Works for it now.", ["Employee", "Employment"]),
    ("Collaborator", "Works with it on research.", []),
    ("Scholarship", "Holds its scholarship or studentship.", []),
    ("Award", "Holds its prize or career award.", []),
    ("Fellowship", "Holds its fellowship.", []),
    ("Honorarium", "Received an honorarium from it.", ["Honoraria"]),
    ("Personal fees", "Received fees from it for an unstated service.", []),
    ("Former employee of", "Worked for it in the past.", ["Former employee"]),
    (
        "Founder of entity or organization",
        "Founded or co-founded it.",
        ["Founder", "Founder of entity or organisation"],
    ),
    ("Holds chair", "Holds a chair that it endows.", []),
    ("Patent license", "Licenses a patent to or from it.", ["Patent licence"]),
    ("Named professor", "Holds a professorship that bears its name.", []),
    ("Board member", "Sits on one of its boards.", []),
    ("Expert testimony", "Gave expert evidence for it.", []),
    ("Patent", "Holds or seeks a patent with it.", []),
    ("Received research materials directly", "Was given drugs, devices or other materials by it.", []),
    ("Received research materials indirectly", "Was given its materials through an institution.", []),
    ("Received research grant funds directly", "Was paid funds from its grant in person.", []),
    ("Received research grant funds indirectly", "Its grant went to the author's institution.", []),
    ("Received travel support", "Had travel or meeting costs paid by it.", ["Travel support"]),
    ("Salary support", "Has part of a salary paid by it.", []),
    ("Research trial committee member", "Sits on a steering, safety or other committee of its trial.", []),
    ("Supported", "Is supported by it in an unstated way.", []),
    ("Other/Unspecified", "Has a tie that no other type describes.", ["Other", "Unspecified"]),
]
STUDY_RELATIONSHIPS = [
    ("Funded the study", "Paid for the study."),
    ("Supported the study", "Supported the study in an unstated way."),
    ("Supplied the study", "Gave the study drugs, devices or other materials."),
]
EXAMPLES = {
    "Received research grant directly": "has received grants from …",
    "Speakers' bureau": "has been paid for lectures by …",
    "Consultant": "has acted as a paid adviser to …",
    "Equity": "holds stock options in …",
    "Employee of": "is a full-time employee of …",
    "Honorarium": "has accepted honoraria from …",
    "Personal fees": "reports personal fees from …",
    "Former employee of": "was until last year employed by …",
    "Board member": "serves on an advisory board for …",
    "Received research grant funds indirectly": "reports grants to her institution from …",
    "Received travel support": "had conference expenses paid by …",
    "Research trial committee member": "chairs a data monitoring committee for …",
    "Supported": "is supported by …",
    "Funded the study": "This work was funded by …",
    "Supported the study": "The trial had support from …",
    "Supplied the study": "The study drug and placebo were donated by …",
}
ORGANISATIONS = [
    ("government", "Government", "A public body at any level.", []),
    ("corporation", "Corporation", "A for-profit company.", ["Company", "Industry"]),
    ("academic", "Academic", "A university, college or research institute.", ["University"]),
    ("foundation", "Foundation", "A non-profit body that makes grants.", ["Charity"]),
    ("hospital", "Hospital", "Treats patients.", []),
    ("professional_association", "Professional association", "Represents an occupation.", []),
    ("partnership", "Partnership", "Run jointly by organisations of different types.", []),
    ("other", "Other", "None of the other types.", []),
]
CORPORATIONS = [
    ("pharmaceutical", "Pharmaceutical", "Makes drugs.", ["Pharmaceutical or Bio-pharmaceutical", "Biopharmaceutical"]),
    ("medical_technology", "Medical technology", "Makes health technology.", ["Health/Medical Technology"]),
    ("combination", "Combination", "Makes both drugs and health technology.", []),
]


def create_study(apps: Any, schema_editor: Any) -> None:
    apps.get_model("curation", "Study").objects.create(pk=1)
    create = apps.get_model("curation", "Code").objects.create
    for label, definition, aliases in RELATIONSHIPS:
        create(kind="relationship", key=label, label=label, definition=definition, aliases=aliases)
    for label, definition in STUDY_RELATIONSHIPS:
        create(kind="relationship", key=label, label=label, definition=definition, about_study=True)
    for key, example in EXAMPLES.items():
        apps.get_model("curation", "Code").objects.filter(kind="relationship", key=key).update(examples=[example])
    types = {
        key: create(kind="organisation", key=key, label=label, definition=definition, aliases=aliases)
        for key, label, definition, aliases in ORGANISATIONS
    }
    for key, label, definition, aliases in CORPORATIONS:
        parent = types["corporation"]
        create(kind="organisation", key=key, label=label, definition=definition, aliases=aliases, parent=parent)


class Migration(migrations.Migration):
    dependencies = [("curation", "0001_initial")]
    operations = [migrations.RunPython(create_study)]
