"""What coders answer about an article or a relation. The defaults are rows like any other, known by these keys.

Answers are kept in `Coding.answers` and `Relation.answers` as {question's key: text}: a choice's key, a number as
`Question.read` writes it, or free text. An unanswered question has no entry, and is "not recorded".
"""

import re
from collections.abc import Mapping
from decimal import Context, Decimal

from django.db import models

Answers = Mapping[str, str]

INTERESTS_STATUS, FUNDING_STATUS = "interests_status", "funding_status"
DECLARED, DECLARED_NONE, NOT_STATED, HELD_ELSEWHERE = "declared", "declared_none", "not_stated", "held_elsewhere"
OUTSIDE_TEXT, OUTSIDE_SOURCE = "outside_text", "outside_source"
# Every choice of EXCLUDE but NO is a reason to exclude.
EXCLUDE, EXCLUDE_NOTE = "exclude", "exclude_note"
RECIPIENT, UNPAID, PAST, OUTSIDE_WORK = "recipient", "unpaid", "past", "outside_work"
ONE_OR_MORE_TYPES = "one_or_more_types"
DEFAULT_KEYS = (
    *(INTERESTS_STATUS, FUNDING_STATUS, OUTSIDE_TEXT, OUTSIDE_SOURCE, EXCLUDE, EXCLUDE_NOTE),
    *(RECIPIENT, UNPAID, PAST, OUTSIDE_WORK, ONE_OR_MORE_TYPES),
)
YES, NO = "yes", "no"
# In settled ties, in place of an answer on which the coders differ.
DISPUTED = "(disputed)"

# A key is a column name that R and Stata take as it is.
KEY = re.compile(r"[a-z][a-z0-9_]{0,31}")
TEXT_CHARACTERS = 100_000
_NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d{0,15})?|\.\d{1,15})", re.ASCII)


def excludes(answers: Answers) -> bool:
    return answers.get(EXCLUDE, NO) != NO


class Question(models.Model):
    """Retired, never deleted. Its key, form and what it is about never change, since answers rest on them."""

    class About(models.TextChoices):
        ARTICLE = "article"
        RELATION = "relation"

    class Form(models.TextChoices):
        CHOICE = "choice"
        NUMBER = "number"
        TEXT = "text"

    about = models.CharField(max_length=20, choices=About)
    form = models.CharField(max_length=20, choices=Form)
    key = models.CharField(max_length=32, unique=True)
    label = models.CharField(max_length=200)
    definition = models.TextField(blank=True)
    # Each is {"key", "label", "retired"}.
    choices = models.JSONField(default=list)
    # The choice that the Code screen starts from, so that leaving it alone is an answer too.
    default = models.CharField(max_length=200, blank=True)
    # {another question's key: choice keys}. If given, this one is asked only where one of those was chosen.
    asked_if = models.JSONField(default=dict)
    # Of a coding that gives answers at all, unless it excludes its article. Imports may always leave it out.
    required = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    # The codebook version that first had it.
    added_in = models.PositiveIntegerField(default=1)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.label

    def is_asked(self, answers: Answers) -> bool:
        return not self.asked_if or any(answers.get(key) in chosen for key, chosen in self.asked_if.items())

    def shown(self, answer: str) -> str:
        return next((choice["label"] for choice in self.choices if choice["key"] == answer), answer)

    def read(self, given: str) -> str:
        """The answer as it is stored, so that equal answers are equal text. Raises a ValueError fit to show."""
        given = given.strip()
        if not given:
            return ""
        if self.form == self.Form.TEXT:
            if len(given) > TEXT_CHARACTERS:
                raise ValueError(f"“{self}” takes at most {TEXT_CHARACTERS:,} characters.")
            return given
        if self.form == self.Form.NUMBER:
            if not _NUMBER.fullmatch(given):
                raise ValueError(f"“{self}” takes a number such as 1200 or 2.5, not “{given[:50]}”.")
            return format(Decimal(given).normalize(Context(prec=30)), "zf")
        for part in ("key", "label"):
            for choice in self.choices:
                if choice[part].casefold() == given.casefold():
                    return choice["key"]
        offered = ", ".join(choice["key"] for choice in self.choices if not choice["retired"])
        raise ValueError(f"“{self}” has no choice “{given[:50]}”. Its choices are {offered}.")
