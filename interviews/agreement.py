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
from interviews.permissions import unblinded_transcripts
from interviews.text.reliability import TwoCoders, krippendorff_alpha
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
    transcripts = unblinded_transcripts(study)
    coded = Coding.objects.filter(excerpt__transcript__in=transcripts).values_list(
        "excerpt__transcript", "coder"
    )
    finished = Finish.objects.filter(transcript__in=transcripts).values_list("transcript", "coder")
    coders = defaultdict(set)
    for transcript_id, coder_id in coded.union(finished):
        coders[transcript_id].add(coder_id)
    return {transcript_id: ids for transcript_id, ids in coders.items() if len(ids) > 1}


def measure(teams: dict[int, set[int]], first: int, second: int, unit: str) -> Agreement:
    """`teams` is from `coders_by_transcript`. A unit has a code if any part of it does."""
    codings = defaultdict(list)
    fields = ("excerpt__transcript", "code", "coder", "excerpt__start", "excerpt__end")
    for coding in Coding.objects.filter(excerpt__transcript__in=teams).values_list(*fields):
        codings[coding[0]].append(coding)
    # By code: units by which of the pair coded them, and by (coders, coders who used the code).
    of_pair: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    of_team: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    units_by_team_size: Counter[int] = Counter()
    shared_units = shared_transcripts = 0
    is_whole = unit == Unit.TRANSCRIPT
    for transcript_id, units in Transcript.objects.filter(pk__in=teams).values_list("pk", "units"):
        (starts, ends), team = units[Unit.TURN if is_whole else unit], teams[transcript_id]
        marks: dict[tuple[int, int], set[int]] = defaultdict(set)
        for _transcript, code_id, coder_id, start, end in codings[transcript_id]:
            for number in range(bisect_right(ends, start), bisect_left(starts, end)):
                marks[code_id, 0 if is_whole else number].add(coder_id)
        count = min(1, len(starts)) if is_whole else len(starts)
        units_by_team_size[len(team)] += count
        if is_shared := {first, second} <= team:
            shared_units, shared_transcripts = shared_units + count, shared_transcripts + 1
        for (code_id, _number), coders in marks.items():
            of_team[code_id][len(team), len(coders & team)] += 1
            if is_shared and (first in coders or second in coders):
                of_pair[code_id][1 if second not in coders else 2 if first not in coders else 0] += 1
    pairs = {}
    for code_id in of_team:
        both, first_only, second_only = of_pair[code_id]
        pairs[code_id] = TwoCoders(both, first_only, second_only, shared_units - sum(of_pair[code_id]))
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
