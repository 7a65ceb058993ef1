from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from markets.admission.invitations import MAX_INVITATIONS, people_in_text
from markets.admission.models import Entrance
from participants.models import Identity
from studies.errors import Refused
from studies.tokens import new_token


class EntranceForm(forms.ModelForm[Entrance]):
    places = forms.IntegerField(
        label=_("Places"),
        min_value=1,
        max_value=100_000,
        required=False,
        help_text=_("Later people join a waiting list. Empty for no limit."),
    )
    prolific_code = forms.SlugField(
        label=_("Prolific completion code"),
        max_length=40,
        required=False,
        help_text=_("Enter it to get a link for Prolific; clear it to stop that link."),
    )

    class Meta:
        model = Entrance
        fields = ["places", "open_sign_up", "prolific_code"]
        labels = {"open_sign_up": _("Anyone with the event's link may sign up, for you to approve")}

    def save(self, commit: bool = True) -> Entrance:
        entrance = self.instance
        entrance.prolific_token = (entrance.prolific_token or new_token()) if entrance.prolific_code else ""
        return super().save(commit)


class InvitationForm(forms.Form):
    addresses = forms.CharField(
        label=_("E-mail addresses"),
        widget=forms.Textarea({"rows": 5}),
        max_length=200 * MAX_INVITATIONS,
        required=False,
        help_text=_("One person a line, with or without a name."),
    )
    unnamed = forms.IntegerField(
        label=_("Links with no address"),
        min_value=0,
        max_value=MAX_INVITATIONS,
        required=False,
        help_text=_("To hand out yourself, as in a lab room."),
    )

    def clean_addresses(self) -> list[Identity]:
        try:
            return people_in_text(self.cleaned_data["addresses"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    @property
    def people(self) -> list[Identity]:
        return [
            *self.cleaned_data["addresses"],
            *(Identity() for _each in range(self.cleaned_data["unnamed"] or 0)),
        ]


class ChosenForm(forms.Form):
    """The rows that were ticked in a table."""

    def __init__(self, data: Any, ids: Any) -> None:
        super().__init__(data)
        self.fields["chosen"] = forms.TypedMultipleChoiceField(choices=[(pk, pk) for pk in ids], coerce=int)

    def ids(self) -> list[int]:
        if not self.is_valid():
            raise Refused(_("Tick at least one row first."))
        return self.cleaned_data["chosen"]
