import re

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from interviews.erasing import cancel_interviews, erase_interviews, unlink_names
from interviews.models import Code, Coding, Interview, InterviewState, Quote, Speaker, TranscriptKind
from interviews.permissions import open_transcripts, quotable, unblinded_transcripts
from interviews.rewriting import spoken_turns
from participants.models import Participant, pseudonym
from studies.exporting import Column, ExportTable, Privacy, participant_column
from studies.models import Study
from studies.money import format_money


class _Unnumbered(TextField[str, str]):
    """Text that is read without the number of any pseudonym in it, since an archive renumbers people."""

    def from_db_value(self, value: str, expression: object, connection: object) -> str:
        word = pseudonym(0).removesuffix(" 0")
        return re.sub(rf"(?<=\b{re.escape(word)}) \d+", "", value)


def _quotes(study: Study) -> QuerySet[Quote]:
    return Quote.objects.filter(
        excerpt__transcript__in=unblinded_transcripts(study),
        interviewee__in=quotable(study).exclude(participant=None),
    ).annotate(words=Cast("text", _Unnumbered()))


def _sole_speakers(study: Study) -> QuerySet[Speaker]:
    """One for each transcript that holds no other interviewee's words."""
    speakers = Speaker.objects.filter(transcript=OuterRef("transcript")).exclude(interviewee=None)
    others = speakers.filter(~Q(interviewee=OuterRef("interviewee")) | Q(pk__lt=OuterRef("pk")))
    return Speaker.objects.filter(
        ~Exists(others),
        transcript__in=open_transcripts(study).filter(kind=TranscriptKind.INTERVIEW),
        interviewee__in=quotable(study).exclude(participant=None),
    ).annotate(words=Cast("transcript__text", _Unnumbered()))


TABLES = [
    ExportTable(
        "interviews",
        "Each invitation to an interview.",
        [
            participant_column("participant"),
            Column("guide", "The name of the interview guide", "guide__name"),
            Column("state", "invited, booked, completed, declined or cancelled"),
            Column("fee_micros", "The fee, in millionths of the study's currency"),
            Column("starts_at", "The time booked", "slot__starts_at"),
            Column("completed_at", "When it was marked as completed"),
            Column("notes", "The interviewer's notes, which may hold names", privacy=Privacy.IDENTITY),
        ],
        lambda study: Interview.objects.filter(guide__study=study),
        "participant",
    ),
    ExportTable(
        "transcripts",
        "Reviewed transcripts of one participant each, for those who allow quoting.",
        [
            participant_column("interviewee__participant"),
            Column("transcript", "The transcript's id"),
            Column("text", "The whole transcript, with names replaced", "words", Privacy.FREE_TEXT),
        ],
        _sole_speakers,
        "interviewee__participant",
    ),
    ExportTable(
        "codes",
        "The codebook.",
        [
            Column("code", "The code's id", "pk"),
            Column("parent", "The id of the code that it is under"),
            Column("name", "Its name"),
            Column("definition", "When it applies"),
        ],
        lambda study: Code.objects.filter(study=study),
    ),
    ExportTable(
        "codings",
        "Each code that a coder put on a participant's own words, apart from blind coding still under way.",
        [
            participant_column("interviewee__participant"),
            Column("excerpt", "The excerpt's id"),
            Column("code", "The code's name", "excerpt__codings__code__name"),
            Column("coder", "The coder's id", "excerpt__codings__coder"),
            Column("verdict", "kept or dropped in reconciling; else empty", "excerpt__codings__verdict"),
        ],
        lambda study: Quote.objects.filter(
            Exists(Coding.objects.filter(excerpt=OuterRef("excerpt"))),
            excerpt__transcript__in=unblinded_transcripts(study),
            interviewee__participant__isnull=False,
        ),
        "interviewee__participant",
    ),
    ExportTable(
        "quotes",
        "A participant's own words in each excerpt, for those who allow quoting.",
        [
            participant_column("interviewee__participant"),
            Column("excerpt", "The excerpt's id"),
            Column("text", "Their words, with names replaced", "words", Privacy.FREE_TEXT),
        ],
        _quotes,
        "interviewee__participant",
    ),
]


def guide_documents(study: Study) -> list[tuple[str, str]]:
    terms = _("About %(minutes)d minutes, for a fee of %(fee)s.")
    return [
        (
            _("Interview guide: %s") % guide.name,
            terms % {"minutes": guide.minutes, "fee": format_money(guide.fee_micros, study.currency)}
            + f"\n\n{guide.topics}",
        )
        for guide in study.guides.order_by("pk")
    ]


def own_words(participant: Participant) -> list[tuple[str, str]]:
    """For the person themselves, whatever they allow: their turns of each transcript."""
    speakers = Speaker.objects.filter(interviewee__participant=participant)
    theirs = set(speakers.values_list("pk", flat=True))
    transcripts = participant.study.transcripts.filter(pk__in=speakers.values("transcript")).order_by("pk")
    return [
        (
            _("Your words in transcript %d") % number,
            "\n\n".join(
                x.text[turn.start : turn.end].strip() for turn, who in spoken_turns(x) if who.pk in theirs
            ),
        )
        for number, x in enumerate(transcripts, 1)
    ]


def booked_participants(study: Study) -> list[int]:
    booked = Interview.objects.filter(guide__study=study, state=InterviewState.BOOKED)
    return list(booked.values_list("participant", flat=True))


DOCUMENTS = [guide_documents]
OWN_DOCUMENTS = [own_words]
ERASERS = [erase_interviews]
ON_WITHDRAWAL = [cancel_interviews]
ON_CLOSING = [unlink_names]
AWAITING_PAY = [booked_participants]
