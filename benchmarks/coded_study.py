"""A large coded study, with made-up speech. Import it after Django is set up."""

import random

from django.db import transaction

from interviews.coding import coder_for
from interviews.models import Code, Coding, Interviewee, Speaker, Transcript
from interviews.rewriting import add_excerpts, save_indexed
from interviews.text.cues import Cue
from interviews.text.turns import join_cues
from participants.models import Participant, ParticipantKind
from studies.models import Role, StaffMember, Study, User

TURNS, WORDS_AN_HOUR = 240, 9000
THEMES, CODES_A_THEME = 10, 5


def _hour_of_speech(chance: random.Random, vocabulary: list[str], speaker: str) -> str:
    def sentence() -> str:
        return " ".join(chance.choices(vocabulary, k=15)).capitalize() + "."

    answer = 2 * WORDS_AN_HOUR // TURNS // 15 - 1
    cues = [
        Cue(speaker if turn % 2 else "Interviewer", turn * 3600 / TURNS, sentence())
        for turn in range(TURNS)
        for _ in range(answer if turn % 2 else 1)
    ]
    return join_cues(cues)[0]


@transaction.atomic
def build_study(transcripts: int, excerpts_each: int) -> tuple[Study, User]:
    """Two coders share each transcript, and a third of the excerpts have two codes."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("aeiounrstlé", k=chance.randint(2, 8))) for _ in range(3000)]
    study = Study.objects.create(name="Coding benchmark", is_practice=True)
    users = [User.objects.create(email=f"coder{number}@example.org") for number in (1, 2)]
    StaffMember.objects.create(study=study, user=users[0], role=Role.OWNER)
    coders, codes = [coder_for(study, user) for user in users], []
    for theme in range(THEMES):
        codes.append(parent := Code.objects.create(study=study, name=f"Theme {theme}", colour="#2a7de1"))
        for number in range(CODES_A_THEME):
            codes.append(parent.children.create(study=study, name=f"Code {theme}.{number}", colour="#e6a100"))
    for number in range(1, transcripts + 1):
        person = Participant.objects.create(study=study, number=number, kind=ParticipantKind.SCRIPTED)
        text = _hour_of_speech(chance, vocabulary, str(person))
        transcript = Transcript.objects.create(
            study=study, name=f"Interview {number}", is_released=True, text=text
        )
        interviewee = Interviewee.objects.create(study=study, participant=person)
        Speaker.objects.create(transcript=transcript, label=str(person), interviewee=interviewee)
        Speaker.objects.create(transcript=transcript, label="Interviewer", is_interviewer=True)
        save_indexed(transcript)
        sentences = list(zip(*transcript.units["sentence"], strict=True))
        Coding.objects.bulk_create(
            Coding(excerpt=excerpt, code=code, coder=chance.choice(coders), is_chosen=chance.random() < 0.005)
            for excerpt in add_excerpts(transcript, chance.sample(sentences, excerpts_each))
            for code in chance.sample(codes, chance.choice((1, 1, 2)))
        )
    return study, users[0]
