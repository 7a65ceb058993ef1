from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from markets.forms.local_time import LocalTimeField, clean_future_time, occurrence_field
from markets.lifecycle import MAX_LENGTH, MAX_QUESTIONS
from markets.models import Briefing, Event, Question
from studies.forms import MoneyField
from studies.money import format_money, smallest_unit_micros
from surveys.checking import uses_closing_price
from surveys.models import Instrument

MAX_MINUTES = int(MAX_LENGTH.total_seconds()) // 60
MAX_ORDER_SHARES = 10_000
MAX_PEOPLE = 100_000
ALL_CHOSEN_UP_TO = 10

# What a newcomer can leave as it is: a heading, a hint, and the fields behind it.
_FOLDED = [
    (
        _("Arms and bots"),
        _("who trades with the bots, and what people are told"),
        ["has_humans_arm", "briefings", "bots_percent"],
    ),
    (_("Surveys"), _("before and after trading"), ["pre_instrument", "post_instrument"]),
    (
        _("Trading rules"),
        _("practice, standing orders, order size, API"),
        ["requires_practice", "allows_standing_orders", "max_order_shares", "allows_api"],
    ),
    (
        _("A long event"),
        _("closes on a date; people join late"),
        ["closes_at", "occurrence", "expected_people"],
    ),
]


