from typing import Any

from django import forms
from django.db.models import Max, QuerySet
from django.utils.translation import gettext_lazy as _

from interviews.models import Interviewee, Speaker, Transcript, TranscriptKind
from interviews.text.characters import one_line
from interviews.text.cues import Cue, cues_in, read_cues
from participants.consent import opted_in
from participants.models import OptIn, Participant, ParticipantKind
from studies.models import Study

OUTSIDE, INTERVIEWER, UNCOUNTED = "outside", "interviewer", "uncounted"


def _recordable(study: Study) -> QuerySet[Participant]:
    return opted_in(study, OptIn.RECORDING).exclude(kind=ParticipantKind.BOT).order_by("number")


class TranscriptForm(forms.Form):
    participant = forms.ChoiceField(
        label=_("Who was interviewed?"), help_text=_("Only participants who allow a recording are listed.")
    )
    file = forms.FileField(
        label=_("File"),
        required=False,
        widget=forms.FileInput({"accept": ".vtt,.srt,.docx,.txt,.md"}),
        help_text=_("A .vtt from Zoom or Teams, or a .srt, .docx or .txt. The file itself is not kept."),
    )
    text = forms.CharField(
        label=_("Or paste the text"),
        required=False,
        widget=forms.Textarea({"rows": 8}),
        help_text=_("Start each turn with the speaker's name and a colon."),
    )

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.people = {str(person.pk): person for person in _recordable(study)}
        choices = [("", ""), *self.people.items(), (OUTSIDE, _("Someone who is not in this study"))]
        self.fields["participant"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["text"]):
            raise forms.ValidationError(_("Choose a file or paste the text, but not both."))
        return self.cleaned_data

    def person(self) -> Participant | None:
        return self.people.get(self.cleaned_data["participant"])

    def cues(self) -> list[Cue]:
        file = self.cleaned_data["file"]
        return read_cues(file, file.name) if file else cues_in(self.cleaned_data["text"], str(_("The text")))


class CorrectionForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    text = forms.CharField(
        label=_("Transcript"),
        strip=False,
        widget=forms.Textarea({"rows": 24}),
        help_text=_("To give a turn to another speaker, change the label before its colon."),
    )
    new_speaker = forms.CharField(
        label=_("A speaker's label that was not recognised"),
        required=False,
        max_length=80,
        help_text=_("As it is written before the colon. The transcript then goes back for review."),
    )
    may_lose_excerpts = forms.BooleanField(
        label=_("Delete the excerpts whose words I removed"), required=False
    )


class ReviewForm(forms.Form):
    """The lists of names to spare, names to add and single places to keep come as plain checkboxes."""

    revision = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField(label=_("Title"), max_length=200, help_text=_("Coders see it."))
    more = forms.CharField(
        label=_("Anything else to replace"),
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One a line: a name, or with its replacement, as in “Penn State = [university]”."),
    )

    def __init__(self, data: Any, transcript: Transcript) -> None:
        super().__init__(data, initial={"revision": transcript.revision, "name": transcript.name})
        self.study = study = transcript.study
        self.speakers = list(transcript.speakers.select_related("interviewee__participant").order_by("pk"))
        self.mapped = self.speakers if transcript.kind == TranscriptKind.INTERVIEW else []
        self.people = {f"p{x.pk}": Interviewee(study=study, participant=x) for x in _recordable(study)}
        self.people |= {_choice_of(x): x for x in study.interviewees.filter(participant=None)}
        self.people |= {_choice_of(x.interviewee): x.interviewee for x in self.mapped if x.interviewee}
        choices = [
            (INTERVIEWER, _("Interviewer")),
            (UNCOUNTED, _("Someone whose words are not counted")),
            *((key, str(person)) for key, person in self.people.items()),
            (OUTSIDE, _("A new interviewee who is not in this study")),
        ]
        for speaker in self.mapped:
            person = speaker.interviewee
            self.fields[f"who-{speaker.pk}"] = forms.ChoiceField(
                label=speaker.label or _("Text that names no speaker"),
                choices=choices,
                initial=_choice_of(person)
                if person
                else INTERVIEWER
                if speaker.is_interviewer
                else UNCOUNTED,
            )
            for name, label in (("quoting", _("Agreed to be quoted")), ("sharing", _("Agreed to sharing"))):
                allows = getattr(person, f"allows_{name}", False)
                self.fields[f"{name}-{speaker.pk}"] = forms.BooleanField(
                    label=label, required=False, initial=allows
                )

    def speaker_fields(self) -> list[list[forms.BoundField]]:
        return [[self[f"{name}-{x.pk}"] for name in ("who", "quoting", "sharing")] for x in self.mapped]

    def mapped_speakers(self) -> list[Speaker]:
        """As the form has them, unsaved."""
        last = self.study.interviewees.aggregate(last=Max("number"))["last"] or 0
        for speaker in self.mapped if self.is_valid() else ():
            choice = self.cleaned_data[f"who-{speaker.pk}"]
            person = self.people.get(choice)
            if choice == OUTSIDE:
                person = Interviewee(study=self.study, number=(last := last + 1))
            if person and not person.participant:
                person.allows_quoting = self.cleaned_data[f"quoting-{speaker.pk}"]
                person.allows_sharing = self.cleaned_data[f"sharing-{speaker.pk}"]
            speaker.interviewee, speaker.is_interviewer = person, choice == INTERVIEWER
        return self.speakers

    def typed_replacements(self, usual: str) -> dict[str, str]:
        lines = self.cleaned_data["more"].splitlines() if self.is_valid() else ()
        pairs = (line.partition("=") for line in lines)
        return {one_line(name): one_line(new) or usual for name, _equals, new in pairs if name.strip()}


def _choice_of(person: Interviewee) -> str:
    return f"p{person.participant_id}" if person.participant_id else f"o{person.pk}"
