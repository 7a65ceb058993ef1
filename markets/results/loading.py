"""Reading closed events from the database."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet, Sum

from markets.models import Event, EventState, Market, Question, Resolution, Wallet
from markets.models.events import ENDED
from markets.results.digest import DIGEST_VERSION, MOMENTS, Activity, Digest, Step, digest_trades
from markets.results.forecasters import outside_forecasts
from markets.results.models import StoredDigest
from markets.results.record import Case, EventRecord, MarketRecord, Record, WalletRecord
from participants.models import ParticipantKind, PayLine
from studies.models import Study
from studies.progress import Progress, ignore_progress
from surveys.reading import beliefs, knew_result


def closed_events(study: Study) -> QuerySet[Event]:
    return study.events.filter(state__in=ENDED, opened_at__isnull=False).order_by("pk")


def last_tick(event_ticks: int, closed_tick: int | None) -> int:
    return event_ticks if closed_tick is None else closed_tick


def _stated(event: Event) -> dict[tuple[int, str], float]:
    return beliefs(event.pre_survey) if event.pre_survey else {}


def undigested(events: Collection[Event]) -> list[Market]:
    done = StoredDigest.objects.filter(market=OuterRef("pk"), version=DIGEST_VERSION)
    return list(Market.objects.filter(~Exists(done), event__in=events).select_related("event", "question"))


def _digest(market: Market, stated: dict[tuple[int, str], float]) -> StoredDigest:
    key = market.question.key
    owners = market.wallets.values_list("pk", "seat__participant") if stated else []
    digest = digest_trades(
        market.book(at_opening=True),
        last_tick(market.event.tick, market.closed_tick),
        market.trades.order_by("number").values_list(*Step._fields).iterator(10_000),
        {wallet: stated[person, key] for wallet, person in owners if (person, key) in stated},
    )
    return StoredDigest(
        market=market,
        version=DIGEST_VERSION,
        prices=digest.prices.tobytes(),
        path=digest.path.tobytes(),
        activity=[[wallet, *own] for wallet, own in digest.activity.items()],
    )


def store_digests(markets: Sequence[Market], progress: Progress = ignore_progress) -> None:
    stated = {event.pk: _stated(event) for event in {market.event for market in markets}}
    total, done = sum(market.trade_count + 1 for market in markets), 0
    digests = []
    for market in markets:
        digests.append(_digest(market, stated[market.event_id]))
        done += market.trade_count + 1
        progress(done / total)
    StoredDigest.objects.bulk_create(
        digests,
        batch_size=20,
        update_conflicts=True,
        unique_fields=["market"],
        update_fields=["version", "prices", "path", "activity"],
    )


def _unpacked(stored: StoredDigest) -> Digest:
    return Digest(
        np.frombuffer(stored.prices).reshape(MOMENTS, -1),
        np.frombuffer(stored.path).reshape(-1, 3),
        {row[0]: Activity._make(row[1:]) for row in stored.activity},
    )


def load_record(
    study: Study,
    events: Sequence[Event],
    with_people: bool = True,
    shown: Collection[int] | None = None,
) -> Record:
    """Digests must be stored first. `shown` limits outcomes to those questions' ids.

    Without `with_people`, only the bots' wallets are read, and no pay.
    """
    markets = list(Market.objects.filter(event__in=events).order_by("event", "position"))
    questions = Question.objects.filter(markets__event__in=events).distinct().in_bulk()
    resolutions = {each.question_id: each for each in Resolution.objects.filter(question__in=questions)}
    digests = {each.market_id: each for each in StoredDigest.objects.filter(market__event__in=events)}
    wallets = _wallets(events, with_people)
    by_id = {event.pk: event for event in events}
    records = {e.pk: EventRecord(e.pk, e.name, e.share_micros, e.state == EventState.SETTLED) for e in events}
    cases: dict[tuple[int, int], Case] = {}
    for market in markets:
        question = questions[market.question_id]
        resolution = resolutions.get(question.pk) if shown is None or question.pk in shown else None
        if resolution:
            resolution.question = question
        case = cases.setdefault(
            (market.event_id, question.pk), Case(records[market.event_id], question, resolution)
        )
        # An erasure may have dropped a digest since it was stored.
        stored = digests.get(market.pk) or _digest(market, _stated(by_id[market.event_id]))
        case.markets[market.arm] = MarketRecord(
            last_tick(by_id[market.event_id].tick, market.closed_tick),
            _unpacked(stored),
            market.human_trades,
            market.bot_trades,
            wallets[market.pk],
        )
    people = list(study.participants.values_list("pk", "number", "kind"))
    _add_forecasters(study, cases)
    _add_surveys(events, cases, {pk: number for pk, number, _ in people})
    if with_people:
        _add_pay(study, {event.pay_source: records[event.pk] for event in events})
    return Record(study.currency, list(cases.values()), {number: kind for _, number, kind in people})


def _wallets(events: Sequence[Event], with_people: bool) -> dict[int, list[WalletRecord]]:
    wallets = Wallet.objects.filter(market__event__in=events).order_by("pk")
    fields = ("market", "pk", "seat__participant__number", *WalletRecord._fields[2:])
    found = defaultdict(list)
    for market_id, *row in (wallets if with_people else wallets.filter(seat=None)).values_list(*fields):
        found[market_id].append(WalletRecord._make(row))
    return found


def _add_forecasters(study: Study, cases: dict[tuple[int, int], Case]) -> None:
    event_ids = {event_id for event_id, _ in cases}
    for each in sorted(outside_forecasts(study), key=lambda each: each.event_id is not None):
        for event_id in [each.event_id] if each.event_id else event_ids:
            if (case := cases.get((event_id, each.question_id))) and case.question.is_yes_no:
                case.outside[str(each.forecaster)] = each.probability


def _add_surveys(
    events: Sequence[Event], cases: dict[tuple[int, int], Case], numbers: dict[int, int]
) -> None:
    by_key = {(event_id, case.question.key): case for (event_id, _), case in cases.items()}
    for event in events:
        for (person, key), probability in _stated(event).items():
            if (case := by_key.get((event.pk, key))) and case.question.is_yes_no:
                case.beliefs[numbers[person]] = probability
        for person, key in knew_result(event.post_survey) if event.post_survey else ():
            if case := by_key.get((event.pk, key)):
                case.knew.add(numbers[person])


def _add_pay(study: Study, by_source: dict[str, EventRecord]) -> None:
    lines = PayLine.objects.filter(participant__study=study, source__in=by_source)
    people = lines.exclude(participant__kind=ParticipantKind.BOT).values_list("source", "participant__number")
    for source, number, micros in people.annotate(total=Sum("amount_micros")):
        by_source[source].pay_micros[number] = micros
