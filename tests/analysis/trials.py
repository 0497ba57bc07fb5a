"""Small studies with answers, for the tables and the Results page."""

from analysis.actions import definitions
from curation.actions import questions
from curation.actions.store_coding import store_coding
from curation.actions.writing import study_transaction
from tests.curation.desk import article, entry


def ask(curator, label, *choices, form="choice", key=""):
    asking = questions.Asking(label, choices=[{"label": each} for each in choices])
    return questions.add(curator, "article", form, asking, key)


def code(users, identifier, *entries, **answers):
    for user in users:
        with study_transaction() as study:
            store_coding(study, article(identifier), user, entries, answers=answers)


def company(identifier, name="Zorvane", relationship="Consultant", author="Ash"):
    return entry(identifier, name, relationship, author, "corporation")


def sponsor(identifier, name="Zorvane"):
    return company(identifier, name, "Funded the study", None)


def university(identifier, author="Ash"):
    return entry(identifier, "Orrin University", "Fellowship", author, "academic")


def define(curator, key, **terms):
    blank = {"subjects": "authors", "relationships": [], "other_relationships": False, "types": [], "conditions": []}
    return definitions.add(curator, blank | {"name": key} | terms, key)
