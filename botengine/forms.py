from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from botengine.features.finding import MAX_TEXT_LENGTH, Kind, parse_value
from botengine.models import EventBots
from studies.models import Study


class TrainingForm(forms.Form):
    name = forms.CharField(label=_("Name for the population"), max_length=100)
    design = forms.ChoiceField(
        label=_("Design"),
        widget=forms.RadioSelect,
        initial="default",
        choices=[
            ("default", _("Default: bots that learn from their region and stake by how sure they are")),
            ("published", _("Published: the pilot study's design, as a baseline")),
        ],
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=2**31,
        initial=0,
        help_text=_("The same table and seed give the same bots."),
    )
    credit = forms.CharField(
        label=_("Credit for the data"),
        max_length=500,
        required=False,
        help_text=_("Shown on the model card."),
    )


class PopulationUploadForm(forms.Form):
    name = forms.CharField(label=_("Name for the population"), max_length=100)
    file = forms.FileField(label=_("Population file"), help_text=_("From another study, or from train_bots."))


class EventBotsForm(forms.Form):
    population = forms.ChoiceField(label=_("Population"), required=False)
    shows_explanations = forms.BooleanField(
        label=_("Let participants read the bots' reasons"),
        required=False,
        help_text=_(
            "Only people who trade with the bots, and whose briefing mentions them, see the reasons."
        ),
    )

    def __init__(self, data: Any, study: Study, bots: EventBots) -> None:
        initial = {"population": bots.stored_id or "", "shows_explanations": bots.shows_explanations}
        super().__init__(data, initial=initial)
        # A copied event, or one whose population has left the study's list, can keep what it has.
        self.names = {bots.stored_id: bots.name} if bots.stored_id else {}
        self.names |= {each.stored_id: each.name for each in study.populations.order_by("pk")}
        choices = [
            (sha256, name or _("Shipped, as in the original event")) for sha256, name in self.names.items()
        ]
        self.fields["population"].choices = [("", _("Shipped with Hybrid Market")), *choices]  # type: ignore[attr-defined]


class LookUpForm(forms.Form):
    as_of = forms.DateField(
        label=_("Count citations up to"),
        initial=timezone.localdate,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        help_text=_("Choose a day before the replication: later citations can give its result away."),
    )

    def clean_as_of(self) -> date:
        if self.cleaned_data["as_of"] > timezone.localdate():
            raise forms.ValidationError(_("Choose today or an earlier day."))
        return self.cleaned_data["as_of"]


class GatherForm(LookUpForm):
    looks_up = forms.BooleanField(
        label=_("Also send each DOI to OpenAlex, Crossref and Semantic Scholar"), required=False
    )
    field_order = ["looks_up", "as_of"]


class CorrectionForm(forms.Form):
    value = forms.CharField(label=_("Value"), required=False, max_length=MAX_TEXT_LENGTH)

    def __init__(self, data: Any, kind: Kind, value: object) -> None:
        super().__init__(data, initial={"value": value})
        self.kind = kind
        self.fields["value"].help_text = _("Leave it empty if it is not known.")
        if kind is Kind.YES_NO:
            choices = [("", _("Not known")), ("1", _("Yes")), ("0", _("No"))]
            self.fields["value"].widget, self.fields["value"].help_text = forms.Select(choices=choices), ""

    def clean_value(self) -> float | str | None:
        text = self.cleaned_data["value"]
        try:
            return parse_value(self.kind, text) if text else None
        except ValueError as error:
            raise forms.ValidationError(f'"{text}" {error}.') from error
