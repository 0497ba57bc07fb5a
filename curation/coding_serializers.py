"""What the Code screen sends. The names are the parameters of `actions.code`."""

from typing import Any

from rest_framework.serializers import CharField, DictField, IntegerField, ListField, Serializer

from curation.formats import limits
from curation.formats.characters import storable
from curation.serializers import EntryFields, answers_field

_ID: dict[str, Any] = {"min_value": 1, "max_value": 2**62}


class CodedEntry(EntryFields):
    new_author = CharField(allow_blank=True, default="", help_text="Someone whom the author list lacks.")


class OnArticle(Serializer):
    article_id = IntegerField(**_ID)


class Submission(OnArticle):
    supersedes = IntegerField(allow_null=True, help_text="Your coding that this corrects, if any.", **_ID)
    entries = ListField(child=CodedEntry(), max_length=limits.RELATIONS_PER_CODING)
    note = CharField(allow_blank=True, default="", max_length=limits.NOTE_CHARACTERS)
    seconds = IntegerField(min_value=0, max_value=2**31 - 1, default=None)
    answers = answers_field("article", required=False)


class Skip(OnArticle):
    reason = CharField(allow_blank=True, max_length=limits.NOTE_CHARACTERS)


class Draft(OnArticle):
    supersedes = IntegerField(allow_null=True, **_ID)
    seen = ListField(child=CharField(allow_blank=True))
    version = CharField(max_length=60)
    draft = DictField(allow_null=True)

    def validate_draft(self, draft: dict[str, Any] | None) -> dict[str, Any] | None:
        return storable(draft)
