"""Adding, moving and removing the parts of a survey. Each function changes the survey in place."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from django.utils.translation import gettext as _

from studies.errors import Refused
from surveys.definition import (
    Block,
    End,
    Group,
    Kind,
    Node,
    Option,
    Page,
    Question,
    SetField,
    Shuffle,
    Survey,
)

Part = Node | Question


def _gone() -> Refused:
    return Refused(_("That part is no longer in the survey. Someone may have just changed it."))


def flows_of(survey: Survey) -> dict[str, list[Node]]:
    """The top level, under "", and the inside of each branch and randomiser."""
    return {"": survey.flow} | {node.id: node.flow for node in survey.nodes if isinstance(node, Group)}


def pages_of(survey: Survey) -> dict[str, tuple[Block, Page]]:
    return {
        f"{block.id}.{number}": (block, page)
        for block in survey.blocks
        for number, page in enumerate(block.pages, 1)
    }


def _containers(survey: Survey) -> Iterator[tuple[str, list[Any]]]:
    yield from flows_of(survey).items()
    yield from ((key, page.questions) for key, (_block, page) in pages_of(survey).items())


def locate(survey: Survey, part_id: str) -> tuple[str, list[Any], int]:
    """The key of the flow or page that holds a part, its list, and the part's place in that."""
    for key, parts in _containers(survey):
        for position, part in enumerate(parts):
            if part.id == part_id:
                return key, parts, position
    raise _gone()


def find(survey: Survey, part_id: str) -> Part:
    _key, parts, position = locate(survey, part_id)
    return parts[position]


def fresh_id(survey: Survey, stem: str) -> str:
    taken = {part.id for part in (*survey.nodes, *survey.questions)} | {
        each.name for each in survey.questions
    }
    return next(name for number in count(1) if (name := f"{stem}{number}") not in taken)


def _options(*labels: str) -> list[Option]:
    return [Option(id=str(number), label=label) for number, label in enumerate(labels, 1)]


def scales() -> dict[str, list[str]]:
    return {
        _("Agreement"): [
            _("Strongly disagree"),
            _("Disagree"),
            _("Neither"),
            _("Agree"),
            _("Strongly agree"),
        ],
        _("Degree"): [_("Not at all"), _("Slightly"), _("Moderately"), _("Very"), _("Extremely")],
        _("Frequency"): [_("Never"), _("Rarely"), _("Sometimes"), _("Often"), _("Always")],
        _("1 to 7"): list("1234567"),
        _("Yes or no"): [_("Yes"), _("No")],
    }


def blank(survey: Survey, kind: str) -> Part:
    """A new part, not yet in the survey."""
    key = fresh_id(survey, kind if kind in ("block", "branch", "randomiser", "field", "end") else "q")
    match kind:
        case "block":
            return Block(type="block", id=key, pages=[Page()])
        case "branch" | "randomiser":
            return Group(type="group", id=key, shuffle=Shuffle(evenly=True) if kind == "randomiser" else None)
        case "field":
            return SetField(type="field", id=key, name="")
        case "end":
            return End(type="end", id=key)
    if kind not in list(Kind):
        raise _gone()
    question = Question(id=key, type=Kind(kind))
    if kind in (Kind.LIKERT, Kind.MATRIX):
        question.choices = _options(*scales()[_("Agreement")])
    if kind in (Kind.SINGLE, Kind.MULTIPLE, Kind.RANKING):
        question.choices = _options("", "", "")
    if kind == Kind.MATRIX:
        question.rows = _options("", "")
    return question


def put(survey: Survey, part: Part, where: str, is_new: bool) -> None:
    """Add or replace a part. If it is new to the flow or page `where`, it goes last there, but before an end."""
    if not is_new:
        key, parts, position = locate(survey, part.id)
        if key == where:
            parts[position] = part
            return
        del parts[position]
    pages = {key: page.questions for key, (_block, page) in pages_of(survey).items()}
    homes: Mapping[str, list[Any]] = pages if isinstance(part, Question) else flows_of(survey)
    if where not in homes:
        raise _gone()
    parts = homes[where]
    parts.insert(len(parts) - bool(parts and isinstance(parts[-1], End)), part)


def move(survey: Survey, part_id: str, step: int) -> None:
    """One place up (-1) or down (1). A question at the edge of its page goes on to the next page."""
    key, parts, position = locate(survey, part_id)
    pages = pages_of(survey)
    if 0 <= position + step < len(parts):
        parts.insert(position + step, parts.pop(position))
    elif key in pages and 0 <= (neighbour := list(pages).index(key) + step) < len(pages):
        questions = list(pages.values())[neighbour][1].questions
        questions.insert(0 if step > 0 else len(questions), parts.pop(position))


def remove(survey: Survey, part_id: str) -> None:
    """What was inside a branch or randomiser stays, in its place."""
    _key, parts, position = locate(survey, part_id)
    part = parts[position]
    parts[position : position + 1] = part.flow if isinstance(part, Group) else []


def duplicate(survey: Survey, part_id: str) -> None:
    _key, parts, position = locate(survey, part_id)
    if isinstance(question := parts[position], Question):
        parts.insert(
            position + 1, question.model_copy(deep=True, update={"id": fresh_id(survey, "q"), "name": ""})
        )


def add_page(survey: Survey, block_id: str) -> None:
    if isinstance(block := find(survey, block_id), Block):
        block.pages.append(Page())


def join_page(survey: Survey, page_key: str) -> None:
    """Take away the break before a page; its questions go to the page above."""
    if page_key not in pages_of(survey):
        raise _gone()
    block, position = pages_of(survey)[page_key][0], int(page_key.partition(".")[2]) - 1
    if position:
        block.pages[position - 1].questions += block.pages.pop(position).questions
