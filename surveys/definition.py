"""What a survey is made of. This is also the JSON that goes out and in."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

END_OF_BLOCK, END_OF_SURVEY = "end_of_block", "end_of_survey"
MAX_ANSWER_CHARACTERS = 20_000
MAX_OPTIONS = 1000
MAX_TEXT_CHARACTERS = 200_000

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_]{1,60}$")]
Line = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00]*$")]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARACTERS, pattern=r"^[^\x00]*$")]
Number = Annotated[float, Field(ge=-1e15, le=1e15)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Kind(StrEnum):
    TEXT = "text"
    SINGLE = "single"
    MULTIPLE = "multiple"
    LIKERT = "likert"
    MATRIX = "matrix"
    NUMBER = "number"
    PROBABILITY = "probability"
    SLIDER = "slider"
    RANKING = "ranking"
    SHORT_TEXT = "short_text"
    LONG_TEXT = "long_text"
    TIMER = "timer"


WITH_CHOICES = (Kind.SINGLE, Kind.MULTIPLE, Kind.LIKERT, Kind.MATRIX, Kind.RANKING)
WITH_ROWS = (Kind.MATRIX, Kind.NUMBER, Kind.SLIDER, Kind.SHORT_TEXT)
NUMERIC = (Kind.NUMBER, Kind.PROBABILITY, Kind.SLIDER, Kind.TIMER)
WORDS = (Kind.SHORT_TEXT, Kind.LONG_TEXT)


class Op(StrEnum):
    SELECTED = "selected"
    NOT_SELECTED = "not_selected"
    ANSWERED = "answered"
    UNANSWERED = "unanswered"
    SHOWN = "shown"
    NOT_SHOWN = "not_shown"
    EQ = "eq"
    NE = "ne"
    LT = "lt"
    LE = "le"
    GT = "gt"
    GE = "ge"
    CONTAINS = "contains"
    NOT_CONTAINS = "not_contains"


class Condition(Part):
    """One test of an answer, a field, a loop's column, the paper, or an answer to an earlier survey."""

    on: Literal["answer", "field", "loop", "item", "earlier"] = "answer"
    name: Line
    op: Op
    row: Line = ""
    choice: Line = ""
    measure: Literal["answer", "count", "other_text"] = "answer"
    value: Text = ""
    match_case: bool = False
    # For a repeated question, seen from outside its block: "any", "every" or the id of one round.
    round: Line = "any"


Logic = list[list[Condition]]
"""It holds when all the conditions of any one list do."""


class Shuffle(Part):
    """A random order. Ids in `keep` stay in place; `pick` shows so many of the rest, besides `always`."""

    keep: list[Id] = []
    always: list[Id] = []
    pick: Count | None = None
    evenly: bool = False
    # Reverse the order for half of the people, in place of shuffling it.
    flip: bool = False


class Option(Part):
    """A choice, or a row."""

    id: Id
    label: Text
    code: Number | None = None
    other: bool = False
    exclusive: bool = False
    show_if: Logic | None = None


class Skip(Part):
    when: Logic
    to: Id


class Question(Part):
    id: Id
    type: Kind
    text: Text = ""
    # The text and the labels are HTML, as they are after an import; otherwise the text is Markdown.
    html: bool = False
    name: Line = ""
    required: bool = False
    choices: Annotated[list[Option], Field(max_length=MAX_OPTIONS)] = []
    rows: Annotated[list[Option], Field(max_length=MAX_OPTIONS)] = []
    shuffle_choices: Shuffle | None = None
    shuffle_rows: Shuffle | None = None
    several: bool = False
    dropdown: bool = False
    # Of the number, of the choices ticked, of the characters typed, or of the seconds on the page.
    min: Number | None = None
    max: Number | None = None
    decimals: Annotated[int, Field(ge=0, le=10)] | None = None
    total: Number | None = None
    is_email: bool = False
    labels: list[Text] = []
    show_if: Logic | None = None
    skips: list[Skip] = []
    # An attention check: the right choices' ids, or the right numbers or words.
    expected: list[Line] = []
    expected_row: Line = ""
    is_forecast: bool = True
    knew_result: list[Id] = []

    @property
    def column(self) -> str:
        return self.name or self.id

    @property
    def takes_several(self) -> bool:
        return self.type == Kind.MULTIPLE or (self.type == Kind.MATRIX and self.several)

    @property
    def takes_one(self) -> bool:
        return self.type in WITH_CHOICES and self.type != Kind.RANKING and not self.takes_several

    @property
    def listed(self) -> list[Option]:
        """The options that may have a box for the person's own words."""
        return self.rows or self.choices

    def codes(self) -> dict[str, float]:
        return {
            choice.id: position if choice.code is None else whole(choice.code)
            for position, choice in enumerate(self.choices, 1)
        }


class Page(Part):
    title: Line = ""
    questions: list[Question] = []


class Round(Part):
    id: Id
    values: dict[Id, Text] = {}
    show_if: Logic | None = None


class Repeat(Part):
    over: Literal["papers", "list"]
    rounds: Annotated[list[Round], Field(max_length=MAX_OPTIONS)] = []
    html: bool = False
    shuffle: Shuffle | None = None


class Block(Part):
    type: Literal["block"]
    id: Id
    title: Line = ""
    pages: list[Page] = []
    repeat: Repeat | None = None
    shuffle: Shuffle | None = None

    @property
    def questions(self) -> list[Question]:
        return [question for page in self.pages for question in page.questions]

    @property
    def is_per_paper(self) -> bool:
        return self.repeat is not None and self.repeat.over == "papers"


class SameBlock(Part):
    """A block that is defined elsewhere in the flow. Nobody is shown a block twice."""

    type: Literal["same_block"]
    id: Id
    block: Id


class Group(Part):
    """A branch if it has `show_if`, and a randomiser if it has `shuffle`."""

    type: Literal["group"]
    id: Id
    title: Line = ""
    show_if: Logic | None = None
    shuffle: Shuffle | None = None
    flow: list["Node"] = []


class SetField(Part):
    type: Literal["field"]
    id: Id
    name: Line
    value: Text = ""
    html: bool = False


class End(Part):
    type: Literal["end"]
    id: Id


Node = Annotated[Block | SameBlock | Group | SetField | End, Field(discriminator="type")]


class Survey(Part):
    flow: list[Node] = []
    allows_back: bool = True

    @property
    def nodes(self) -> list[Node]:
        return list(nodes_in(self.flow))

    @property
    def blocks(self) -> list[Block]:
        return [node for node in nodes_in(self.flow) if isinstance(node, Block)]

    @property
    def questions(self) -> list[Question]:
        return [question for block in self.blocks for question in block.questions]


def nodes_in(flow: list[Node]) -> Iterator[Node]:
    for node in flow:
        yield node
        if isinstance(node, Group):
            yield from nodes_in(node.flow)


def whole(number: float) -> float:
    """5.0 as 5, so that it is written without a point."""
    return int(number) if number == int(number) else number
