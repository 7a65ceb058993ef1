"""From an archive alone: replay every market, and recompute every table. It never opens the database."""

import csv
import io
import json
import math
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from django.utils import translation

from console.archive.package import PackageReader
from console.archive.results import paper_files, result_tables
from markets.automated import load_trader
from markets.engine import ENGINE_VERSION
from markets.engine.draw import commitment
from markets.engine.lmsr import Book
from markets.engine.replay import Difference, Recorded, replay_bots, replay_trades
from markets.models import Event, EventState, Question, Resolution, Wallet
from markets.results.digest import digest_trades
from markets.results.loading import last_tick
from markets.results.record import Case, EventRecord, MarketRecord, Record, WalletRecord
from participants.models import ParticipantKind
from studies.errors import Refused
from studies.progress import Progress, ignore_progress

_QUESTION_FIELDS = ("kind", "title", "facts", "outcome_count", "categories", "bin_edges", "scale", "unit")
_TOLERANCE = 1e-6

Line = dict[str, Any]


@dataclass
class Report:
    files: int = 0
    markets: int = 0
    trades: int = 0
    markets_with_bots_rerun: int = 0
    events_with_bots_not_rerun: list[int] = field(default_factory=list)
    """They ran on another version of the engine or of NumPy."""
    draws: int = 0
    tables: int = 0


