"""A date and time typed in the study's zone, which is queried if the clocks change then."""

from datetime import UTC, datetime

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

_OCCURRENCES = [("0", _("Before the clocks go back")), ("1", _("After the clocks go back"))]


class LocalTimeField(forms.CharField):
    """Its form also needs an `occurrence_field()` named "occurrence", and calls `clean_future_time`."""

    def __init__(self) -> None:
        super().__init__(required=False, widget=forms.TextInput({"type": "datetime-local"}))

    def prepare_value(self, value: object) -> object:
        return f"{timezone.localtime(value):%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value


def occurrence_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Which one?"), choices=_OCCURRENCES, required=False, widget=forms.HiddenInput
    )


def clean_future_time(form: forms.BaseForm, name: str) -> None:
    """Replace the text in `cleaned_data[name]` with its moment, or with None if it is empty."""
    text = form.cleaned_data.get(name)
    try:
        form.cleaned_data[name] = _moment(form, text) if text else None
    except forms.ValidationError as error:
        form.add_error(name, error)


def _moment(form: forms.BaseForm, text: str) -> datetime:
    zone, occurrence = timezone.get_current_timezone(), form.cleaned_data.get("occurrence")
    try:
        wall = datetime.fromisoformat(text).replace(tzinfo=None)
        first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    except (ValueError, OverflowError):
        raise forms.ValidationError(_("Enter a date and a time.")) from None
    if first > second:
        raise forms.ValidationError(_("That time does not exist: the clocks go forward over it."))
    if first < second and not occurrence:
        form.fields["occurrence"].widget = forms.RadioSelect(choices=_OCCURRENCES)
        raise forms.ValidationError(_("The clocks go back that night, so this time happens twice."))
    moment = second if occurrence == "1" else first
    if moment < timezone.now():
        raise forms.ValidationError(_("That time has passed."))
    return moment
