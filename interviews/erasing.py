"""Removing one person's words, and at a study's close whatever still ties a name to a pseudonym."""

from django.db import transaction
from django.db.models import Q

from interviews.deidentifying import replace_names, suggested_replacements, with_names_replaced
from interviews.models import Interview, Interviewee, InterviewState, Memo, Slot, Transcript
from interviews.rewriting import apply_rewrite, lock_transcript, without_turns_of
from interviews.scheduling import cancel_pending
from interviews.text.names import parts_of_name
from interviews.transcripts import usual_name
from participants.models import Identity, Participant
from studies.models import Study


@transaction.atomic
def _erase_words_of(person: Interviewee) -> None:
    """A transcript of them alone is deleted. From one with other people in it, their turns are cut."""
    for transcript in Transcript.objects.filter(pk__in=person.speakers.values("transcript")):
        lock_transcript(transcript)
        if not transcript.speakers.exclude(interviewee=None).exclude(interviewee=person).exists():
            transcript.delete()
            continue
        if not transcript.is_released:
            # The others may call them by name, and once their label is gone the review could not know it.
            _replace_known_names(transcript)
        had_usual_name = transcript.name == usual_name(transcript)
        cut = without_turns_of(transcript, {person.pk})
        Memo.objects.filter(
            Q(excerpt__quotes__interviewee=person) | Q(excerpt=None), transcript=transcript
        ).delete()
        transcript.speakers.filter(interviewee=person).delete()
        transcript.name = usual_name(transcript) if had_usual_name else transcript.name
        apply_rewrite(transcript, cut)
    person.delete()


def _replace_known_names(transcript: Transcript) -> None:
    speakers = list(transcript.speakers.select_related("interviewee__participant"))
    replace_names(transcript, speakers, suggested_replacements(transcript, speakers))


def _delete_uploads(study: Study) -> None:
    """A project that is waiting to be read could be about anyone."""
    for upload in study.project_imports.all():
        upload.file.delete(save=False)
        upload.delete()


def erase_interviews(participant: Participant) -> None:
    if person := Interviewee.objects.filter(participant=participant).first():
        _erase_words_of(person)
    Slot.objects.filter(
        interview__participant=participant, interview__state=InterviewState.COMPLETED
    ).delete()
    participant.interviews.all().delete()
    _delete_uploads(participant.study)


def cancel_interviews(participant: Participant) -> None:
    cancel_pending(Q(participant=participant))


@transaction.atomic
def unlink_names(study: Study) -> None:
    """Transcripts that nobody has reviewed get the suggested replacements, and still wait for their review."""
    cancel_pending(Q(guide__study=study))
    Slot.objects.filter(guide__study=study).update(meeting_url="")
    names = dict(Identity.objects.filter(study=study).values_list("participant", "name"))
    for interview in Interview.objects.filter(guide__study=study).select_related("participant"):
        own = dict.fromkeys(
            parts_of_name(names.get(interview.participant_id, "")), f"[{interview.participant}]"
        )
        interview.meeting_url, interview.notes = "", with_names_replaced(interview.notes, own)
        interview.save(update_fields=["meeting_url", "notes"])
    for transcript in study.transcripts.filter(is_released=False):
        lock_transcript(transcript)
        _replace_known_names(transcript)
    _delete_uploads(study)
