"""Running many calls at once, each at most once, within a spending cap.

A plan is a generator: it yields the calls that it needs next, and is sent their answers. Only the calls run
in other threads, so the cache and the cap are kept by one thread, with one database connection.
"""

import hashlib
import json
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from django.utils.translation import gettext as _

from studies.errors import Refused
from studies.money import Micros

T = TypeVar("T")


class CapReached(Refused):
    pass


@dataclass(frozen=True)
class Answer:
    value: Any = None
    cost_micros: Micros = 0
    error: str = ""
    """Why this one call failed. It is not cached, so the next run tries again."""


@dataclass(frozen=True)
class Call:
    identity: Any
    """As JSON, all that decides the answer."""
    run: Callable[[], Answer]
    """Raises Refused if no other call could succeed either."""
    most_micros: Micros = 0

    @cached_property
    def key(self) -> str:
        return digest(self.identity)


Plan = Generator[list[Call], list[Answer], T]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


class Ledger(Protocol):
    def recall(self, keys: Sequence[str]) -> dict[str, Answer]: ...

    def remember(self, key: str, answer: Answer) -> None: ...

    def reserve(self, micros: Micros) -> bool:
        """Count this as spent, unless that would pass the cap. Raises Refused to stop the run."""

    def release(self, micros: Micros) -> None:
        """Give back the part of a reservation that was not used."""


@dataclass
class _Waiting(Generic[T]):
    plan: Plan[T]
    calls: list[Call]
    answers: dict[str, Answer]


class Caller:
    def __init__(self, ledger: Ledger, concurrency: int) -> None:
        self._ledger, self._concurrency = ledger, concurrency
        self._queue: dict[str, Call] = {}
        self._running: dict[Future[Answer], Call] = {}

    def finish(self, plans: Sequence[Plan[T]]) -> Iterator[tuple[int, T]]:
        """Each plan's position and result, as it ends."""
        unstarted = list(enumerate(plans))[::-1]
        active: dict[int, _Waiting[T]] = {}
        with ThreadPoolExecutor(self._concurrency) as pool:
            try:
                while unstarted or active:
                    while unstarted and len(active) < self._concurrency:
                        position, plan = unstarted.pop()
                        active[position] = _Waiting(plan, [], {})
                        yield from self._advance(active, position, None)
                    self._start_calls(pool)
                    for key, answer in self._collect():
                        for position, waiting in list(active.items()):
                            if any(call.key == key for call in waiting.calls):
                                waiting.answers[key] = answer
                                yield from self._advance(active, position, self._ready(waiting))
            finally:
                self._wind_up()

    @staticmethod
    def _ready(waiting: _Waiting[T]) -> list[Answer] | None:
        if all(call.key in waiting.answers for call in waiting.calls):
            return [waiting.answers[call.key] for call in waiting.calls]
        return None

    def _advance(
        self, active: dict[int, _Waiting[T]], position: int, answers: list[Answer] | None
    ) -> Iterator[tuple[int, T]]:
        """Take a plan as far as the cache allows, and queue what it then needs."""
        waiting = active[position]
        if answers is None and waiting.calls:
            return
        while True:
            try:
                waiting.calls = next(waiting.plan) if answers is None else waiting.plan.send(answers)
            except StopIteration as end:
                del active[position]
                yield position, end.value
                return
            waiting.answers = self._ledger.recall([call.key for call in waiting.calls])
            if (answers := self._ready(waiting)) is None:
                break
        begun = {call.key for call in self._running.values()} | waiting.answers.keys()
        self._queue.update((call.key, call) for call in waiting.calls if call.key not in begun)

    def _start_calls(self, pool: ThreadPoolExecutor) -> None:
        while self._queue and len(self._running) < self._concurrency:
            call = next(iter(self._queue.values()))
            if not self._ledger.reserve(call.most_micros):
                if self._running:
                    return
                raise CapReached(
                    _("Stopped: the next call could pass the spending cap. Raise it and run again to resume.")
                )
            self._running[pool.submit(call.run)] = self._queue.pop(call.key)

    def _collect(self) -> Iterator[tuple[str, Answer]]:
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            yield self._running[future].key, self._settle(future)

    def _settle(self, future: Future[Answer]) -> Answer:
        call = self._running.pop(future)
        cost_micros = 0
        try:
            answer = future.result()
            cost_micros = answer.cost_micros
        finally:
            if call.most_micros != cost_micros:
                self._ledger.release(call.most_micros - cost_micros)
        if not answer.error:
            self._ledger.remember(call.key, answer)
        return answer

    def _wind_up(self) -> None:
        """After a stop, keep the answers that are already being paid for."""
        self._queue.clear()
        for future in list(self._running):
            try:
                self._settle(future)
            except Refused:
                continue
