import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from surveys.administering import Page


class ProbabilityField(forms.IntegerField):
    """Typed as a percentage, held from 0 to 1."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=100, help_text=_("A percentage, from 0 to 100."), **options)

    def clean(self, value: Any) -> float | None:
        percentage = super().clean(value)
        return None if percentage is None else percentage / 100


class PageForm(forms.Form):
    def __init__(self, data: Any, page: Page, piped: Mapping[str, str]) -> None:
        super().__init__(data)
        for question in page.questions:
            label = re.sub(r"\{(\w+)\}", lambda name: piped.get(name[1], name[0]), question["text"])
            self.fields[question["id"]] = _field(question, label=label, required="required" in question)


def _field(question: Mapping[str, Any], **options: Any) -> forms.Field:
    choices = [(choice, choice) for choice in question.get("choices", ())]
    match question["type"]:
        case "single":
            return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **options)
        case "multiple":
            return forms.MultipleChoiceField(choices=choices, widget=forms.CheckboxSelectMultiple, **options)
        case "probability":
            return ProbabilityField(**options)
    return forms.CharField(max_length=10_000, widget=forms.Textarea({"rows": 4}), **options)
