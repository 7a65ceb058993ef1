"""Following a survey's flow for one person. All logic is decided here, on the server."""

import re
from collections.abc import Callable, Collection, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from surveys.cells import cell_key, rounds_of
from surveys.definition import (
    END_OF_SURVEY,
    MAX_TEXT_CHARACTERS,
    Block,
    End,
    Group,
    Kind,
    Node,
    Option,
    Question,
    SameBlock,
    SetField,
    Shuffle,
    Survey,
    nodes_in,
)
from surveys.entries import Asked, read_entries
from surveys.knowledge import Knowledge, Place, Setting
from surveys.shuffling import arrange
from surveys.wording import as_html, pipe

Tallies = Callable[[str], MutableMapping[str, int]]
"""How often everyone before was given each part of the randomiser with this key."""
Shuffled = TypeVar("Shuffled", bound=Option | Question | Node)
RANDOM_RANGE = re.compile(r"(-?\d{1,15})\.(-?\d{1,15})")


@dataclass
class Progress:
    """All that is needed to take up a response again."""

    seed: int
    opened_at: float
    done: list[str] = field(default_factory=list)
    entered: dict[str, list[str]] = field(default_factory=dict)
    draws: dict[str, list[str]] = field(default_factory=dict)
    counted: list[str] = field(default_factory=list)
    """The even draws that this person has been shown, and so added to the tallies."""
    answers: dict[str, Any] = field(default_factory=dict)


@dataclass
class Screen:
    """The page that a person is on, with the questions that their answers on it could still reveal."""

    key: str
    title: str
    place: Place
    questions: list[Asked]

    @property
    def shown(self) -> list[Asked]:
        return [asked for asked in self.questions if asked.is_shown]

    def may_reveal(self, hidden: Asked) -> bool:
        """Whether an answer on this page could show it. If not, such as another condition's text, it is never sent."""
        before = [each.question for each in self.questions[: self.questions.index(hidden)]]
        named = {
            each.name for group in hidden.question.show_if or () for each in group if each.on == "answer"
        }
        return any(question.skips or question.id in named for question in before)


class _Ended(Exception):
    pass


