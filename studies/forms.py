import zoneinfo
from decimal import Decimal
from functools import cache
from typing import Any

from allauth.account.models import EmailAddress
from babel.numbers import is_currency
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from studies.models import Role, Study, User
from studies.money import Micros, format_money, smallest_unit_micros, to_amount, to_micros


class MoneyField(forms.DecimalField):
    """Typed in the currency, held in millionths. Given `currency`, it takes only amounts that can be paid."""

    def __init__(self, currency: str = "", **options: Any) -> None:
        self.currency = currency
        defaults: dict[str, Any] = {
            "min_value": Decimal(0),
            "max_value": Decimal(100_000_000),
            "decimal_places": 3,
        }
        super().__init__(**(defaults | options))

    def prepare_value(self, value: Any) -> Any:
        return f"{to_amount(value):f}" if isinstance(value, int) else value

    def clean(self, value: Any) -> Micros | None:
        amount = super().clean(value)
        if amount is None:
            return None
        unit = smallest_unit_micros(self.currency) if self.currency else 1
        if to_micros(amount) % unit:
            raise forms.ValidationError(_("Use a multiple of %s.") % format_money(unit, self.currency))
        return to_micros(amount)


known_zones = cache(zoneinfo.available_timezones)


def _time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(known_zones())]


class StudyForm(forms.ModelForm[Study]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_time_zones,
        help_text=_("For staff pages. Participants see times in their own zone."),
    )

    class Meta:
        model = Study
        fields = ["name", "description", "currency", "time_zone"]
        widgets = {"description": forms.Textarea({"rows": 3})}
        help_texts = {"currency": _("A three-letter code, such as USD, EUR or JPY. It cannot change later.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["currency"].disabled = self.instance.pk is not None

    def clean_currency(self) -> str:
        code = self.cleaned_data["currency"].upper()
        if not is_currency(code):
            raise forms.ValidationError(_("That is not a currency code, such as USD."))
        return code


class NewAccountForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), max_length=254)
    password = forms.CharField(
        label=_("Choose a password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
    )

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exists() or EmailAddress.objects.filter(email=email).exists():
            raise forms.ValidationError(_("This address has an account. Sign in, then open the link again."))
        return email

    def save(self) -> User:
        user = User(email=self.cleaned_data["email"])
        user.set_password(self.cleaned_data["password"])
        user.save()
        EmailAddress.objects.create(user=user, email=user.email, primary=True)
        return user


class InviteStaffForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.MANAGER)
    makes_researcher = forms.BooleanField(label=_("May also create studies of their own"), required=False)
