"""The review: speakers become pseudonyms and names leave the speech, before any coder sees a transcript."""

from collections.abc import Collection, Mapping, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from interviews.models import Speaker, Transcript, TranscriptKind
from interviews.rewriting import apply_rewrite, lock_transcript
from interviews.speakers import forget_the_silent, interviewee_for, pseudonym_of, require_recording
from interviews.text.characters import one_line
from interviews.text.edits import Edit, Rewrite
from interviews.text.names import contact_details_in, name_edits, parts_of_name
from interviews.text.turns import turns_in
from interviews.transcripts import usual_name
from participants.models import Identity
from studies.models import User
from studies.staffing import lock_study
from studies.trail import record


def suggested_replacements(transcript: Transcript, speakers: Sequence[Speaker]) -> dict[str, str]:
    """What is known to identify someone, each with what should stand in its place. Some will not occur."""
    identities = Identity.objects.filter(study=transcript.study_id).exclude(name="")
    signed_as = dict(identities.values_list("participant", "name"))
    anybody = _("[name]")
    # Someone who is only mentioned is not given their pseudonym: the speaker's words would unmask it.
    suggested = {parts[0]: anybody for name in signed_as.values() if (parts := parts_of_name(name))}
    claimed: dict[str, str] = {}
    for speaker in speakers:
        own = speaker.interviewee and speaker.interviewee.participant_id
        new = f"[{pseudonym_of(speaker)}]" if transcript.kind == TranscriptKind.INTERVIEW else anybody
        if speaker.label and transcript.revision and f"[{speaker.label}]" != new != anybody:
            # An earlier review put their old pseudonym in the speech.
            claimed[f"[{speaker.label}]"] = new
        for part in (*parts_of_name(speaker.label), *parts_of_name(signed_as.get(own, "") if own else "")):
            claimed[part] = new if claimed.get(part, new) == new else anybody
    addresses, numbers = contact_details_in("\n".join([transcript.text, *_memo_texts(transcript)]))
    contacts = dict.fromkeys(addresses, _("[e-mail address]")) | dict.fromkeys(numbers, _("[phone number]"))
    return suggested | claimed | contacts


def _memo_texts(transcript: Transcript) -> list[str]:
    return list(transcript.memos.values_list("text", flat=True))


def with_names_replaced(text: str, replacements: Mapping[str, str]) -> str:
    return Rewrite(text, name_edits(text, replacements, [(0, len(text))])).new


def new_label(transcript: Transcript, speaker: Speaker) -> str:
    is_a_question = transcript.kind == TranscriptKind.ANSWERS and speaker.is_interviewer
    return speaker.label if is_a_question or not speaker.label else pseudonym_of(speaker)


def review_edits(
    transcript: Transcript, speakers: Sequence[Speaker], replacements: Mapping[str, str]
) -> tuple[list[Edit], list[Edit]]:
    """The changes to the labels, and those to the speech."""
    labels = {speaker.label: new_label(transcript, speaker) for speaker in speakers}
    turns = turns_in(transcript.text, labels)
    relabelled = [
        Edit(turn.label_start, turn.label_start + len(turn.label), labels[turn.label])
        for turn in turns
        if turn.label_start is not None and labels[turn.label] != turn.label
    ]
    return relabelled, name_edits(transcript.text, replacements, [(x.speech_start, x.end) for x in turns])


@transaction.atomic
def replace_names(
    transcript: Transcript,
    speakers: Sequence[Speaker],
    replacements: Mapping[str, str],
    kept_offsets: Collection[int] = (),
) -> int:
    """Overwrite the text, its memos and its title; the names are kept nowhere. Returns how many were spoken."""
    relabelled, renamed = review_edits(transcript, speakers, replacements)
    renamed = [edit for edit in renamed if edit.start not in kept_offsets]
    had_usual_name = transcript.name == usual_name(transcript)
    merged = {new_label(transcript, speaker): speaker for speaker in speakers}
    transcript.speakers.all().delete()
    Speaker.objects.bulk_create(
        Speaker(
            transcript=transcript, label=label, interviewee=x.interviewee, is_interviewer=x.is_interviewer
        )
        for label, x in merged.items()
    )
    # File names join words with these.
    spaced = transcript.name.replace("_", " ")
    name = with_names_replaced(spaced, replacements)[:200]
    transcript.name = (
        usual_name(transcript) if had_usual_name else transcript.name if name == spaced else name
    )
    apply_rewrite(transcript, Rewrite(transcript.text, [*relabelled, *renamed]))
    for memo in transcript.memos.all():
        if (text := with_names_replaced(memo.text, replacements)) != memo.text:
            memo.text = text
            memo.save(update_fields=["text"])
    return len(renamed)


@transaction.atomic
def release(
    transcript: Transcript,
    speakers: Sequence[Speaker],
    replacements: Mapping[str, str],
    revision: int,
    by: User | None,
    kept_offsets: Collection[int] = (),
    name: str = "",
) -> None:
    """`speakers` are the transcript's, as the reviewer mapped them. An interviewee among them may be unsaved."""
    study = transcript.study
    lock_study(study)
    lock_transcript(transcript, revision)
    for speaker in speakers:
        if (person := speaker.interviewee) is None:
            continue
        if person.participant and transcript.kind == TranscriptKind.INTERVIEW:
            require_recording(person.participant)
        saved = person if person.pk else interviewee_for(study, person.participant)
        if not saved.participant_id:
            saved.allows_quoting, saved.allows_sharing = person.allows_quoting, person.allows_sharing
            saved.save()
        speaker.interviewee = saved
    transcript.name, transcript.is_released = one_line(name) or transcript.name, True
    replaced = replace_names(transcript, speakers, replacements, kept_offsets)
    forget_the_silent(study)
    record(study, by, "transcript released", transcript=transcript.pk, names_replaced=replaced)
