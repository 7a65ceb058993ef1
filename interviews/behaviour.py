"""What people did in the markets, for setting a code against it."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from django.db.models import Sum
from django.utils.translation import gettext as _

from interviews.findings import Findings
from markets.engine.contracts import winning_shares
from markets.models import Event, Wallet
from markets.models.events import ENDED
from markets.resolving import revealed
from markets.results.cells import NOTHING, decimal, money
from participants.models import PayKind, PayLine
from studies.models import Study
from studies.tables.formats import Sheet, Shown
from surveys.reading import beliefs

_MARKET_PAY = (PayKind.CASH, PayKind.SHARES, PayKind.ENDOWMENT)


@dataclass(frozen=True)
class Measure:
    name: str
    by_participant: dict[int, float]
    show: Callable[[float], Shown]


def measures(study: Study, participant_ids: Collection[int]) -> list[Measure]:
    """From events that have closed. Someone with no value for a measure is left out of it."""
    wallets = Wallet.objects.filter(seat__participant__in=participant_ids, market__event__state__in=ENDED)
    resolutions = revealed(study.questions.filter(markets__wallets__in=wallets).distinct().only("pk"))
    outcomes = {pk: each.outcome for pk, each in resolutions.items() if each.outcome is not None}
    trades, profits, right, errors = (defaultdict[int, list[float]](list) for _each in range(4))
    fields = ("market__question", "market__event__share_micros", "cash_micros", "endowment_micros")
    for person, holdings, count, question, share, cash, endowment in wallets.values_list(
        "seat__participant", "holdings", "trade_count", *fields
    ):
        trades[person].append(count)
        if question in outcomes:
            won = winning_shares(holdings, outcomes[question])
            profits[person].append(cash + won * share - endowment)
            options = resolutions[question].question.outcome_count
            if lean := won * options - sum(winning_shares(holdings, each) for each in range(options)):
                right[person].append(lean > 0)
    yes_or_no = {
        x.question.key: x.outcome for pk, x in resolutions.items() if pk in outcomes and x.question.is_yes_no
    }
    for event in Event.objects.filter(study=study, state__in=ENDED).select_related("pre_survey"):
        for (person, key), belief in beliefs(event.pre_survey).items() if event.pre_survey else ():
            if (outcome := yes_or_no.get(key)) is not None:
                errors[person].append((belief - outcome) ** 2)
    lines = PayLine.objects.filter(participant__in=participant_ids, kind__in=_MARKET_PAY)
    earned = dict(lines.values_list("participant").annotate(Sum("amount_micros")))

    def means(values: dict[int, list[float]]) -> dict[int, float]:
        return {person: fmean(each) for person, each in values.items()}

    def amount(micros: float) -> Shown:
        return money(micros, study.currency)

    return [
        Measure(
            _("Accuracy: markets ended on the right side"),
            means(right),
            lambda share: Shown(share, f"{share:z.0%}".replace("-", "−")),
        ),
        Measure(_("Brier score of beliefs before trading"), means(errors), decimal),
        Measure(_("Profit per market"), means(profits), amount),
        Measure(_("Earnings from the drawn markets"), earned, amount),
        Measure(_("Trades per market"), means(trades), lambda count: decimal(count, 1)),
    ]


def welch_interval(first: Sequence[float], second: Sequence[float]) -> tuple[float, float] | None:
    """95%, for the first mean less the second. None without two values a side and some spread."""
    from scipy.special import stdtrit

    if min(len(first), len(second)) < 2:
        return None
    a, b = variance(first) / len(first), variance(second) / len(second)
    if not a + b:
        return None
    freedom = (a + b) ** 2 / (a**2 / (len(first) - 1) + b**2 / (len(second) - 1))
    difference, margin = fmean(first) - fmean(second), float(stdtrit(freedom, 0.975)) * math.sqrt(a + b)
    return difference - margin, difference + margin


class Behaviour:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.participants = {pk: x.participant_id for pk, x in findings.people.items() if x.participant_id}
        self.measures = measures(findings.study, list(self.participants.values()))

    @property
    def header(self) -> list[str]:
        return [
            _("Measure"),
            _("With the code"),
            _("n"),
            _("The rest"),
            _("n"),
            _("Difference"),
            _("95% interval"),
        ]

    @property
    def notes(self) -> list[str]:
        return [
            _(
                "Means over people, among those in these transcripts who were in a market. A market ended on the "
                "right side if the person's final shares paid more on the true outcome than on the average one. "
                "A lower Brier score is better. The interval is Welch's. The groups were not assigned at random, "
                "so a difference shows no cause."
            )
        ]

    def rows(self, code_id: int) -> list[list[object]]:
        return [self._row(measure, self.findings.passages[code_id]) for measure in self.measures]

    def _row(self, measure: Measure, coded: Collection[int]) -> list[object]:
        def shown(value: float | None) -> Shown:
            return NOTHING if value is None else measure.show(value)

        values = {pk: measure.by_participant.get(person) for pk, person in self.participants.items()}
        with_code = [value for pk, value in values.items() if value is not None and pk in coded]
        rest = [value for pk, value in values.items() if value is not None and pk not in coded]
        first, second = (fmean(group) if group else None for group in (with_code, rest))
        difference = None if first is None or second is None else first - second
        ends = welch_interval(with_code, rest)
        interval = _("%(low)s to %(high)s") % {"low": shown(ends[0]), "high": shown(ends[1])} if ends else "–"
        return [
            measure.name,
            shown(first),
            len(with_code),
            shown(second),
            len(rest),
            shown(difference),
            interval,
        ]

    def sheet(self, code_id: int) -> Sheet:
        title = _("“%s” against behaviour") % self.findings.tree[code_id]
        return Sheet(title, self.header, self.rows(code_id), self.notes)

    def sheet_of_every_code(self) -> Sheet:
        used = [(pk, branch) for pk, branch in self.findings.tree.items() if self.findings.passages[pk]]
        rows = [[str(branch), *row] for pk, branch in used for row in self.rows(pk)]
        return Sheet(_("Codes against behaviour"), [_("Code"), *self.header], rows, self.notes)
