from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.utils.translation import gettext_lazy as _

from interviews.models import Guide
from markets.forms.local_time import LocalTimeField, clean_future_time, occurrence_field
from studies.forms import MoneyField
from studies.models import Role, Study, User


def _link_field(help_text: Any = "") -> forms.URLField:
    return forms.URLField(
        label=_("Meeting link"),
        required=False,
        max_length=1000,
        assume_scheme="https",
        validators=[URLValidator(["https", "http"])],
        help_text=help_text,
    )


class GuideForm(forms.ModelForm[Guide]):
    minutes = forms.IntegerField(label=_("Length in minutes"), min_value=5, max_value=480)
    fee_micros = MoneyField(
        label=_("Fee"), help_text=_("A manager sets it. People already invited keep theirs.")
    )

    class Meta:
        model = Guide
        fields = ["name", "minutes", "fee_micros", "topics"]
        widgets = {"topics": forms.Textarea({"rows": 20})}
        help_texts = {"topics": _("In Markdown. The interviewer sees it; participants do not.")}


class SlotsForm(forms.Form):
    first = LocalTimeField()
    occurrence = occurrence_field()
    count = forms.IntegerField(label=_("How many, one after another"), min_value=1, max_value=48, initial=4)
    gap_minutes = forms.IntegerField(label=_("Minutes between them"), min_value=0, max_value=1440, initial=15)
    interviewer = forms.ModelChoiceField(User.objects.none(), label=_("Interviewer"), empty_label=None)
    meeting_url = _link_field(_("Shown only to whoever books the slot. It can also be added later."))

    def __init__(self, data: Any, study: Study, user: User) -> None:
        super().__init__(data, initial={"interviewer": user.pk})
        self.fields["first"].label = _("The first starts at (%s)") % study.time_zone
        self.fields["first"].required = True
        staff = study.staff.filter(role__in=(Role.INTERVIEWER, Role.OWNER)).values("user")
        self.fields["interviewer"].queryset = User.objects.filter(pk__in=staff)  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        clean_future_time(self, "first")
        self.cleaned_data.pop("occurrence", None)
        return self.cleaned_data


class InterviewForm(forms.Form):
    meeting_url = _link_field()
    notes = forms.CharField(
        label=_("Notes"),
        required=False,
        widget=forms.Textarea({"rows": 8}),
        help_text=_("Only interviewers see them."),
    )
