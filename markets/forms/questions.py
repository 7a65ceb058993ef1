from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from markets.claims import PARSERS, Claim
from markets.models import Question

ANNULLED = "annulled"


class ImportClaimsForm(forms.Form):
    table = forms.FileField(
        label=_("Table of claims (CSV, TSV or Excel)"),
        help_text=_(
            "One row a claim. Columns: id, and any of title, claim, replication, doi, authors, journal, year, "
            "discipline, sample_size, p_value, effect_size, effect_type and outcome. A known id is updated."
        ),
    )


def _text(label: Any, rows: int = 0, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
    return forms.CharField(label=label, required=False, widget=widget, **options)


class ClaimForm(forms.Form):
    id = forms.CharField(label=_("Short id"), help_text=_("Yours to choose, such as “smith-2019”."))
    title = _text(_("Paper's title"))
    claim = _text(_("The claim"), 3, help_text=_("The finding, in a sentence that participants will read."))
    replication = _text(_("The replication"), 3, help_text=_("Its design, size, and what counts as success."))
    doi = _text(_("DOI"))
    authors = _text(_("Authors"), help_text=_("Separated by semicolons."))
    journal = _text(_("Journal"))
    year = _text(_("Year"))
    discipline = _text(_("Discipline"))
    sample_size = _text(_("Sample size"))
    p_value = _text(_("p-value"), help_text=_("A number, or a bound such as “< .05”."))
    effect_size = _text(_("Effect size"))
    effect_type = _text(_("Kind of effect size"), help_text=_("Such as r or d."))

    def __init__(self, data: Any, question: Question) -> None:
        super().__init__(data, initial=vars(question.as_claim()))
        self.question = question
        self.fields["id"].disabled = question.pk is not None

    def clean(self) -> dict[str, Any]:
        for name, text in list(self.cleaned_data.items()):
            try:
                self.cleaned_data[name] = PARSERS[name](text) if text else getattr(Claim(id=""), name)
            except ValueError as error:
                self.add_error(name, f"“{text}” {error}.")
        others = self.question.study.questions.exclude(pk=self.question.pk)
        if others.filter(key=self.cleaned_data.get("id")).exists():
            self.add_error("id", _("Another question has this id."))
        return self.cleaned_data

    def to_claim(self) -> Claim:
        return replace(self.question.as_claim(), **self.cleaned_data)


class PaperForm(forms.Form):
    paper = forms.FileField(
        label=_("The paper (PDF, up to 50 MB)"), widget=forms.FileInput({"accept": ".pdf"})
    )


class ResolutionForm(forms.Form):
    outcome = forms.ChoiceField(label=_("Outcome"), widget=forms.RadioSelect)
    reveal_at = forms.DateTimeField(
        label=_("Do not show it before"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text=_("Optional. Participants never see it until every event on this question has closed."),
    )

    def __init__(self, data: Any, question: Question) -> None:
        super().__init__(data)
        if resolution := getattr(question, "resolution", None):
            self.initial["outcome"] = ANNULLED if resolution.outcome is None else resolution.outcome
        choices = [*enumerate(question.outcome_labels), (ANNULLED, _("Annulled: it cannot be decided"))]
        self.fields["outcome"].choices = choices  # type: ignore[attr-defined]

    def clean_outcome(self) -> int | None:
        return None if self.cleaned_data["outcome"] == ANNULLED else int(self.cleaned_data["outcome"])