def replay_archive(path: Path, out: Path | None = None, progress: Progress = ignore_progress) -> Report:
    """Raise Refused at the first difference. With `out`, write the recomputed tables and figures there."""
    try:
        with translation.override(None):
            replay = _Replay(PackageReader(path))
            record = replay.record(progress)
            replay.compare_tables(record, out)
    except Difference as difference:
        raise Difference(f"{path.name}: {difference}") from None
    except (
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        csv.Error,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise Refused(f"{path.name} is damaged, or is not a study archive ({error!r}).") from error
    return replay.report


class _Replay:
    def __init__(self, package: PackageReader) -> None:
        self.package, self.report = package, Report(files=len(package.resources))
        self.events = {line["event"]: line for line in package.table("events") if line["opened_at"]}
        self.questions = {line["question"]: line for line in package.table("questions")}
        self.markets = {
            each["market"]: each for each in package.table("markets") if each["event"] in self.events
        }
        self.wallets: dict[int, list[Line]] = defaultdict(list)
        for line in package.table("wallets"):
            self.wallets[line["market"]].append(line)

    def record(self, progress: Progress) -> Record:
        cases = self._cases()
        for line in self.package.table("stated_probabilities"):
            cases[line["event"], line["question"]].beliefs[line["participant"]] = line["probability"]
        for line in self.package.table("known_results"):
            cases[line["event"], line["question"]].knew.add(line["participant"])
        for line in self.package.table("outside_forecasts"):
            cases[line["event"], line["question"]].outside[line["forecaster"]] = line["probability"]
        waiting = dict(self.markets)
        for market_id, trades in groupby(self.package.table("trades"), itemgetter("market")):
            self._replay(waiting.pop(market_id), trades, cases)
            progress(self.report.trades / self.package.resources["data/trades.csv"]["rows"])
        for market in waiting.values():
            self._replay(market, [], cases)
        self._check_draws(cases)
        kinds = {line["participant"]: line["kind"] for line in self.package.table("participants")}
        record = Record(
            json.loads(self.package.read("settings.json"))["study"]["currency"], [*cases.values()], kinds
        )
        by_source = {Event(pk=event.id).pay_source: event.pay_micros for event in record.events}
        for line in self.package.table("pay_lines"):
            person, pay = line["participant"], by_source.get(line["source"])
            if pay is not None and kinds[person] != ParticipantKind.BOT:
                pay[person] = pay.get(person, 0) + line["amount_micros"]
        return record

    def _cases(self) -> dict[tuple[int, str], Case]:
        events = {
            pk: EventRecord(pk, line["name"], line["share_micros"], line["state"] == EventState.SETTLED)
            for pk, line in self.events.items()
        }
        cases = {}
        for market in sorted(self.markets.values(), key=itemgetter("event", "position")):
            line = self.questions[market["question"]]
            question = Question(key=line["question"], **{name: line[name] for name in _QUESTION_FIELDS})
            resolution = Resolution(question=question, outcome=line["outcome"], value=line["value"])
            case = Case(
                events[market["event"]], question, None if line["status"] == "unresolved" else resolution
            )
            cases[market["event"], question.key] = case
        return cases

    def _replay(self, market: Line, lines: Iterable[Line], cases: dict[tuple[int, str], Case]) -> None:
        event, wallets = self.events[market["event"]], self.wallets[market["market"]]
        case, ticks = (
            cases[market["event"], market["question"]],
            last_tick(event["ticks"], market["closed_tick"]),
        )
        recorded = itemgetter("number", "tick", "wallet", "bot", "contract", "shares", "cost_micros", "level")
        trades, by_bot = [], []
        for line in lines:
            trades.append(Recorded._make(recorded(line)))
            by_bot.append(line["by_bot"])

        def opening() -> Book:
            shares = [0] * case.question.outcome_count
            return Book(shares, event["liquidity"], event["share_micros"], market["prior"])

        try:
            _check_ledger(opening(), market, wallets, trades)
            if (sum(by_bot), len(trades) - sum(by_bot)) != (market["bot_trades"], market["human_trades"]):
                raise Difference("the numbers of people's and bots' trades do not match the trades.")
            self._rerun_bots(opening(), event, wallets, trades, ticks)
        except Difference as difference:
            where = f'event {market["event"]}, {market["arm"]} market on "{market["question"]}"'
            raise Difference(f"{where}: {difference}") from None
        steps = (
            (t.tick, t.wallet_id, bot, t.contract, t.shares, t.level)
            for t, bot in zip(trades, by_bot, strict=True)
        )
        stated = {
            w["wallet"]: case.beliefs[w["participant"]] for w in wallets if w["participant"] in case.beliefs
        }
        records = [
            WalletRecord._make(itemgetter("wallet", *WalletRecord._fields[1:])(each)) for each in wallets
        ]
        digest = digest_trades(opening(), ticks, steps, stated)
        case.markets[market["arm"]] = MarketRecord(
            ticks, digest, market["human_trades"], market["bot_trades"], records
        )
        self.report.markets += 1
        self.report.trades += len(trades)

    def _rerun_bots(
        self, book: Book, event: Line, wallets: list[Line], trades: list[Recorded], ticks: int
    ) -> None:
        bots = sorted((each for each in wallets if each["bot_kind"]), key=itemgetter("wallet"))
        if not bots:
            return
        if (event["engine_version"], event["numpy_version"]) == (ENGINE_VERSION, np.__version__):
            traders = {
                each["wallet"]: load_trader(Wallet(bot_kind=each["bot_kind"], bot_spec=each["bot_spec"]))
                for each in bots
            }
            replay_bots(book, traders, trades, ticks)
            self.report.markets_with_bots_rerun += 1
        elif event["event"] not in self.report.events_with_bots_not_rerun:
            self.report.events_with_bots_not_rerun.append(event["event"])

    def _check_draws(self, cases: dict[tuple[int, str], Case]) -> None:
        for pk, event in self.events.items():
            if event["draw_secret"]:
                keys = [key for event_id, key in cases if event_id == pk]
                if commitment(event["draw_secret"], keys) != event["commitment"]:
                    raise Difference(f"event {pk}: the draw's secret and questions do not match its hash.")
                self.report.draws += 1

    def compare_tables(self, record: Record, out: Path | None) -> None:
        tables = {path: content for path, _, content, _ in result_tables(record)}
        if out:
            for path, data in [
                *((path, text.encode()) for path, text in tables.items()),
                *paper_files(record),
            ]:
                (out / path).parent.mkdir(parents=True, exist_ok=True)
                (out / path).write_bytes(data)
        for path in self.package.resources:
            if path.startswith("results/") and path.endswith(".csv"):
                if path not in tables:
                    raise Difference(f"{path} does not follow from the data.")
                _compare(path, self.package.lines(path), csv.reader(io.StringIO(tables[path], newline="")))
                self.report.tables += 1


def _check_ledger(book: Book, market: Line, wallets: list[Line], trades: list[Recorded]) -> None:
    purses, _ = replay_trades(book, {each["wallet"]: each["endowment_micros"] for each in wallets}, trades)
    for wallet in wallets:
        purse = purses[wallet["wallet"]]
        if (purse.cash_micros, purse.holdings) != (wallet["cash_micros"], wallet["holdings"]):
            raise Difference(f"the trades do not give wallet {purse.wallet_id} its recorded cash and shares.")
    if book.shares.tolist() != market["shares"]:
        raise Difference("the trades do not give the market's shares at the close.")


def _agree(archived: str, recomputed: str) -> bool:
    try:
        return archived == recomputed or math.isclose(float(archived), float(recomputed), abs_tol=_TOLERANCE)
    except ValueError:
        return False


def _compare(path: str, archived: Iterable[list[str]], recomputed: Iterable[list[str]]) -> None:
    for number, lines in enumerate(zip_longest(archived, recomputed, fillvalue=()), 1):
        for column, (old, new) in enumerate(zip_longest(*lines, fillvalue=""), 1):
            if not _agree(old, new):
                raise Difference(f'{path}, row {number}, column {column} is "{old}"; recomputed, "{new}".')
