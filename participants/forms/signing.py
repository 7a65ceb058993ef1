"""What a participant fills in."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from participants.consent import fingerprint
from participants.models import ConsentForm, OptIn, Participant, Route
from participants.protocol import protocol_of
from participants.screening import Check
from studies.forms import known_zones
from studies.models import Study


def _check_fields(checks: Sequence[Check]) -> dict[str, forms.Field]:
    return {
        f"check_{number}": forms.TypedChoiceField(
            label=check["question"],
            choices=list(enumerate(check["choices"])),
            coerce=int,
            widget=forms.RadioSelect,
        )
        for number, check in enumerate(checks)
    }


def _failed(checks: Sequence[Check], answers: dict[str, Any]) -> list[str]:
    accepted = {f"check_{number}": check["accepted"] for number, check in enumerate(checks)}
    return [name for name in accepted if name in answers and answers[name] not in accepted[name]]


def _opt_in_fields(offered: Sequence[str]) -> dict[str, forms.Field]:
    return {each: forms.BooleanField(label=OptIn(each).label, required=False) for each in offered}


def payment_address_field(help_text: Any = "") -> forms.EmailField:
    return forms.EmailField(
        label=_("Address for your pay"),
        max_length=254,
        required=False,
        help_text=help_text,
        # A payment file would have to alter such an address, to keep a spreadsheet from running it.
        validators=[
            RegexValidator(r"^[-+=]", _("An address cannot start with +, - or =."), inverse_match=True)
        ],
    )


class EligibilityForm(forms.Form):
    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        self.checks = protocol_of(study).eligibility
        self.fields.update(_check_fields(self.checks))

    @property
    def is_eligible(self) -> bool:
        return not _failed(self.checks, self.cleaned_data)


class SignatureForm(forms.Form):
    fingerprint = forms.CharField(widget=forms.HiddenInput)
    time_zone = forms.CharField(widget=forms.HiddenInput({"data-time-zone": ""}), required=False)

    def __init__(self, data: Any, participant: Participant, form: ConsentForm) -> None:
        held = dict.fromkeys(participant.permissions.values_list("opt_in", flat=True), True)
        identity = participant.identity
        initial = {"fingerprint": fingerprint(form), "payment_address": identity.pay_to, **held}
        super().__init__(data, initial=initial)
        self.consent_form = form
        self.fields.update(_check_fields(form.comprehension) | _opt_in_fields(form.opt_ins))
        if participant.route != Route.PROLIFIC and not participant.study.is_practice:
            self.fields["payment_address"] = payment_address_field(
                _("The e-mail address to pay, such as that of your PayPal account. You can change it later.")
            )
        agreement = _("I am %d or older, I have read this form, and I agree to take part")
        self.fields["agrees"] = forms.BooleanField(
            label=agreement % protocol_of(participant.study).minimum_age
        )
        # Prolific's participants are known to researchers by their id alone.
        if participant.route != Route.PROLIFIC:
            self.fields["name"] = forms.CharField(
                label=_("Your full name, as your signature"),
                max_length=200,
                widget=forms.TextInput({"autocomplete": "name"}),
            )

    def clean_time_zone(self) -> str:
        return zone if (zone := self.cleaned_data["time_zone"]) in known_zones() else ""

    def clean(self) -> None:
        for name in _failed(self.consent_form.comprehension, self.cleaned_data):
            self.add_error(name, _("That is not right. Please read the form again."))

    @property
    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        fields = self.visible_fields()
        checks = [field for field in fields if field.name.startswith("check_")]
        choices = [field for field in fields if field.name in OptIn.values]
        rest = [field for field in fields if field not in checks + choices]
        titled = [
            (_("Check that it is clear"), checks),
            (_("Optional: you can take part without these"), choices),
        ]
        return [(title, group) for title, group in [*titled, (_("Sign"), rest)] if group]

    @property
    def opt_ins(self) -> list[str]:
        return [each for each in self.consent_form.opt_ins if self.cleaned_data[each]]


class ChoicesForm(forms.Form):
    """What a participant can change after signing."""

    def __init__(self, data: Any, participant: Participant, offered: Sequence[str]) -> None:
        held = dict.fromkeys(participant.permissions.values_list("opt_in", flat=True), True)
        super().__init__(data, initial={"payment_address": participant.identity.pay_to, **held})
        self.fields.update(_opt_in_fields(offered))
        if participant.route != Route.PROLIFIC and not participant.study.is_practice:
            self.fields["payment_address"] = payment_address_field()


class WithdrawalForm(forms.Form):
    data_choice = forms.ChoiceField(
        label=_("What should happen to the data?"),
        choices=[
            ("keep", _("Keep it: the researchers may use what was given so far")),
            ("erase", _("Erase it: answers, transcripts, files and quotes. This cannot be undone")),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, pay_to: str | None = None) -> None:
        """With `pay_to`, it also asks where to send what is owed."""
        super().__init__(data, initial={"payment_address": pay_to})
        if pay_to is not None:
            self.fields["payment_address"] = payment_address_field(_("Anything that you are owed goes here."))

    @property
    def erases(self) -> bool:
        return self.cleaned_data["data_choice"] == "erase"
