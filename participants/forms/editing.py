"""The consent editor."""

from typing import Any

from django import forms
from django.db import transaction
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from participants.consent import current_form, save_form, starting_text
from participants.models import ConsentForm, OptIn
from participants.protocol import protocol_of
from participants.readiness import missing_elements
from participants.screening import checks_as_text, parse_checks
from studies.errors import Refused
from studies.models import Study, User
from studies.staffing import lock_study
from studies.trail import record

MAX_LENGTH = 100_000
_TERMS = [
    "number",
    "approved_from",
    "approved_until",
    "minimum_age",
    "eligibility",
    "debriefing",
    "retention_years",
]


class ProseField(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        super().__init__(max_length=MAX_LENGTH, widget=forms.Textarea({"rows": rows}), **options)

    def clean(self, value: Any) -> Any:
        text = super().clean(value).replace("\r\n", "\n")
        if "[[" in text:
            raise forms.ValidationError(_("Replace the parts in [[double brackets]] with your own details."))
        return text


class ChecksField(ProseField):
    def __init__(self, **options: Any) -> None:
        super().__init__(rows=4, required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return checks_as_text(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        try:
            return parse_checks(super().clean(value))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


def _day(**options: Any) -> forms.DateField:
    return forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


class ConsentEditor(forms.Form):
    text = ProseField(
        rows=22,
        label=_("Consent form"),
        help_text=_("Markdown: “## ” starts a heading and “- ” a list. Replace everything in [[brackets]]."),
    )
    despite_missing = forms.BooleanField(
        label=_("Save it although elements seem to be missing"), required=False
    )
    opt_ins = forms.MultipleChoiceField(
        label=_("Separate choices to offer"),
        choices=OptIn.choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("What you do not offer, nobody has allowed."),
    )
    comprehension = ChecksField(
        label=_("Comprehension questions (optional)"),
        help_text=_("A question on one line, then a line for each choice: “+ ” if right, “- ” if wrong."),
    )
    number = forms.CharField(label=_("Protocol number"), max_length=100)
    approved_from = _day(label=_("Approved from"))
    approved_until = _day(
        label=_("Approved until"), required=False, help_text=_("The last day. Empty if it does not expire.")
    )
    retention_years = forms.IntegerField(
        label=_("Years to keep signatures and payment records"),
        min_value=1,
        max_value=50,
        help_text=_("Counted from closing the study. US federal rules ask for at least three."),
    )
    minimum_age = forms.IntegerField(label=_("Minimum age"), min_value=16, max_value=99)
    eligibility = ChecksField(
        label=_("Eligibility questions (optional)"),
        help_text=_("As above: “+ ” marks the answers that let someone join. No answer is stored."),
    )
    debriefing = ProseField(
        rows=7,
        label=_("Debriefing"),
        help_text=_("Shown after the last survey, below a list of what that person's event withheld."),
    )

    def __init__(self, data: Any, study: Study) -> None:
        self.study, self.protocol = study, protocol_of(study)
        self.current = form = current_form(study) or ConsentForm(text=starting_text())
        initial = {name: getattr(self.protocol, name) for name in _TERMS}
        initial |= {"text": form.text, "opt_ins": form.opt_ins, "comprehension": form.comprehension}
        initial["debriefing"] = initial["debriefing"] or render_to_string(
            "participants/starting_debriefing.md"
        )
        super().__init__(data, initial=initial)
        for name in ("number", "approved_from"):
            self.fields[name].required = not study.is_practice

    def clean(self) -> None:
        values = self.cleaned_data
        first, last = values.get("approved_from"), values.get("approved_until")
        if first and last and last < first:
            self.add_error("approved_until", _("The approval cannot end before it begins."))
        text = values.get("text", self.current.text)
        missing = [] if text == self.current.text or self.study.is_practice else missing_elements(text)
        if missing and not values.get("despite_missing"):
            cause = _("The form does not seem to cover: %s. Add what is missing, or tick this box.")
            self.add_error("despite_missing", cause % "; ".join(missing))

    @transaction.atomic
    def save(self, by: User) -> ConsentForm:
        values = self.cleaned_data
        lock_study(self.study)
        if self.study.closed_at:
            raise Refused(_("This study has closed."))
        if changed := [name for name in _TERMS if getattr(self.protocol, name) != values[name]]:
            for name in changed:
                setattr(self.protocol, name, values[name])
            self.protocol.save()
            record(self.study, by, "protocol saved", fields=changed)
        return save_form(self.study, values["text"], by, values["opt_ins"], values["comprehension"])
