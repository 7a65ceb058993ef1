from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from console.models import Skill
from console.preview import steps_to_preview
from console.rehearsal import MAX_PEOPLE
from markets.models import Briefing, Event, Resolution
from markets.models.events import new_seed

PILOT_PEOPLE = 12


class RehearsalForm(forms.Form):
    people = forms.IntegerField(label=_("Scripted participants"), min_value=1, max_value=MAX_PEOPLE)
    skill = forms.ChoiceField(
        label=_("Their skill"), choices=Skill.choices, initial=Skill.GOOD, widget=forms.RadioSelect
    )
    uses_recorded_outcomes = forms.BooleanField(
        label=_("Use the outcomes that are already recorded"),
        required=False,
        help_text=_("Otherwise all are made up. With real ones you will see early how well the bots do."),
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=2**48,
        required=False,
        help_text=_("Leave it empty for a new run, or give an earlier run's seed to repeat it."),
    )

    def __init__(self, data: Any, event: Event) -> None:
        people = event.expected_people or event.seats.count() or PILOT_PEOPLE
        super().__init__(data, initial={"people": min(people, MAX_PEOPLE)})
        if not Resolution.objects.filter(question__markets__event=event).exists():
            self.fields["uses_recorded_outcomes"].widget = forms.HiddenInput()

    def clean_seed(self) -> int:
        return new_seed() if self.cleaned_data["seed"] is None else self.cleaned_data["seed"]


class PreviewForm(forms.Form):
    """A choice with one possible value is not shown."""

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        for name, label, choices in (
            ("step", _("Step"), steps_to_preview(event)),
            ("arm", _("As someone in the arm"), [(arm.value, arm.label) for arm in event.people_arms]),
            ("briefing", _("Who is told"), [(each, Briefing(each).label) for each in event.briefings]),
        ):
            widget = forms.HiddenInput if len(choices) == 1 else forms.Select
            self.fields[name] = forms.ChoiceField(
                label=label, choices=choices, initial=choices[0][0], widget=widget
            )
