"""Agreement between coders, code by code, over the interviewees' speech."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from interviews.codebook import code_tree
from interviews.models import Coder, Coding, Finish, Transcript
from interviews.permissions import open_transcripts
from interviews.rewriting import spoken_turns
from interviews.text.reliability import TwoCoders, krippendorff_alpha
from interviews.text.turns import Span, sentences_in
from markets.results.cells import decimal
from studies.models import Study
from studies.tables.formats import Sheet


class Unit(models.TextChoices):
    SENTENCE = "sentence", gettext_lazy("sentence")
    TURN = "turn", gettext_lazy("turn")
    TRANSCRIPT = "transcript", gettext_lazy("transcript")


@dataclass(frozen=True)
class Agreement:
    pairs: dict[int, TwoCoders]
    """By code id."""
    alphas: dict[int, float | None]
    units: int
    transcripts: int
    """These two count what the pair both coded."""


def coders_by_transcript(study: Study) -> dict[int, set[int]]:
    """For each transcript that is open to comparison, its two or more coders."""
    transcripts = open_transcripts(study).filter(is_blind=False)
    coded = Coding.objects.filter(excerpt__transcript__in=transcripts).values_list(
        "excerpt__transcript", "coder"
    )
    finished = Finish.objects.filter(transcript__in=transcripts).values_list("transcript", "coder")
    coders = defaultdict(set)
    for transcript_id, coder_id in coded.union(finished):
        coders[transcript_id].add(coder_id)
    return {transcript_id: ids for transcript_id, ids in coders.items() if len(ids) > 1}


def _units(transcript: Transcript, unit: str) -> list[Span]:
    """In order. For whole transcripts these are the turns, which then count as one."""
    turns = [turn for turn, speaker in spoken_turns(transcript) if speaker.interviewee_id]
    if unit == Unit.SENTENCE:
        return sentences_in(transcript.text, turns)
    return [(x.speech_start, x.end) for x in turns if transcript.text[x.speech_start : x.end].strip()]


def measure(teams: dict[int, set[int]], first: int, second: int, unit: str) -> Agreement:
    """`teams` is from `coders_by_transcript`. A unit has a code if any part of it does."""
    codings = defaultdict(list)
    fields = ("excerpt__transcript", "code", "coder", "excerpt__start", "excerpt__end")
    for transcript_id, *coding in Coding.objects.filter(excerpt__transcript__in=teams).values_list(*fields):
        codings[transcript_id].append(coding)
    # By code: units by whether each of the pair coded them, and by (coders, coders who used the code).
    of_pair: dict[int, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    of_team: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    units_by_team_size: Counter[int] = Counter()
    shared_units = shared_transcripts = 0
    transcripts = Transcript.objects.filter(pk__in=teams).defer("folded_text").prefetch_related("speakers")
    for transcript in transcripts:
        spans, team = _units(transcript, unit), teams[transcript.pk]
        starts, ends = [start for start, _end in spans], [end for _start, end in spans]
        marks: dict[tuple[int, int], set[int]] = defaultdict(set)
        for code_id, coder_id, start, end in codings[transcript.pk]:
            for number in range(bisect_right(ends, start), bisect_left(starts, end)):
                marks[code_id, 0 if unit == Unit.TRANSCRIPT else number].add(coder_id)
        count = min(1, len(spans)) if unit == Unit.TRANSCRIPT else len(spans)
        units_by_team_size[len(team)] += count
        if is_shared := {first, second} <= team:
            shared_units, shared_transcripts = shared_units + count, shared_transcripts + 1
        for (code_id, _number), coders in marks.items():
            of_team[code_id][len(team), len(coders & team)] += 1
            if is_shared:
                of_pair[code_id][first in coders, second in coders] += 1
    pairs = {}
    for code_id in of_team:
        coded = [of_pair[code_id][key] for key in ((True, True), (True, False), (False, True))]
        pairs[code_id] = TwoCoders(coded[0], coded[1], coded[2], shared_units - sum(coded))
    alphas = {code_id: _alpha(coded, units_by_team_size) for code_id, coded in of_team.items()}
    return Agreement(pairs, alphas, shared_units, shared_transcripts)


def _alpha(coded: Counter[tuple[int, int]], units_by_team_size: Counter[int]) -> float | None:
    units: Counter[tuple[Hashable, ...]] = Counter(
        {(False,) * size: n for size, n in units_by_team_size.items()}
    )
    for (size, users), count in coded.items():
        units[(False,) * size] -= count
        units[(True,) * users + (False,) * (size - users)] += count
    return krippendorff_alpha(units)


def agreement_sheet(
    study: Study, teams: dict[int, set[int]], first: Coder, second: Coder, unit: str
) -> Sheet:
    agreement = measure(teams, first.pk, second.pk, unit)
    rows = [
        [
            str(branch),
            *(pair.both, pair.first_only, pair.second_only),
            *map(decimal, (pair.kappa, pair.positive_agreement, agreement.alphas[code_id])),
        ]
        for code_id, branch in code_tree(study).items()
        if (pair := agreement.pairs.get(code_id))
    ]
    header = [_("Code"), _("Both"), _("Only %s") % first, _("Only %s") % second]
    header += [_("Cohen's κ"), _("Positive agreement"), _("Krippendorff's α")]
    pair_note = _(
        "The unit is the %(unit)s, and only interviewees' speech counts. Units: %(units)d. Transcripts that both "
        "coded: %(transcripts)d. A unit has a code if any part of it does."
    ) % {"unit": Unit(unit).label, "units": agreement.units, "transcripts": agreement.transcripts}
    team_note = _(
        "κ and positive agreement are for these two coders. α (nominal) is for all coders of every transcript "
        "that has two or more (%d). Keeping or dropping a coding changes none of them."
    ) % len(teams)
    return Sheet(_("Agreement between coders"), header, rows, [pair_note, team_note])


def disputed(codings: Collection[Coding], team: Collection[int]) -> set[int]:
    """The ids of the codings that some other coder of the team did not match with the same code."""
    by_code = defaultdict(list)
    for coding in codings:
        by_code[coding.code_id].append((coding.excerpt.start, coding.excerpt.end, coding.coder_id))
    return {
        coding.pk
        for coding in codings
        if set(team)
        - {
            who
            for start, end, who in by_code[coding.code_id]
            if start < coding.excerpt.end and coding.excerpt.start < end
        }
    }
