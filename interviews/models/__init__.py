from interviews.models.coding import (
    Code,
    Coder,
    Coding,
    Excerpt,
    Finish,
    Memo,
    ProjectImport,
    Quote,
    UndoStep,
    Verdict,
)
from interviews.models.scheduling import Guide, Interview, InterviewState, Slot
from interviews.models.transcripts import Interviewee, Speaker, Transcript, TranscriptKind

__all__ = [
    "Code",
    "Coder",
    "Coding",
    "Excerpt",
    "Finish",
    "Guide",
    "Interview",
    "InterviewState",
    "Interviewee",
    "Memo",
    "ProjectImport",
    "Quote",
    "Slot",
    "Speaker",
    "Transcript",
    "TranscriptKind",
    "UndoStep",
    "Verdict",
]
