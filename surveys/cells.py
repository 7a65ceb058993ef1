"""Where each answer is kept: one cell for each question, row, round and box for other words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NotRequired, TypedDict

from surveys.definition import WORDS, Block, Kind, Option, Question, Survey, whole
from surveys.wording import PIPE, label_text, plain, question_text

ADDRESS_WITHHELD = "[address withheld]"


class Item(TypedDict):
    """What a block that repeats for each paper is about. Any further key can be piped in and tested."""

    key: str
    title: str
    text: str
    link: str
    kind: NotRequired[str]
    unit: NotRequired[str]
    proposition: NotRequired[str]
    """What a probability is about: it ends the sentence "How likely is it that …"."""


def cell_key(question: str, row: str = "", round: str = "", other: str = "") -> str:
    return (
        question
        + (f".{row}" if row else "")
        + (f"~{other}" if other else "")
        + (f"@{round}" if round else "")
    )


def rounds_of(block: Block, items: Sequence[Item]) -> dict[str, str]:
    """The id and title of each time that the block can be shown."""
    if block.repeat is None:
        return {"": ""}
    if block.is_per_paper:
        return {item["key"]: item["title"] for item in items}
    titles = {each.id: each.values.get("1") or each.id for each in block.repeat.rounds}
    return {key: plain(title) if block.repeat.html else title for key, title in titles.items()}


@dataclass(frozen=True)
class Cell:
    block: Block
    question: Question
    row: Option | None = None
    round: str = ""
    round_title: str = ""
    other: Option | None = None
    item: Item | None = None

    @cached_property
    def key(self) -> str:
        row, other = self.row.id if self.row else "", self.other.id if self.other else ""
        return cell_key(self.question.id, row, self.round, other)

    @cached_property
    def sibling_keys(self) -> list[str]:
        """One of these is stored whenever the question was shown."""
        rows = [row.id for row in self.question.rows] or [""]
        return [cell_key(self.question.id, row, self.round) for row in rows]

    @cached_property
    def question_key(self) -> str:
        return cell_key(self.question.id, round=self.round)

    @property
    def holds_words(self) -> bool:
        return self.other is not None or self.question.type in WORDS

    @property
    def part(self) -> str:
        """What tells this cell from the question's others in the same round."""
        return f"{self.other.id}_text" if self.other else self.row.id if self.row else ""

    @cached_property
    def question_wording(self) -> str:
        text = question_text(self.question) or self.question.column
        known = {"title": self.round_title, "loop.1": self.round_title} if self.round else {}
        if self.item and "proposition" in self.item:
            known["proposition"] = self.item["proposition"]
        return PIPE.sub(lambda found: known.get(found[0][1:-1], found[0]), text)

    @cached_property
    def wording(self) -> str:
        option, text = self.other or self.row, self.question_wording
        return f"{text} [{label_text(self.question, option)}]" if option else text

    @cached_property
    def labels(self) -> dict[str, str]:
        return {choice.id: label_text(self.question, choice) for choice in self.question.choices}

    def words(self, value: Any) -> Any:
        """An e-mail address is an identity, so no summary or table shows one."""
        return ADDRESS_WITHHELD if value and self.question.is_email else value

    def readable(self, value: Any) -> str:
        return self.words(value) if self.holds_words else readable(self.question, value, self.labels)


def readable(question: Question, value: Any, labels: dict[str, str]) -> str:
    if question.type == Kind.PROBABILITY:
        return f"{whole(round(value * 100, 6))}%"
    if question.choices:
        return "; ".join(labels[each] for each in ([value] if isinstance(value, str) else value))
    return str(value)


def cells_of(survey: Survey, items: Sequence[Item]) -> list[Cell]:
    cells: list[Cell] = []
    for block in survey.blocks:
        questions = [question for question in block.questions if question.type != Kind.TEXT]
        for round, title in rounds_of(block, items).items():
            item = (
                next((each for each in items if each["key"] == round), None) if block.is_per_paper else None
            )
            for question in questions:
                rows: Sequence[Option | None] = question.rows or [None]
                cells += [Cell(block, question, row, round, title, None, item) for row in rows]
                cells += [
                    Cell(block, question, None, round, title, each, item)
                    for each in question.listed
                    if each.other
                ]
    return cells
