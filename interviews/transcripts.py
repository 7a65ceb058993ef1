"""Adding, correcting and deleting transcripts."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from interviews.models import Speaker, Transcript, TranscriptKind
from interviews.rewriting import apply_rewrite, lock_transcript, save_indexed
from interviews.speakers import add_speakers, forget_the_silent, interviewee_for, require_recording
from interviews.text.characters import clean, one_line
from interviews.text.cues import MAX_CHARACTERS, Cue
from interviews.text.edits import Correction, Edit, Rewrite
from interviews.text.turns import join_cues, label_for
from participants.models import Participant
from studies.errors import Refused
from studies.models import Study, User
from studies.staffing import lock_study
from studies.tokens import hash_token
from studies.trail import record
from surveys.reading import OpenAnswer, open_answers


@transaction.atomic
def add_transcript(
    study: Study, cues: Sequence[Cue], participant: Participant | None, by: User | None
) -> Transcript:
    """The file is not kept, and only reviewers see the text until it is released."""
    lock_study(study)
    if participant:
        require_recording(participant)
    text, labels = join_cues(cues)
    if twin := study.transcripts.filter(fingerprint=hash_token(text)).first():
        raise Refused(_('That transcript is here already, as "%s".') % twin)
    transcript = Transcript.objects.create(study=study, text=text, fingerprint=hash_token(text))
    add_speakers(transcript, labels, participant)
    transcript.name = usual_name(transcript)
    save_indexed(transcript)
    record(study, by, "transcript added", transcript=transcript.pk)
    return transcript


def usual_name(transcript: Transcript) -> str:
    people = transcript.study.interviewees.filter(speakers__transcript=transcript).select_related(
        "participant"
    )
    names = ", ".join(dict.fromkeys(map(str, people)))
    return (_("Interview with %s") % names if names else _("Interview"))[:200]


def correct_transcript(
    transcript: Transcript,
    text: str,
    revision: int,
    by: User | None,
    new_speaker: str = "",
    may_lose_excerpts: bool = False,
) -> None:
    """A new speaker sends the transcript back for review."""
    text = clean(text)
    if not text.strip() or len(text) > MAX_CHARACTERS:
        raise Refused(_("A transcript has from 1 to %s characters.") % f"{MAX_CHARACTERS:,}")
    # Comparing the texts can take seconds, which on SQLite would hold up every market's ticks.
    correction = Correction(transcript.text, text)
    with transaction.atomic():
        lock_transcript(transcript, revision)
        lost = [each for each in transcript.excerpts.all() if not correction.moved(each.start, each.end)]
        if lost and not may_lose_excerpts:
            cause = _(
                'This deletes all the words of coded excerpts (%(count)d), such as "%(words)s". Nothing was saved.'
            )
            raise Refused(cause % {"count": len(lost), "words": Truncator(lost[0].text).chars(60)})
        if (label := label_for(new_speaker)) and transcript.speakers.get_or_create(label=label)[1]:
            transcript.is_released = False
        apply_rewrite(transcript, correction)
        record(
            transcript.study, by, "transcript corrected", transcript=transcript.pk, excerpts_lost=len(lost)
        )


@transaction.atomic
def delete_transcript(transcript: Transcript, by: User | None) -> None:
    lock_study(transcript.study)
    record(transcript.study, by, "transcript deleted", transcript=transcript.pk)
    transcript.delete()
    forget_the_silent(transcript.study)


@transaction.atomic
def set_blind(study: Study, transcript_ids: Sequence[int], is_blind: bool, by: User | None) -> None:
    if study.transcripts.filter(pk__in=transcript_ids).exclude(is_blind=is_blind).update(is_blind=is_blind):
        record(
            study, by, "blind coding begun" if is_blind else "blind coding ended", transcripts=transcript_ids
        )


def waiting_answers(study: Study) -> dict[str, list[OpenAnswer]]:
    """The open survey answers that are in no transcript yet, by the fingerprint of their question."""
    taken = study.transcripts.filter(kind=TranscriptKind.ANSWERS).values_list("answer_keys", flat=True)
    known = {key for keys in taken for key in keys}
    waiting = defaultdict(list)
    for answer in open_answers(study):
        if answer.key not in known and answer.text.strip():
            waiting[hash_token(f"{answer.survey}\n{answer.question}")].append(answer)
    return dict(waiting)


@transaction.atomic
def add_answers(study: Study, fingerprint: str, by: User | None) -> Transcript:
    """One transcript for a question, with a turn for each answer. Later answers send it back for review."""
    lock_study(study)
    if not (answers := waiting_answers(study).get(fingerprint)):
        raise Refused(_("That question has no new answers."))
    name = Truncator(one_line(f"{answers[0].question} ({answers[0].survey})")).chars(200)
    transcript, _new = study.transcripts.get_or_create(
        kind=TranscriptKind.ANSWERS, fingerprint=fingerprint, defaults={"name": name}
    )
    lock_transcript(transcript)
    people = study.participants.in_bulk({answer.participant_id for answer in answers})
    Speaker.objects.bulk_create(
        [
            Speaker(transcript=transcript, label=str(person), interviewee=interviewee_for(study, person))
            for person in people.values()
        ],
        ignore_conflicts=True,
    )
    lines = [""] if transcript.text else []
    in_order = sorted(answers, key=lambda each: (each.item, people[each.participant_id].number))
    for item, of_item in groupby(in_order, lambda each: each.item):
        if item:
            transcript.speakers.get_or_create(label=_("Question"), defaults={"is_interviewer": True})
            lines.append(f"{_('Question')}: {one_line(item)}")
        lines += [f"{people[each.participant_id]}: {one_line(each.text)}" for each in of_item]
    transcript.answer_keys += [answer.key for answer in answers]
    transcript.is_released = False
    end = len(transcript.text)
    apply_rewrite(transcript, Rewrite(transcript.text, [Edit(end, end, "\n".join(lines))]))
    record(study, by, "survey answers added for coding", transcript=transcript.pk, answers=len(answers))
    return transcript
