"""Finding a phrase in every transcript, whatever its case or accents."""

import re
from dataclasses import dataclass
from itertools import islice

from django.db.models import QuerySet

from interviews.models import Transcript
from interviews.permissions import open_transcripts
from interviews.rewriting import spoken_turns
from interviews.text.characters import fold, one_line
from studies.models import Study

CONTEXT_CHARACTERS = 110


@dataclass(frozen=True)
class Hit:
    start: int
    end: int
    speaker: str
    before: str
    words: str
    after: str


def transcripts_with(study: Study, phrase: str) -> QuerySet[Transcript]:
    return open_transcripts(study).filter(folded_text__contains=fold(one_line(phrase))).order_by("pk")


def hits_in(transcript: Transcript, phrase: str, most: int) -> tuple[int, list[Hit]]:
    """How often it occurs, and the first occurrences."""
    text, sought = transcript.text, fold(one_line(phrase))
    turns = [turn for turn, _ in spoken_turns(transcript)]
    hits = []
    for found in islice(re.finditer(re.escape(sought), transcript.folded_text), most):
        start, end = found.span()
        turn = next(turn for turn in turns if start < turn.end)
        first, last = (
            max(turn.speech_start, start - CONTEXT_CHARACTERS),
            min(turn.end, end + CONTEXT_CHARACTERS),
        )
        before = "…" * (first > turn.speech_start) + text[first:start]
        after = text[end:last] + "…" * (last < turn.end)
        hits.append(Hit(start, end, turn.label, before, text[start:end], after))
    return transcript.folded_text.count(sought), hits
