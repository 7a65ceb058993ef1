"""Transcripts and codings for tests, made through the product's own functions. Everyone in them is invented."""

from interviews.codebook import save_code
from interviews.coding import apply_code, coder_for
from interviews.deidentifying import release, suggested_replacements
from interviews.models import Code
from interviews.text.cues import cues_in
from interviews.transcripts import add_transcript
from tests.building import owner_of


def released(transcript):
    speakers = list(transcript.speakers.all())
    release(transcript, speakers, suggested_replacements(transcript, speakers), transcript.revision, by=None)
    return transcript


def make_transcript(study, participant, text):
    return released(add_transcript(study, cues_in(text, "test"), participant, by=None))


def make_code(study, name, parent=None, **fields):
    return save_code(Code(study=study, name=name, parent=parent, **fields))


def code_words(transcript, words, code, user=None):
    start = transcript.text.index(words)
    coder = coder_for(transcript.study, user or owner_of(transcript.study))
    return apply_code(transcript, transcript.revision, (start, start + len(words)), code, coder)


def coded(transcript):
    """Each coding as its words, read at its offsets, and its code."""
    transcript.refresh_from_db()
    spans = transcript.excerpts.filter(codings__isnull=False).values_list(
        "start", "end", "codings__code__name"
    )
    return sorted((transcript.text[start:end], name) for start, end, name in spans)
