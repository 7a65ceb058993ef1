"""The builder's forms. Each puts one part into a survey."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from studies.errors import Refused
from surveys.building.arranging import Part, find, fresh_id, pages_of, put
from surveys.building.lists import NEVER, Row, logic_from, logic_rows, subjects_of
from surveys.checking import conditions_in, explain, parse_survey
from surveys.definition import Block, Condition, Group, SetField, Shuffle, Survey, nodes_in
from surveys.describing import node_title
from surveys.wording import question_text


class PartForm(forms.Form):
    def __init__(self, data: QueryDict | None, survey: Survey, part: Part, where: str, is_new: bool) -> None:
        super().__init__(data, initial={"where": where})
        self.survey, self.part, self.is_new = survey, part, is_new
        self.posted = data
        inside = {node.id for node in nodes_in([part])} if isinstance(part, Group) else set()
        groups = [node for node in survey.nodes if isinstance(node, Group) and node.id not in inside]
        places = [
            (group.id, _("Inside: %s") % f"{node_title(group, survey)} ({group.id})") for group in groups
        ]
        self.fields["where"] = forms.ChoiceField(
            label=_("Place in the flow"), choices=[("", _("At the top level")), *places], required=False
        )
        self.build()

    def build(self) -> None:
        """Add the fields that this part needs."""

    def changes(self, current: Any) -> Row:
        return {}

    def add(
        self, name: str, field: type[forms.Field], label: Any, initial: Any, help: Any = "", **options: Any
    ) -> None:
        self.fields[name] = field(label=label, help_text=help, **{"required": False, **options})
        self.initial[name] = initial

    def add_order(self, name: str, label: Any, shuffle: Shuffle | None, may_flip: bool = False) -> None:
        orders = [("", _("As listed")), ("random", _("Random"))] + [
            ("flip", _("Reversed for half of the people"))
        ] * may_flip
        self.add(
            name, forms.ChoiceField, label, shuffle and ("flip" if shuffle.flip else "random"), choices=orders
        )
        pick, evenly = (shuffle.pick, shuffle.evenly) if shuffle else (None, False)
        self.add(
            f"{name}_pick",
            forms.IntegerField,
            _("Show only this many"),
            pick,
            _("Leave empty to show all."),
            min_value=1,
        )
        self.add(
            f"{name}_evenly", forms.BooleanField, _("Pick each equally often over all the people"), evenly
        )

    def order(self, name: str, keep: list[str], previous: Shuffle | None) -> Row | None:
        if self.cleaned_data[name] != "random":
            return {"flip": True} if self.cleaned_data[name] else None
        pick, evenly = self.cleaned_data[f"{name}_pick"], self.cleaned_data[f"{name}_evenly"]
        return {"keep": keep, "always": previous.always if previous else [], "pick": pick, "evenly": evenly}

    def conditions_in_use(self) -> list[Condition]:
        return []

    def subjects(self) -> list[Row]:
        is_never = getattr(self.part, "show_if", None) == []
        return subjects_of(self.survey, self.conditions_in_use() + [NEVER] * is_never)

    def apply_to(self, survey: Survey) -> Part:
        """Put the part in `survey`, which may have changed since the form was made."""
        current = self.part if self.is_new else find(survey, self.part.id)
        try:
            values = current.model_dump() | self.changes(current)
            if self.is_new:
                values["id"] = fresh_id(survey, current.id.rstrip("0123456789"))
            part = type(current).model_validate(values)
        except ValidationError as error:
            raise Refused(explain(error)) from error
        put(survey, part, self.cleaned_data["where"], self.is_new)
        return part

    def trial(self) -> tuple[Survey, Part]:
        """The survey as it would be, without saving it."""
        survey = Survey.model_validate(self.survey.as_json())
        part = self.apply_to(survey)
        return parse_survey(survey.as_json()), part


class BlockForm(PartForm):
    part: Block

    def build(self) -> None:
        block, repeat = self.part, self.part.repeat
        self.add(
            "title",
            forms.CharField,
            _("Name"),
            block.title,
            _("For staff only."),
            max_length=200,
            required=True,
        )
        for number, page in enumerate(block.pages, 1):
            self.add(
                f"page_{number}",
                forms.CharField,
                _("Heading of page %d") % number,
                page.title,
                max_length=200,
            )
        overs = [
            ("", _("Once")),
            ("papers", _("For each paper of the event")),
            ("list", _("For each line of a list")),
        ]
        self.add("over", forms.ChoiceField, _("Show this block"), repeat and repeat.over, choices=overs)
        help = _(
            "One line for each round. Write {loop.1} in a question for the line, and {loop.2} for what follows a “|”."
        )
        self.add(
            "rounds",
            forms.CharField,
            _("The list"),
            self._lines(block),
            help,
            widget=forms.Textarea({"rows": 4}),
        )
        self.add_order("rounds_order", _("Order of the rounds"), repeat.shuffle if repeat else None)
        self.add_order("order", _("Order of the questions"), block.shuffle)
        choices = [(each.id, f"{each.column}: {question_text(each)[:60]}") for each in block.questions]
        keep = block.shuffle.keep if block.shuffle else []
        widget = forms.CheckboxSelectMultiple
        self.add(
            "order_keep",
            forms.MultipleChoiceField,
            _("Keep these in place"),
            keep,
            choices=choices,
            widget=widget,
        )

    @staticmethod
    def _lines(block: Block) -> str:
        def cells(values: dict[str, str]) -> list[str]:
            last = max((int(key) for key in values if key.isdecimal() and len(key) < 4), default=0)
            return [" ".join(values.get(str(column), "").split()) for column in range(1, last + 1)]

        return "\n".join(
            " | ".join(cells(each.values)) for each in (block.repeat.rounds if block.repeat else ())
        ).strip()

    def _rounds(self, block: Block) -> list[Row]:
        """A line that is as it was keeps its id and its logic."""
        old = [each.model_dump() for each in (block.repeat.rounds if block.repeat else ())]
        written = self.cleaned_data["rounds"].replace("\r\n", "\n")
        if old and written == self._lines(block):
            return old
        if not written:
            raise Refused(_("Write the list that the block repeats for."))
        by_title = {each["values"].get("1"): each for each in old}
        serial = max((int(each["id"]) for each in old if each["id"].isdecimal()), default=0)
        rounds = []
        for number, line in enumerate(filter(str.strip, written.split("\n")), serial + 1):
            values = {str(column): cell.strip() for column, cell in enumerate(line.split("|"), 1)}
            rounds.append(by_title.pop(values["1"], {"id": str(number)}) | {"values": values})
        return rounds

    def changes(self, current: Block) -> Row:
        data, repeat = self.cleaned_data, None
        if data["over"]:
            previous = current.repeat.shuffle if current.repeat else None
            repeat = {
                "over": data["over"],
                "rounds": self._rounds(current) if data["over"] == "list" else [],
                "html": bool(current.repeat and current.repeat.html),
                "shuffle": self.order("rounds_order", previous.keep if previous else [], previous),
            }
        pages = [
            page.model_copy(update={"title": data.get(f"page_{number}", page.title)})
            for number, page in enumerate(current.pages, 1)
        ]
        shuffle = self.order("order", data["order_keep"], current.shuffle)
        return {"title": data["title"], "pages": pages, "repeat": repeat, "shuffle": shuffle}


class GroupForm(PartForm):
    part: Group

    def build(self) -> None:
        self.add("title", forms.CharField, _("Name"), self.part.title, _("For staff only."), max_length=200)
        self.add_order("order", _("Order of the parts inside"), self.part.shuffle)
        self.logic = logic_rows(self.posted, self.part.show_if)

    def conditions_in_use(self) -> list[Condition]:
        return conditions_in(self.part.show_if)

    def changes(self, current: Group) -> Row:
        shuffle = self.order("order", current.shuffle.keep if current.shuffle else [], current.shuffle)
        return {"title": self.cleaned_data["title"], "shuffle": shuffle, "show_if": logic_from(self.logic)}


class FieldForm(PartForm):
    part: SetField

    def build(self) -> None:
        help = _(
            "Logic can test it, {field.NAME} pipes it into a text, and it is a column of the wide table."
        )
        self.add(
            "name",
            forms.RegexField,
            _("Name"),
            self.part.name,
            help,
            regex=r"^[^{}<>%]+$",
            max_length=200,
            required=True,
        )
        help = _("Such as a condition's name. {random.1.100} is a random whole number from 1 to 100.")
        self.add(
            "value", forms.CharField, _("Value"), self.part.value, help, widget=forms.Textarea({"rows": 3})
        )

    def changes(self, current: SetField) -> Row:
        return {"name": self.cleaned_data["name"], "value": self.cleaned_data["value"].replace("\r\n", "\n")}


def page_choices(survey: Survey) -> list[tuple[str, Any]]:
    return [
        (
            key,
            _("%(block)s, page %(number)s")
            % {"block": node_title(block, survey), "number": key.partition(".")[2]},
        )
        for key, (block, _page) in pages_of(survey).items()
    ]
