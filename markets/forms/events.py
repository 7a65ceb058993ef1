from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from markets.models import Event, Question
from studies.forms import MoneyField
from studies.money import format_money, smallest_unit_micros

MAX_MINUTES = 2 * 366 * 24 * 60


class EventForm(forms.ModelForm[Event]):
    questions = forms.ModelMultipleChoiceField(
        Question.objects.none(), label=_("Questions"), widget=forms.CheckboxSelectMultiple
    )
    minutes = forms.DecimalField(
        label=_("Length of trading, in minutes"),
        min_value=Decimal("0.1"),
        max_value=MAX_MINUTES,
        decimal_places=2,
    )
    endowment_micros = MoneyField(label=_("Starting cash in each market"), min_value=Decimal("0.01"))
    fee_micros = MoneyField(label=_("Fee for taking part"))
    share_micros = MoneyField(label=_("What a winning share pays"), min_value=Decimal("0.01"))
    bots_percent = forms.IntegerField(
        label=_("The bots' share of all the money, in percent"),
        min_value=0,
        max_value=95,
        help_text=_("At 50, the bots together have as much as the people together."),
    )

    field_order = [
        "name",
        "questions",
        "minutes",
        "endowment_micros",
        "share_micros",
        "fee_micros",
        "min_trades",
    ]

    class Meta:
        model = Event
        fields = [
            *("name", "endowment_micros", "fee_micros", "share_micros", "min_trades"),
            *("pre_instrument", "post_instrument", "allows_api"),
        ]
        labels = {
            "min_trades": _("Trades needed to be paid more than the fee"),
            "pre_instrument": _("Survey before trading"),
            "post_instrument": _("Survey after trading"),
            "allows_api": _("Participants may trade through the API"),
        }

    def __init__(self, data: Any, instance: Event) -> None:
        initial = {
            "questions": instance.questions if instance.pk else [],
            "minutes": f"{round(instance.duration_ticks / 60, 2):g}",
            "bots_percent": round(instance.bots_share * 100),
        }
        super().__init__(data, instance=instance, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["questions"].queryset = instance.study.questions.order_by("pk")
        fields["questions"].label_from_instance = lambda q: f"{q.title} ({q.key})" if q.title else q.key
        for name in ("pre_instrument", "post_instrument"):
            fields[name].queryset = instance.study.instruments.order_by("pk")
            fields[name].empty_label = _("None")
        for name in ("endowment_micros", "fee_micros", "share_micros"):
            fields[name].label = f"{fields[name].label} ({instance.study.currency})"

    def clean(self) -> dict[str, Any]:
        data, currency = self.cleaned_data, self.instance.study.currency
        unit = smallest_unit_micros(currency)
        if data.get("fee_micros", 0) % unit:
            self.add_error(
                "fee_micros", _("The fee must be a multiple of %s.") % format_money(unit, currency)
            )
        if "endowment_micros" in data and data["endowment_micros"] < data.get("share_micros", 0):
            self.add_error("endowment_micros", _("This must be at least what one share pays."))
        if not self.errors:
            self.instance.duration_ticks = round(data["minutes"] * 60)
            self.instance.bots_share = data["bots_percent"] / 100
        return data


class ScheduleForm(forms.Form):
    starts_at = forms.CharField(required=False, widget=forms.TextInput({"type": "datetime-local"}))
    occurrence = forms.ChoiceField(label=_("Which one?"), required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, event: Event) -> None:
        start = event.starts_at and f"{timezone.localtime(event.starts_at):%Y-%m-%dT%H:%M}"
        super().__init__(data, initial={"starts_at": start})
        self.fields["starts_at"].label = _("Open trading by itself at (%s)") % event.study.time_zone
        self.fields["occurrence"].choices = [("0", ""), ("1", "")]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        text = self.cleaned_data.get("starts_at")
        try:
            self.cleaned_data["starts_at"] = self._moment(text) if text else None
        except forms.ValidationError as error:
            self.add_error("starts_at", error)
        return self.cleaned_data

    def _moment(self, text: str) -> datetime:
        zone = timezone.get_current_timezone()
        try:
            wall = datetime.fromisoformat(text).replace(tzinfo=None)
            first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
        except (ValueError, OverflowError):
            raise forms.ValidationError(_("Enter a date and a time.")) from None
        if first > second:
            raise forms.ValidationError(_("That time does not exist: the clocks go forward over it."))
        if first < second and not self.cleaned_data.get("occurrence"):
            choices = [("0", _("Before the clocks go back")), ("1", _("After the clocks go back"))]
            self.fields["occurrence"].widget = forms.RadioSelect(choices=choices)
            raise forms.ValidationError(_("The clocks go back that night, so this time happens twice."))
        moment = second if self.cleaned_data.get("occurrence") == "1" else first
        if moment < timezone.now():
            raise forms.ValidationError(_("That time has passed."))
        return moment
