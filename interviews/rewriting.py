"""Keeping excerpts and quotes in step with a transcript's text and speakers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from django.utils.translation import gettext as _

from interviews.models import Excerpt, Quote, Speaker, Transcript
from interviews.text.characters import fold
from interviews.text.edits import Edit, Rewrite
from interviews.text.turns import Span, Turn, sentences_in, turns_in
from studies.errors import Refused


def lock_transcript(transcript: Transcript, revision: int | None = None) -> None:
    """Read it again under a lock. With `revision`, refuse if it is no longer the text that the person saw."""
    try:
        transcript.refresh_from_db(from_queryset=Transcript.objects.select_for_update(no_key=True))
    except Transcript.DoesNotExist:
        raise Refused(_("This transcript has been deleted.")) from None
    if revision is not None and revision != transcript.revision:
        raise Refused(_("This transcript has changed since you opened it. Reload the page."))


def spoken_turns(transcript: Transcript) -> list[tuple[Turn, Speaker]]:
    speakers = {speaker.label: speaker for speaker in transcript.speakers.all()}
    nobody = Speaker(transcript=transcript)
    return [(turn, speakers.get(turn.label, nobody)) for turn in turns_in(transcript.text, speakers)]


def quotes_in(transcript: Transcript, excerpts: Iterable[Excerpt]) -> Iterator[Quote]:
    turns = [(turn, who.interviewee_id) for turn, who in spoken_turns(transcript) if who.interviewee_id]
    ends = [turn.end for turn, _who in turns]
    for excerpt in excerpts:
        spans: dict[int, list[Span]] = defaultdict(list)
        for turn, interviewee_id in turns[bisect_right(ends, excerpt.start) :]:
            if turn.speech_start >= excerpt.end:
                break
            start, end = max(turn.speech_start, excerpt.start), min(turn.end, excerpt.end)
            if transcript.text[start:end].strip():
                spans[interviewee_id].append((start, end))
        for interviewee_id, said in spans.items():
            words = " […] ".join(" ".join(transcript.text[start:end].split()) for start, end in said)
            yield Quote(
                excerpt=excerpt, interviewee_id=interviewee_id, start=said[0][0], end=said[-1][1], text=words
            )


def add_excerpts(transcript: Transcript, spans: Iterable[Span]) -> list[Excerpt]:
    excerpts = Excerpt.objects.bulk_create(
        Excerpt(transcript=transcript, start=start, end=end, text=transcript.text[start:end])
        for start, end in spans
    )
    Quote.objects.bulk_create(quotes_in(transcript, excerpts))
    return excerpts


def save_indexed(transcript: Transcript) -> None:
    """Save it with what search and agreement need, which would be slow to work out for each page."""
    text = transcript.text
    turns = [turn for turn, speaker in spoken_turns(transcript) if speaker.interviewee_id]
    speech = [(x.speech_start, x.end) for x in turns if text[x.speech_start : x.end].strip()]
    transcript.folded_text = fold(text)
    transcript.units = {
        unit: [[start for start, _end in spans], [end for _start, end in spans]]
        for unit, spans in (("sentence", sentences_in(text, turns)), ("turn", speech))
    }
    transcript.save()


def apply_rewrite(transcript: Transcript, rewrite: Rewrite) -> None:
    """Call it with the transcript locked and its speakers saved. An excerpt whose words are gone is deleted."""
    transcript.text = rewrite.new
    transcript.revision += 1
    save_indexed(transcript)
    kept, lost = [], []
    for excerpt in transcript.excerpts.all():
        if span := rewrite.moved(excerpt.start, excerpt.end):
            excerpt.start, excerpt.end = span
            excerpt.text = rewrite.new[excerpt.start : excerpt.end]
            kept.append(excerpt)
        else:
            lost.append(excerpt.pk)
    transcript.excerpts.filter(pk__in=lost).delete()
    Excerpt.objects.bulk_create(
        kept, update_conflicts=True, unique_fields=["id"], update_fields=["start", "end", "text"]
    )
    Quote.objects.filter(excerpt__transcript=transcript).delete()
    Quote.objects.bulk_create(quotes_in(transcript, kept))
    transcript.undo_steps.all().delete()


def without_turns_of(transcript: Transcript, interviewee_ids: Collection[int]) -> Rewrite:
    turns = (turn for turn, speaker in spoken_turns(transcript) if speaker.interviewee_id in interviewee_ids)
    return Rewrite(transcript.text, (Edit(turn.start, turn.end, "") for turn in turns))
