from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from studies.models import Role, Study, User
from surveys.models import Administration, Audience, Instrument


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)


class SettingsForm(NameForm):
    allows_back = forms.BooleanField(label=_("People may go back to earlier pages"), required=False)


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        widget=forms.FileInput({"accept": ".qsf,.json"}),
        help_text=_(
            "In Qualtrics, choose Tools, Import/Export, Export survey. Or give JSON that was downloaded here."
        ),
    )


class CopyForm(forms.Form):
    def __init__(self, data: Any, study: Study, user: User) -> None:
        super().__init__(data, initial={"study": study.pk})
        managed = Study.objects.filter(
            staff__user=user, staff__role__in=[Role.OWNER, Role.MANAGER]
        ).distinct()
        self.fields["study"] = forms.ModelChoiceField(
            managed.order_by("-pk"), label=_("Copy it to"), empty_label=None
        )


class SendForm(forms.Form):
    name = forms.CharField(label=_("Title"), max_length=200, help_text=_("Participants see this."))
    audience = forms.ChoiceField(
        label=_("Who may answer"), choices=Audience.choices, widget=forms.RadioSelect
    )

    def __init__(self, data: Any, instrument: Instrument) -> None:
        super().__init__(data, initial={"name": instrument.name, "audience": Audience.PARTICIPANTS})
        if any(block.is_per_paper for block in instrument.survey.blocks):
            self.fields["papers_of"] = forms.ModelChoiceField(
                Administration.objects.filter(instrument__study=instrument.study)
                .exclude(items=[])
                .order_by("-pk"),
                label=_("Ask about the same papers as"),
                help_text=_("Without this, the blocks that repeat for each paper are left out."),
                required=False,
            )
