import secrets
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from participants.forms.signing import payment_address_field
from participants.models import BatchKind
from studies.forms import MoneyField


class AdjustmentForm(forms.Form):
    key = forms.SlugField(widget=forms.HiddenInput, max_length=32, initial=lambda: secrets.token_hex(8))

    def __init__(self, data: Any, currency: str) -> None:
        super().__init__(data)
        self.fields["amount_micros"] = MoneyField(
            currency,
            label=_("Amount (%s)") % currency,
            min_value=Decimal(-100_000_000),
            help_text=_("Negative to take something off."),
        )
        self.fields["reason"] = forms.CharField(
            label=_("Reason"), max_length=300, help_text=_("The participant sees it.")
        )


class PaymentAddressForm(forms.Form):
    payment_address = payment_address_field(_("It also replaces the address in batches not yet paid."))
    payment_address.label = _("Payment address")


class BatchForm(forms.Form):
    kind = forms.ChoiceField(label=_("Pay by"), choices=BatchKind.choices, widget=forms.RadioSelect)
    fee = forms.ChoiceField(
        label=_("For Prolific: how is the fee paid?"),
        choices=[
            ("reward", _("As the study's reward on Prolific: leave it out of the bonus")),
            ("bonus", _("In the bonus, on top of Prolific's reward")),
        ],
        widget=forms.RadioSelect,
        required=False,
    )
    with_repeats = forms.BooleanField(
        label=_("Include those with a repeated address: I have checked that they are different people"),
        required=False,
    )

    def clean(self) -> None:
        if self.cleaned_data.get("kind") == BatchKind.PROLIFIC and not self.cleaned_data.get("fee"):
            self.add_error("fee", _("Choose one, so that the fee is not paid twice."))
