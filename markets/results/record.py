"""What the tables and figures are made from. It is read from the database, or from an archive."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

import numpy as np
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from markets.models import Arm, Question, Resolution
from markets.results.digest import MOMENTS, Digest
from markets.scoring.bootstrap import Floats
from markets.scoring.forecasts import Forecasts
from studies.money import Micros
from studies.tables.cells import doi

ARMS = (Arm.HYBRID, Arm.BOTS, Arm.HUMANS)


class Moment(models.TextChoices):
    """A lead time is the share of the trading time still to run."""

    EARLY = "lead-75", _("Lead time 0.75")
    HALF = "lead-50", _("Lead time 0.5")
    LATE = "lead-25", _("Lead time 0.25")
    CLOSE = "close", _("At the close")
    AVERAGE = "average", _("Averaged over time")

    def of(self, prices: Floats) -> Floats:
        """Its rows of a digest's prices: one, or for the average, all."""
        if self == Moment.AVERAGE:
            return prices
        row = MOMENTS * (list(Moment).index(self) + 1) // 4 - 1
        return prices[row : row + 1]


INSTANTS = (Moment.EARLY, Moment.HALF, Moment.LATE, Moment.CLOSE)


class Options(NamedTuple):
    moment: Moment = Moment.CLOSE
    empty_as_half: bool = False


class WalletRecord(NamedTuple):
    id: int
    participant: int | None
    """The pseudonym's number."""
    bot_kind: str
    endowment_micros: Micros
    cash_micros: Micros
    holdings: dict[str, int]


@dataclass
class MarketRecord:
    ticks: int
    digest: Digest
    human_trades: int
    bot_trades: int
    """With those of researchers' API bots."""
    wallets: list[WalletRecord]

    @property
    def closing_prices(self) -> Floats | None:
        return self.digest.prices[-1] if self.digest.activity else None

    @property
    def enlisted_bot_trades(self) -> int:
        activity = self.digest.activity
        return sum(activity[each.id].trades for each in self.wallets if each.bot_kind and each.id in activity)


@dataclass
class EventRecord:
    id: int
    name: str
    share_micros: Micros
    is_settled: bool
    pay_micros: dict[int, Micros] = field(default_factory=dict)
    """By the pseudonym's number."""


@dataclass
class Case:
    """One question in one event."""

    event: EventRecord
    question: Question
    resolution: Resolution | None
    markets: dict[str, MarketRecord] = field(default_factory=dict)
    """By arm."""
    outside: dict[str, float] = field(default_factory=dict)
    """See markets.results.forecasters."""
    beliefs: dict[int, float] = field(default_factory=dict)
    """By the pseudonym's number."""
    knew: set[int] = field(default_factory=set)

    @property
    def outcome(self) -> int | None:
        return self.resolution.outcome if self.resolution else None

    @property
    def outcome_text(self) -> str:
        return str(self.resolution or gettext("Not resolved"))

    @property
    def paper(self) -> str:
        question = self.question
        named = doi(question.facts.get("doi") or "") or (question.is_claim and question.title.casefold())
        return named or f"id {question.key}"

    @property
    def others(self) -> dict[str, float]:
        """Every forecast that is not a market's, by name."""
        mean = {gettext("Survey mean"): round(fmean(self.beliefs.values()), 12)} if self.beliefs else {}
        return mean | self.outside


@dataclass
class Record:
    currency: str
    cases: list[Case]
    kinds: Mapping[int, str]
    """Each participant's ParticipantKind, by the pseudonym's number."""

    @property
    def events(self) -> list[EventRecord]:
        return list({case.event.id: case.event for case in self.cases}.values())

    @property
    def yes_no_cases(self) -> list[Case]:
        return [case for case in self.cases if case.question.is_yes_no]

    def resolved(self, kind: str) -> list[Case]:
        return [case for case in self.cases if case.question.kind == kind and case.outcome is not None]

    def forecasts(self, options: Options) -> Forecasts | None:
        """The resolved yes/no questions; None if there are none."""
        cases = [case for case in self.yes_no_cases if case.outcome is not None]
        if not cases:
            return None
        width = MOMENTS if options.moment == Moment.AVERAGE else 1
        columns: dict[str, Floats] = {}
        events_of: dict[str, set[int]] = {}
        for name in [*(str(arm.label) for arm in arms_in(cases)), *other_forecasters(cases)]:
            columns[name], events_of[name] = np.full((len(cases), width), np.nan), set()
        for row, case in enumerate(cases):
            prices = {
                str(Arm(arm).label): options.moment.of(market.digest.prices)[:, 1]
                for arm, market in case.markets.items()
            }
            for name, forecast in {**case.others, **prices}.items():
                columns[name][row] = np.asarray(forecast).round(12)
                events_of[name].add(case.event.id)
        return Forecasts(
            questions=[case.question.key for case in cases],
            papers=[case.paper for case in cases],
            outcomes=np.array([case.outcome for case in cases], dtype=float),
            by_forecaster={name: each if width > 1 else each[:, 0] for name, each in columns.items()},
            empty_as_half=options.empty_as_half,
            absences={
                name: [row for row, case in enumerate(cases) if case.event.id not in events]
                for name, events in events_of.items()
            },
        )


def arms_in(cases: list[Case]) -> list[Arm]:
    return [arm for arm in ARMS if any(arm in case.markets for case in cases)]


def other_forecasters(cases: Iterable[Case]) -> list[str]:
    return list(dict.fromkeys(name for case in cases for name in case.others))