class Walk:
    """Replays the finished pages, and stops at the next: `screen`, which is None at the end of the survey.

    Only what lies on the path is kept, so `answers` holds none to a question that has become hidden.
    """

    def __init__(
        self, survey: Survey, setting: Setting, progress: Progress, now: float, tallies: Tallies | None = None
    ) -> None:
        self.survey, self.progress, self.now, self._tallies = survey, progress, now, tallies
        self.known = Knowledge(survey, setting)
        self.answers: dict[str, Any] = {}
        self.orders: dict[str, list[str]] = {}
        self.passed_over: set[str] = set()
        """The questions, with their rounds, that logic or chance has so far kept from this person."""
        self.failed_checks = 0
        self._blocks = {block.id: block for block in survey.blocks}
        self._visited: set[str] = set()
        self._skipped: set[str] = set()
        self._ends_survey = False
        try:
            self.screen = next(self._flow(survey.flow), None)
        except _Ended:
            self.screen = None
        self.passed_over -= set(self.known.seen)

    def _flow(self, flow: Sequence[Node]) -> Iterator[Screen]:
        for node in flow:
            match node:
                case Block():
                    yield from self._block(node)
                case SameBlock():
                    yield from self._block(self._blocks[node.block])
                case Group() if self.known.holds(node.show_if, Place()):
                    chosen = self._shuffled(f"flow:{node.id}", node.flow, node.shuffle)
                    if node.shuffle:
                        self.orders[f"flow:{node.id}"] = [each.id for each in chosen]
                        ids = {each.id for each in chosen}
                        self._pass_over_flow([each for each in node.flow if each.id not in ids])
                    yield from self._flow(chosen)
                case Group():
                    self._pass_over_flow(node.flow)
                case SetField():
                    self._set_field(node)
                case End():
                    raise _Ended

    def _set_field(self, node: SetField) -> None:
        random, resolve = self._random(f"field:{node.id}"), self.known.resolver(Place())

        def or_random(source: str, name: str) -> str | None:
            if source == "random" and (ends := RANDOM_RANGE.fullmatch(name)):
                return str(random.randint(*sorted(map(int, ends.groups()))))
            return resolve(source, name)

        self.known.fields[node.name] = pipe(as_html(node.value, node.html), or_random)[:MAX_TEXT_CHARACTERS]

    def _block(self, block: Block) -> Iterator[Screen]:
        if block.id in self._visited:
            return
        self._visited.add(block.id)
        rounds = every_round = list(rounds_of(block, self.known.setting.items))
        if repeat := block.repeat:
            barred = {each.id for each in repeat.rounds if not self.known.holds(each.show_if, Place())}
            rounds = self._drawn(
                f"rounds:{block.id}", [each for each in rounds if each not in barred], repeat.shuffle
            )
            if repeat.shuffle:
                self.orders[f"rounds:{block.id}"] = rounds
            self._pass_over(block.questions, set(every_round) - set(rounds))
        for number, round in enumerate(rounds, 1):
            yield from self._round(Place(block, round, number, len(rounds)), block)

    def _round(self, place: Place, block: Block) -> Iterator[Screen]:
        key = cell_key(block.id, round=place.round)
        waiting = self._shuffled(f"questions:{key}", block.questions, block.shuffle)
        if block.shuffle:
            ids = self.orders[f"questions:{key}"] = [question.id for question in waiting]
            self._pass_over([each for each in block.questions if each.id not in ids], [place.round])
        self._skipped = set()
        for number, page in enumerate(block.pages):
            questions, waiting = waiting[: len(page.questions)], waiting[len(page.questions) :]
            page_key = f"{number}:{key}"
            is_done = page_key in self.progress.done
            screen = Screen(
                page_key, page.title, place, [self._ask(each, place, is_done) for each in questions]
            )
            if is_done:
                self._keep(screen)
            elif any(each.question.type != Kind.TIMER or each.question.min for each in screen.shown):
                yield screen
            self._pass_over(
                [each.question for each in screen.questions if not (is_done and each.is_shown)], [place.round]
            )
            if self._ends_survey:
                raise _Ended

    def _ask(self, question: Question, place: Place, is_done: bool) -> Asked:
        key = cell_key(question.id, round=place.round)
        is_reached = question.id not in self._skipped and self.known.holds(question.show_if, place)
        rows = self._options(f"rows:{key}", question.rows, question.shuffle_rows, place, is_reached)
        choices = self._options(
            f"choices:{key}", question.choices, question.shuffle_choices, place, is_reached
        )
        asked = Asked(question, place.round, rows, choices)
        has_options = bool(rows or not question.rows) and bool(choices or not question.choices)
        asked.is_shown = has_options and is_reached
        if not asked.is_shown:
            return asked
        if is_done:
            asked.values = {
                each: self.progress.answers[each] for each in asked.cell_keys if each in self.progress.answers
            }
        else:
            read_entries(asked, self.progress.entered, self.now - self.progress.opened_at)
        self.known.answers.update(asked.values)
        self.known.seen[key] = ([row.id for row in rows], [choice.id for choice in choices])
        if to := next((skip.to for skip in question.skips if self.known.holds(skip.when, place)), ""):
            self._skip(question, to, place)
        return asked

    def _skip(self, question: Question, to: str, place: Place) -> None:
        """It passes the questions written between the two, wherever a shuffle has put them."""
        assert place.block
        ids = [each.id for each in place.block.questions]
        self._skipped.update(ids[ids.index(question.id) + 1 : ids.index(to)] if to in ids else ids)
        self._ends_survey = to == END_OF_SURVEY

    def _keep(self, screen: Screen) -> None:
        for asked in screen.shown:
            self.answers.update(asked.values)
            self.failed_checks += asked.fails_check
            question = asked.question
            for name, shown, defined, shuffle in (
                ("rows", asked.rows, question.rows, question.shuffle_rows),
                ("choices", asked.choices, question.choices, question.shuffle_choices),
            ):
                if shuffle or len(shown) < len(defined):
                    self.orders[f"{name}:{asked.key()}"] = [option.id for option in shown]

    def _options(
        self, key: str, options: list[Option], shuffle: Shuffle | None, place: Place, is_seen: bool
    ) -> list[Option]:
        allowed = [each for each in options if self.known.holds(each.show_if, place)]
        return self._shuffled(key, allowed, shuffle, is_seen)

    def _shuffled(
        self, key: str, parts: Sequence[Shuffled], shuffle: Shuffle | None, is_seen: bool = True
    ) -> list[Shuffled]:
        by_id = {part.id: part for part in parts}
        return [by_id[each] for each in self._drawn(key, list(by_id), shuffle, is_seen)]

    def _drawn(self, key: str, ids: list[str], shuffle: Shuffle | None, is_seen: bool = True) -> list[str]:
        """A draw is kept, so going back or coming back never gives a second chance at it."""
        if shuffle is None:
            return ids
        among, progress = f"{key}/{','.join(ids)}", self.progress
        tallies = self._tallies if shuffle.evenly else None
        if among not in progress.draws:
            progress.draws[among] = arrange(ids, shuffle, self._random(key), tallies(key) if tallies else {})
        if tallies and is_seen and among not in progress.counted:
            progress.counted.append(among)
            tallies(key).update({each: tallies(key).get(each, 0) + 1 for each in progress.draws[among]})
        return progress.draws[among]

    def _random(self, key: str) -> Random:
        return Random(f"{self.progress.seed}:{key}")

    def _pass_over(self, questions: Sequence[Question], rounds: Collection[str]) -> None:
        self.passed_over.update(
            cell_key(question.id, round=round) for question in questions for round in rounds
        )

    def _pass_over_flow(self, flow: list[Node]) -> None:
        for node in nodes_in(flow):
            if isinstance(node, Block):
                self._pass_over(node.questions, rounds_of(node, self.known.setting.items))


def fixed_page_count(survey: Survey, setting: Setting) -> int | None:
    """How many pages everyone sees, or None if that depends on their answers or on chance."""
    count = 0
    for node in survey.nodes:
        if isinstance(node, End):
            break
        if isinstance(node, Group) and (node.show_if is not None or (node.shuffle and node.shuffle.pick)):
            return None
        if isinstance(node, Block):
            pages = [page for page in node.pages if page.questions]
            rounds = node.repeat.rounds if node.repeat else []
            if (
                any(each and each.pick for each in (node.shuffle, node.repeat and node.repeat.shuffle))
                or any(each.show_if is not None for each in rounds)
                or any(question.skips for question in node.questions)
                or any(all(each.show_if is not None for each in page.questions) for page in pages)
            ):
                return None
            count += len(pages) * len(rounds_of(node, setting.items))
    return count
