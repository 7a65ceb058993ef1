from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from markets.claims import PARSERS, Claim
from markets.models import Question, QuestionKind
from markets.resolving import UNDER_WAY
from markets.specs import quantity, yes_no_prior

ANNULLED = "annulled"


def text_field(label: Any, rows: int = 0, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
    return forms.CharField(label=label, required=False, widget=widget, **options)


class KeyedForm(forms.Form):
    """What the forms for every kind of question share. Fields are read as a table's cells would be."""

    id = forms.CharField(label=_("Short id"), help_text=_("Yours to choose, such as “smith-2019”."))
    prior = text_field(_("Opening prices"))
    outcome_is_public = forms.BooleanField(label=_("Participants could look up the outcome"), required=False)

    def __init__(self, data: Any, question: Question, initial: dict[str, Any]) -> None:
        own = {
            "id": question.key,
            "prior": question.prior_text,
            "outcome_is_public": question.outcome_is_public,
        }
        super().__init__(data, initial=initial | own)
        self.subject = question
        self.fields["id"].disabled = question.pk is not None

    def parsed(self, parsers: Mapping[str, Callable[[str], Any]]) -> dict[str, Any]:
        """The fields that are filled in. One that cannot be read gets an error instead."""
        values = {}
        for name, parse in parsers.items():
            if text := self.cleaned_data.get(name):
                try:
                    values[name] = parse(text)
                except ValueError as error:
                    self.add_error(name, f"“{text[:60]}” {error}.")
        others = self.subject.study.questions.exclude(pk=self.subject.pk)
        if "id" in values and others.filter(key=values["id"]).exists():
            self.add_error("id", _("Another question has this id."))
        return values


class ClaimForm(KeyedForm):
    title = text_field(_("Paper's title"))
    claim = text_field(
        _("The claim"), 3, help_text=_("The finding, in a sentence that participants will read.")
    )
    replication = text_field(
        _("The replication"), 3, help_text=_("Its design, size, and what counts as success.")
    )
    doi = text_field(_("DOI"))
    authors = text_field(_("Authors"), help_text=_("Separated by semicolons."))
    journal = text_field(_("Journal"))
    year = text_field(_("Year"))
    discipline = text_field(_("Discipline"))
    sample_size = text_field(_("Sample size"))
    p_value = text_field(_("p-value"), help_text=_("A number, or a bound such as “< .05”."))
    effect_size = text_field(_("Effect size"))
    effect_type = text_field(_("Kind of effect size"), help_text=_("Such as r or d."))

    def __init__(self, data: Any, question: Question) -> None:
        super().__init__(data, question, vars(question.as_claim()))
        self.fields["prior"].help_text = _("The chance that it replicates, such as “40%”. If empty, 50%.")
        self.order_fields([name for name in self.fields if name not in ("prior", "outcome_is_public")])

    def clean(self) -> dict[str, Any]:
        values = self.parsed({**PARSERS, "prior": yes_no_prior})
        blank = Claim(id="")
        facts = {name: values.get(name, getattr(blank, name)) for name in PARSERS if name in self.fields}
        self.revised = replace(self.subject.as_claim(), **facts)
        return self.cleaned_data


class PaperForm(forms.Form):
    paper = forms.FileField(
        label=_("The paper (PDF, up to 50 MB)"), widget=forms.FileInput({"accept": ".pdf"})
    )


class ResolutionForm(forms.Form):
    """Its cleaned data are the arguments of `resolve`."""

    value = text_field(_("The true value"))
    is_annulled = forms.BooleanField(label=_("Annulled: it cannot be decided"), required=False)
    outcome = forms.ChoiceField(label=_("Outcome"), widget=forms.RadioSelect)
    keeps_trading = forms.BooleanField(
        label=_("Only the researchers know this, so keep trading on it"),
        required=False,
        help_text=_(
            "An event on this question is under way. Unless this is ticked, its market closes now, for good."
        ),
    )
    reveal_at = forms.DateTimeField(
        label=_("Do not show it before"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text=_("Optional. Participants never see it until every event on this question has closed."),
    )

    def __init__(self, data: Any, question: Question) -> None:
        super().__init__(data, initial={"keeps_trading": question.is_claim})
        if resolution := getattr(question, "resolution", None):
            is_annulled = resolution.outcome is None
            self.initial["outcome"] = ANNULLED if is_annulled else resolution.outcome
            self.initial.update(is_annulled=is_annulled, value=resolution.value, keeps_trading=True)
        if question.kind == QuestionKind.NUMBER:
            del self.fields["outcome"]
            self.fields["value"].help_text = _("In %s.") % question.unit if question.unit else ""
        else:
            del self.fields["value"], self.fields["is_annulled"]
            choices = [*enumerate(question.outcome_labels), (ANNULLED, _("Annulled: it cannot be decided"))]
            self.fields["outcome"].choices = choices  # type: ignore[attr-defined]
        if not question.markets.filter(event__state__in=UNDER_WAY, closed_tick=None).exists():
            del self.fields["keeps_trading"]

    def clean_outcome(self) -> int | None:
        return None if self.cleaned_data["outcome"] == ANNULLED else int(self.cleaned_data["outcome"])

    def clean_value(self) -> float | None:
        text = self.cleaned_data["value"]
        try:
            return quantity(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(f"“{text[:60]}” {error}.") from None

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "value" in data:
            if data.pop("is_annulled") == (data["value"] is not None):
                self.add_error("value", _("Give the value, or leave it empty and annul the question."))
            data["outcome"] = None
        return data