class EventForm(forms.ModelForm[Event]):
    questions = forms.ModelMultipleChoiceField(
        Question.objects.none(),
        label=_("Questions"),
        error_messages={"required": _("Choose at least one question.")},
    )
    minutes = forms.DecimalField(
        label=_("Length of trading, in minutes"),
        min_value=Decimal("0.1"),
        max_value=MAX_MINUTES,
        decimal_places=2,
        required=False,
    )
    closes_at = LocalTimeField()
    occurrence = occurrence_field()
    endowment_micros = MoneyField(label=_("Starting cash in each market"), min_value=Decimal("0.01"))
    fee_micros = MoneyField(label=_("Fee for taking part"))
    share_micros = MoneyField(label=_("What a winning share pays"), min_value=Decimal("0.01"))
    bots_percent = forms.IntegerField(
        label=_("The bots' share of all the money, in percent"),
        min_value=0,
        max_value=95,
        help_text=_("At 50, the bots together have as much as the people together. At 0 there are none."),
    )
    briefings = forms.MultipleChoiceField(
        label=_("What people are told about the bots"),
        choices=Briefing.choices,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick several, and each person gets one at random. Consent always discloses the bots."),
        error_messages={"required": _("Tick at least one.")},
    )
    max_order_shares = forms.IntegerField(
        label=_("Most shares in one order"),
        min_value=1,
        max_value=MAX_ORDER_SHARES,
        help_text=_("About 100 suits a number question, whose shares are cheap."),
    )
    expected_people = forms.IntegerField(
        label=_("How many people you expect"),
        min_value=1,
        max_value=MAX_PEOPLE,
        required=False,
        help_text=_(
            "Markets are sized when trading opens: for this many, or for those who have joined if more."
        ),
    )

    class Meta:
        model = Event
        fields = [
            *("name", "closes_at", "endowment_micros", "fee_micros", "share_micros", "min_trades"),
            *("has_humans_arm", "briefings", "expected_people", "pre_instrument", "post_instrument"),
            *("requires_practice", "allows_standing_orders", "max_order_shares", "allows_api"),
        ]
        labels = {
            "min_trades": _("Trades needed to earn more than the fee"),
            "has_humans_arm": _("Add a humans-only arm"),
            "pre_instrument": _("Survey before trading"),
            "post_instrument": _("Survey after trading"),
            "requires_practice": _("People try a practice market and pass a short quiz first"),
            "allows_standing_orders": _("Allow “trade to my probability”"),
            "allows_api": _("Participants may trade through the API"),
        }
        help_texts = {
            "name": _("Participants see it."),
            "has_humans_arm": _(
                "Half of the people, at random, trade without bots. Neither arm sees the other's prices. "
                "A bots-only arm always runs alongside."
            ),
            "allows_standing_orders": _(
                "A standing order buys one share a second until the price reaches the person's number or "
                "their spending limit."
            ),
        }

    def __init__(self, data: Any, instance: Event) -> None:
        study = instance.study
        self.catalogue = list(study.questions.order_by("pk").values_list("pk", "key", "title"))
        if instance.pk:
            chosen = [question.pk for question in instance.questions]
        else:
            chosen = [row[0] for row in self.catalogue] if len(self.catalogue) <= ALL_CHOSEN_UP_TO else []
        initial = {
            "questions": chosen,
            "minutes": "" if instance.closes_at else f"{round(instance.duration_ticks / 60, 2):.10g}",
            "bots_percent": round(instance.bots_share * 100),
        }
        super().__init__(data, instance=instance, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["questions"].queryset = study.questions.order_by("pk")
        fields["closes_at"].label = _("Close trading on this date (%s)") % study.time_zone
        fields["closes_at"].help_text = _("If you give a date, the length in minutes is not used.")
        for name in ("pre_instrument", "post_instrument"):
            fields[name].queryset = study.instruments.order_by("pk")
            fields[name].empty_label = _("None")
        for name in ("endowment_micros", "fee_micros", "share_micros"):
            fields[name].label = f"{fields[name].label} ({study.currency})"

    def question_options(self) -> list[tuple[int, str, str, bool]]:
        """Drawn by the page itself, because Django's widget is slow with thousands of options."""
        chosen = {str(pk) for pk in self["questions"].value() or ()}
        return [(pk, key, title, str(pk) in chosen) for pk, key, title in self.catalogue]

    def pay_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("fee_micros", "endowment_micros", "share_micros", "min_trades")]

    def folded_sections(self) -> list[dict[str, Any]]:
        return [
            {
                "heading": heading,
                "hint": hint,
                "fields": [self[name] for name in names if not self[name].is_hidden],
                "is_open": any(self[name].errors for name in names)
                or ("closes_at" in names and bool(self["closes_at"].value())),
            }
            for heading, hint, names in _FOLDED
        ]

    def clean_questions(self) -> list[Question]:
        questions = list(self.cleaned_data["questions"])
        if len(questions) > MAX_QUESTIONS:
            raise forms.ValidationError(_("An event can have at most %d questions.") % MAX_QUESTIONS)
        return questions

    def clean_pre_instrument(self) -> Instrument | None:
        instrument = self.cleaned_data["pre_instrument"]
        if instrument and uses_closing_price(instrument.survey):
            raise forms.ValidationError(
                _("This survey shows a closing price, so it can only come after trading.")
            )
        return instrument

    def clean(self) -> dict[str, Any]:
        data, currency = self.cleaned_data, self.instance.study.currency
        unit = smallest_unit_micros(currency)
        if data.get("fee_micros", 0) % unit:
            self.add_error(
                "fee_micros", _("The fee must be a multiple of %s.") % format_money(unit, currency)
            )
        if "endowment_micros" in data and data["endowment_micros"] < data.get("share_micros", 0):
            self.add_error("endowment_micros", _("This must be at least what one share pays."))
        self._clean_length()
        if not self.errors:
            self.instance.bots_share = data["bots_percent"] / 100
        return data

    def _clean_length(self) -> None:
        clean_future_time(self, "closes_at")
        data, event = self.cleaned_data, self.instance
        if data.get("closes_at"):
            event.closes_at = data["closes_at"]
            if event.seconds_to_closing_date > MAX_LENGTH.total_seconds():
                self.add_error("closes_at", _("An event can last two years at most."))
            else:
                event.duration_ticks = max(1, event.seconds_to_closing_date)
        elif data.get("minutes"):
            event.duration_ticks = round(data["minutes"] * 60)
        elif not self.has_error("minutes") and not self.has_error("closes_at"):
            self.add_error("minutes", _("Give the length of trading, or a closing date further down."))


class ScheduleForm(forms.Form):
    starts_at = LocalTimeField()
    occurrence = occurrence_field()

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data, initial={"starts_at": event.starts_at})
        self.fields["starts_at"].label = _("Open trading by itself at (%s)") % event.study.time_zone

    def clean(self) -> dict[str, Any]:
        clean_future_time(self, "starts_at")
        return self.cleaned_data


class ExtendForm(forms.Form):
    amount = forms.IntegerField(
        label=_("How much time to add"), min_value=1, max_value=MAX_MINUTES, initial=5
    )
    unit = forms.TypedChoiceField(
        label=_("Unit"), coerce=int, choices=[(60, _("minutes")), (3600, _("hours")), (86400, _("days"))]
    )
