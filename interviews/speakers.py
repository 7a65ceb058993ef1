"""Who speaks in a transcript: a first guess, for the reviewer to put right."""

from collections import Counter

from django.db.models import Max
from django.utils.translation import gettext as _

from interviews.models import Interviewee, Speaker, Transcript
from interviews.text.characters import fold
from interviews.text.headings import INTERVIEWER_LABEL
from interviews.text.names import parts_of_name
from interviews.text.turns import UNKNOWN_SPEAKER, turns_in
from participants.consent import opted_in
from participants.models import Identity, OptIn, Participant
from studies.errors import Refused
from studies.models import Study
from studies.staffing import lock_study

MAX_SPEAKERS = 100


def require_recording(participant: Participant) -> None:
    if not opted_in(participant.study, OptIn.RECORDING).filter(pk=participant.pk).exists():
        raise Refused(_("%s does not allow a recording, so no transcript of them can be kept.") % participant)


def interviewee_for(study: Study, participant: Participant | None) -> Interviewee:
    """With no participant, someone new from outside the platform."""
    lock_study(study)
    if participant:
        return Interviewee.objects.get_or_create(study=study, participant=participant)[0]
    last = study.interviewees.aggregate(last=Max("number"))["last"]
    return Interviewee.objects.create(study=study, number=(last or 0) + 1)


def forget_the_silent(study: Study) -> None:
    study.interviewees.filter(speakers=None).delete()


def pseudonym_of(speaker: Speaker) -> str:
    if speaker.interviewee:
        return str(speaker.interviewee)
    if speaker.is_interviewer:
        return _("Interviewer")
    return UNKNOWN_SPEAKER if speaker.label == UNKNOWN_SPEAKER else _("Other speaker")


def add_speakers(transcript: Transcript, labels: list[str], participant: Participant | None) -> None:
    said: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for turn in turns_in(transcript.text, set(labels)):
        said[turn.label] += turn.end - turn.speech_start
        asked[turn.label] += transcript.text.count("?", turn.speech_start, turn.end)
    named = [label for label in labels if label not in ("", UNKNOWN_SPEAKER, _("Other speaker"))]
    if len(named) > MAX_SPEAKERS:
        # Such as a glossary, whose entries look like speakers.
        named, labels = [], [""]
    own = _labels_of(participant, named)
    interviewers = [label for label in named if INTERVIEWER_LABEL.search(label)]
    if not interviewers and len(named) > 1 and (others := [x for x in named if x not in own and asked[x]]):
        interviewers = [max(others, key=lambda label: asked[label] / (1 + said[label]))]
    counted = [label for label in named if label not in interviewers] or [x for x in labels if not x]
    if participant:
        # Somebody must stand for them, or erasing them would miss this transcript.
        counted = own or [max(counted or labels, key=said.__getitem__)]
    Speaker.objects.bulk_create(
        Speaker(
            transcript=transcript,
            label=label,
            interviewee=interviewee_for(transcript.study, participant) if label in counted else None,
            is_interviewer=label in interviewers and label not in counted,
        )
        for label in labels
    )


def _labels_of(participant: Participant | None, labels: list[str]) -> list[str]:
    """Those that share the most with the name that they signed with."""
    identity = participant and Identity.objects.filter(participant=participant).first()
    parts = set(parts_of_name(fold(identity.name))) if identity else set()
    shared = {label: len(parts & set(parts_of_name(fold(label)))) for label in labels}
    return [label for label, count in shared.items() if count and count == max(shared.values())]
