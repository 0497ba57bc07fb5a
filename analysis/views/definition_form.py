"""A definition's terms as a form, with a row for each question that can be a condition."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django import forms

from analysis.models import TieDefinition
from curation.models import Code, Question
from curation.models.questions import EXCLUDE

_BOUNDS = ("least", "most")


def _ticks(choices: list[tuple[str, str]]) -> forms.Field:
    return forms.MultipleChoiceField(choices=choices, required=False, widget=forms.CheckboxSelectMultiple)


def _codes(kind: str, listed: list[str]) -> Iterator[tuple[str, str]]:
    """Old relations keep a retired type, so it is offered. A merged one is only kept, in case it is unmerged."""
    codes = Code.objects.filter(kind=kind).select_related("parent", "merged_into")
    for code in sorted(codes, key=lambda code: (code.retired, code.parent_id or code.pk, code.pk)):
        if code.merged_into:
            if code.key in listed:
                yield code.key, f"{code} (merged into {code.merged_into})"
        else:
            kind_of = f"{code.parent}: " if code.parent else ""
            yield code.key, kind_of + code.label + " (retired)" * code.retired


class DefinitionForm(forms.Form):
    name = forms.CharField(max_length=100)
    key = forms.CharField(required=False, max_length=TieDefinition.LONGEST_KEY)
    subjects = forms.ChoiceField(choices=TieDefinition.Subjects, required=False, widget=forms.RadioSelect)
    other_relationships = forms.ChoiceField(
        choices=[("", "Only those ticked"), ("1", "All but those ticked")],
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, definition: TieDefinition) -> None:
        initial = {field: getattr(definition, field) for field in TieDefinition.TERMS}
        super().__init__(data, initial=initial | {"other_relationships": "1" * definition.other_relationships})
        self.fields["relationships"] = _ticks(list(_codes(Code.Kind.RELATIONSHIP, definition.relationships)))
        self.fields["types"] = _ticks(list(_codes(Code.Kind.ORGANISATION, definition.types)))
        asked = Question.objects.exclude(form=Question.Form.TEXT).exclude(key=EXCLUDE)
        self.questions = list(asked.order_by("retired", "-about", "id"))
        for question in self.questions:
            if question.form == Question.Form.NUMBER:
                own: dict[str, forms.Field] = {bound: forms.CharField(required=False) for bound in _BOUNDS}
            else:
                own = {"unwanted": forms.ChoiceField(choices=[("", "is"), ("1", "is not")], required=False)}
                own["answers"] = _ticks([(choice["key"], choice["label"]) for choice in question.choices])
            for part, field in own.items():
                if part != "answers":
                    field.widget.attrs["aria-label"] = f"{question}: {'is or is not' if part == 'unwanted' else part}"
                self.fields[f"{question.key}-{part}"] = field
        for condition in definition.conditions:
            given = condition | {"unwanted": "" if condition.get("wanted") else "1"}
            self.initial = {**self.initial, **{f"{given['question']}-{part}": given[part] for part in given}}

    def rows(self) -> Iterator[tuple[Question, dict[str, forms.BoundField]]]:
        for question in self.questions:
            names = {part: f"{question.key}-{part}" for part in ("unwanted", "answers", *_BOUNDS)}
            yield question, {part: self[name] for part, name in names.items() if name in self.fields}

    def clean(self) -> None:
        given, conditions = self.cleaned_data, []
        for question in self.questions:
            if answers := given.get(f"{question.key}-answers"):
                wanted = not given.get(f"{question.key}-unwanted")
                conditions.append({"question": question.key, "answers": answers, "wanted": wanted})
            elif question.form == Question.Form.NUMBER:
                try:
                    least, most = (question.read(given.get(f"{question.key}-{bound}", "")) for bound in _BOUNDS)
                except ValueError as error:
                    raise forms.ValidationError(str(error)) from error
                if least and most and Decimal(least) > Decimal(most):
                    raise forms.ValidationError(f"“{question}” cannot be at least {least} and at most {most}.")
                if least or most:
                    conditions.append({"question": question.key, "least": least, "most": most})
        given["conditions"] = conditions

    def terms(self) -> dict[str, Any]:
        terms = {field: self.cleaned_data[field] for field in TieDefinition.TERMS}
        return terms | {"other_relationships": bool(terms["other_relationships"] and terms["relationships"])}
