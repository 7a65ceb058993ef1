"""A short quiz, made from the event's own settings. A wrong answer is explained, and tried again."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.models import Arm, Event, Practice, Seat
from studies.money import format_money


@dataclass(frozen=True)
class QuizItem:
    name: str
    text: str
    choices: list[str]
    right: int
    explanation: str


def quiz_items(event: Event) -> list[QuizItem]:
    def money(shares: float) -> str:
        return format_money(round(shares * event.share_micros), event.study.currency)

    items = [
        QuizItem(
            "payoff",
            _("You hold 3 “yes” shares and 1 “no” share. The answer turns out to be yes. What do they pay?"),
            [money(1), money(3), money(4), _("It depends on what I paid for them")],
            1,
            _("Each share that is right pays %s, whatever it cost. The others pay nothing.") % money(1),
        ),
        QuizItem(
            "direction",
            _(
                "A “yes” share costs %(yes)s and a “no” share %(no)s. You think that yes has a 60%% chance. "
                "Which is the better buy?"
            )
            % {"yes": money(0.8), "no": money(0.2)},
            [
                _("“Yes”, because it is the more likely"),
                _("“No”, because it costs less than it is worth to me"),
            ],
            1,
            _(
                "At a 60%% chance, “yes” is worth %(yes)s to you and “no” %(no)s. Compare those with their prices."
            )
            % {"yes": money(0.6), "no": money(0.4)},
        ),
    ]
    if event.markets.filter(arm=Arm.HYBRID).count() > 1:
        items.append(
            QuizItem(
                "draw",
                _("Which markets are you paid for?"),
                [_("All of them, added up"), _("The one where I did best"), _("One, drawn at random")],
                2,
                _("One market is drawn at random, so trade in each as if it were the one."),
            )
        )
    if event.min_trades:
        items.append(
            QuizItem(
                "minimum",
                _("What are you paid if you make no trades?"),
                [_("Only the fee"), _("The fee and my starting cash")],
                0,
                _("To be paid more than the fee, the trades that you need are: %d.") % event.min_trades,
            )
        )
    return items


class QuizForm(forms.Form):
    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.items = quiz_items(event)
        self.mistakes: list[str] = []
        for item in self.items:
            self.fields[item.name] = forms.TypedChoiceField(
                label=item.text, choices=list(enumerate(item.choices)), coerce=int, widget=forms.RadioSelect
            )

    def clean(self) -> dict[str, Any]:
        for item in self.items:
            if self.cleaned_data.get(item.name, item.right) != item.right:
                self.mistakes.append(item.name)
                self.add_error(item.name, f"{_('Not quite.')} {item.explanation}")
        return self.cleaned_data


@transaction.atomic
def mark_quiz(seat: Seat, form: QuizForm) -> bool:
    """Record an attempt, and say whether it passed."""
    is_right = form.is_valid()
    practice, _created = Practice.objects.select_for_update().get_or_create(seat=seat)
    if (is_right or form.mistakes) and not practice.passed_at:
        if not practice.quiz_attempts:
            practice.first_mistakes = form.mistakes
        practice.quiz_attempts += 1
        practice.passed_at = timezone.now() if is_right else None
        practice.save()
    return is_right
