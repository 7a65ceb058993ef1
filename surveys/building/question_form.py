"""The form for a question of any kind."""

from html import escape

from django import forms
from django.utils.translation import gettext_lazy as _

from studies.errors import Refused
from surveys.building.arranging import pages_of, scales
from surveys.building.forms import PartForm, page_choices
from surveys.building.lists import (
    Row,
    condition_rows,
    flagged,
    logic_from,
    logic_rows,
    option_rows,
    options_from,
    skips_from,
)
from surveys.checking import conditions_in
from surveys.definition import WITH_CHOICES, WITH_ROWS, WORDS, Condition, Kind, Question, SetField, whole
from surveys.describing import JUMP_NAMES, KIND_NAMES
from surveys.wording import question_text

_LIMITS = {
    Kind.MULTIPLE: (_("Fewest choices"), _("Most choices")),
    Kind.NUMBER: (_("Least"), _("Most")),
    Kind.SLIDER: (_("Left end (0 if empty)"), _("Right end (100 if empty)")),
    Kind.PROBABILITY: (_("Least percentage"), _("Most percentage")),
    Kind.SHORT_TEXT: (_("Fewest characters"), _("Most characters")),
    Kind.LONG_TEXT: (_("Fewest characters"), _("Most characters")),
    Kind.TIMER: (_("Least seconds on the page"), None),
}
_ALIKE = [
    (Kind.SINGLE, Kind.LIKERT, Kind.MULTIPLE, Kind.RANKING),
    WORDS,
    (Kind.NUMBER, Kind.SLIDER, Kind.PROBABILITY),
]
_COPIED = (
    "name",
    "required",
    "min",
    "max",
    "decimals",
    "total",
    "several",
    "dropdown",
    "is_email",
    "is_forecast",
)


class QuestionForm(PartForm):
    part: Question

    def build(self) -> None:
        question, kind = self.part, self.part.type
        home = pages_of(self.survey).get(self.initial["where"])
        self.block = home[0] if home else None
        self.fields["where"] = forms.ChoiceField(label=_("Page"), choices=page_choices(self.survey))
        self._add_wording()
        self._add_rules()
        self.choices = option_rows(self.posted, "choices", question) if kind in WITH_CHOICES else None
        self.rows = option_rows(self.posted, "rows", question) if kind in WITH_ROWS else None
        if self.choices is not None:
            self.add_order(
                "choices_order", _("Order of the choices"), question.shuffle_choices, may_flip=True
            )
        if self.rows is not None:
            self.add_order("rows_order", _("Order of the rows"), question.shuffle_rows, may_flip=True)
        if kind not in (Kind.TEXT, Kind.TIMER, Kind.RANKING):
            help = _("Results count who fails, and can leave them out. Nobody is told.")
            self.add(
                "is_check", forms.BooleanField, _("This is an attention check"), bool(question.expected), help
            )
        if "is_check" in self.fields and self.choices is None:
            self.add(
                "expected",
                forms.CharField,
                _("Right answers, with “;” between them"),
                "; ".join(question.expected),
            )
        if self.block and self.block.is_per_paper and kind == Kind.SINGLE:
            label = _("It asks whether the person already knew the result")
            self.add(
                "asks_knew",
                forms.BooleanField,
                label,
                bool(question.knew_result),
                _("Results flag those who did."),
            )
        self.logic = logic_rows(self.posted, question.show_if)
        self.skips = condition_rows(
            self.posted, "skips", [(group, skip.to) for skip in question.skips for group in skip.when]
        )

    def _add_wording(self) -> None:
        question = self.part
        help = (
            _("This text was imported, so it is HTML.")
            if question.html
            else _("**Bold**, *italic*, [a link](https://…).")
        )
        widget, required = forms.Textarea({"rows": 3}), question.type != Kind.TIMER and not question.html
        self.add("text", forms.CharField, _("Text"), question.text, help, widget=widget, required=required)
        help = _("Its column in exports. Give it the same name before and after trading to compare the two.")
        self.add(
            "name", forms.RegexField, _("Name"), question.name, help, regex=r"^[^{}<>%@]+$", max_length=100
        )
        self.fields["name"].widget.attrs["placeholder"] = question.id
        if kinds := next(
            (kinds for kinds in _ALIKE if question.type in kinds and len(question.rows) < 2), None
        ):
            self.add(
                "type",
                forms.ChoiceField,
                _("Kind"),
                question.type,
                choices=[(each, KIND_NAMES[each]) for each in kinds],
            )
        if question.type in (Kind.LIKERT, Kind.MATRIX, Kind.SLIDER, Kind.PROBABILITY):
            label = _("Labels along the scale, with “|” between them")
            self.add("labels", forms.CharField, label, " | ".join(question.labels))

    def _add_rules(self) -> None:
        question, kind = self.part, self.part.type
        switches = {
            "required": (kind not in (Kind.TEXT, Kind.TIMER), _("An answer is required")),
            "several": (kind == Kind.MATRIX, _("Allow several answers in a row")),
            "dropdown": (kind == Kind.SINGLE, _("Show the choices as a menu")),
            "is_email": (kind == Kind.SHORT_TEXT, _("It must be an e-mail address")),
            "is_forecast": (
                kind == Kind.PROBABILITY and self.block and self.block.is_per_paper,
                _("This is the person's forecast for the paper: score it beside the market"),
            ),
        }
        for name, (applies, label) in switches.items():
            if applies:
                self.add(name, forms.BooleanField, label, getattr(question, name))
        amounts = dict(zip(("min", "max"), _LIMITS.get(kind, ()), strict=False))
        if kind in (Kind.NUMBER, Kind.SLIDER):
            amounts["total"] = _("The rows must add up to")
            label = _("Digits after the point")
            self.add(
                "decimals",
                forms.IntegerField,
                label,
                question.decimals,
                _("0 for whole numbers."),
                min_value=0,
                max_value=10,
            )
        for name, title in amounts.items():
            if title:
                value = getattr(question, name)
                self.add(name, forms.FloatField, title, value and whole(value))

    def rules(self) -> list[forms.BoundField]:
        return [self[name] for name in ("type", *_COPIED[1:], "labels") if name in self.fields]

    def conditions_in_use(self) -> list[Condition]:
        return conditions_in(self.part.show_if, *(skip.when for skip in self.part.skips))

    def targets(self) -> list[tuple[str, str]]:
        """Where it can skip to."""
        pages = [page for block, page in pages_of(self.survey).values() if block is self.block]
        number = int(self.initial["where"].partition(".")[2]) if pages else 0
        later = [each for page in pages[number:] for each in page.questions]
        if not self.is_new and self.block:
            later = self.block.questions[self.block.questions.index(self.part) + 1 :]
        named = [(each.id, f"{each.column}: {question_text(each)[:60]}") for each in later]
        return named + [(key, str(name)) for key, name in JUMP_NAMES.items()]

    def scales(self) -> list[tuple[str, str]]:
        return [(name, "\n".join(labels)) for name, labels in scales().items()]

    def pipes(self) -> list[tuple[str, str]]:
        """What can be piped into the text."""
        pipes: list[tuple[str, object]] = []
        if self.block and self.block.is_per_paper:
            pipes += [
                ("{title}", _("The paper's title")),
                (
                    '<a href="{link}">{title}</a>' if self.part.html else "[{title}]({link})",
                    _("A link to the paper"),
                ),
                ("{text}", _("The claim")),
                ("{proposition}", _("What is forecast, such as “this finding will replicate”")),
                ("{closing_price}", _("The closing price (after trading)")),
                ("{earlier.probability}", _("Their answer to “probability” in an earlier survey")),
            ]
        elif self.block and self.block.repeat:
            pipes.append(("{loop.1}", _("This round's line of the list")))
        for each in self.survey.questions:
            if each.id == self.part.id:
                break
            if each.type not in (Kind.TEXT, Kind.TIMER) and not each.rows:
                pipes.append(
                    (
                        f"{{answer.{each.id}}}",
                        _("Their answer to %s") % f"{each.column}: {question_text(each)[:40]}",
                    )
                )
        fields = dict.fromkeys(node.name for node in self.survey.nodes if isinstance(node, SetField))
        pipes += [
            (f"{{field.{escape(name) if self.part.html else name}}}", _("The field %s") % name)
            for name in fields
        ]
        return [(pipe, str(label)) for pipe, label in pipes]

    def changes(self, current: Question) -> Row:
        data = self.cleaned_data
        changes = {name: data[name] for name in _COPIED if name in data} | {
            "text": data["text"].replace("\r\n", "\n"),
            "show_if": logic_from(self.logic),
            "skips": skips_from(self.skips),
            **self._attention_check(),
        }
        if "labels" in data:
            changes["labels"] = (
                [label.strip() for label in data["labels"].split("|")] if data["labels"] else []
            )
        if "asks_knew" in data:
            changes["knew_result"] = flagged(self.choices or [], "knew") if data["asks_knew"] else []
            if data["asks_knew"] and not changes["knew_result"]:
                raise Refused(_("Tick the choices which mean that the person knew the result."))
        for name, rows in (("choices", self.choices), ("rows", self.rows)):
            if rows is not None:
                changes[name] = options_from(rows)
                previous = getattr(current, f"shuffle_{name}")
                changes[f"shuffle_{name}"] = (
                    self.order(f"{name}_order", flagged(rows, "keep"), previous) if changes[name] else None
                )
        if data.get("type", "") not in ("", current.type):
            changes["type"] = data["type"]
            if data["type"] not in WITH_ROWS:
                changes |= {
                    "rows": [],
                    "shuffle_rows": None,
                    "total": None,
                    "expected_row": "",
                    "is_email": False,
                }
            if current.type in WITH_CHOICES:
                changes |= {"min": None, "max": None, "knew_result": [], "dropdown": False}
        return changes

    def _attention_check(self) -> Row:
        if not self.cleaned_data.get("is_check"):
            return {"expected": [], "expected_row": ""}
        written = [each.strip() for each in self.cleaned_data.get("expected", "").split(";") if each.strip()]
        expected = written if self.choices is None else flagged(self.choices, "expected")
        if not expected:
            raise Refused(_("Say which answer to the attention check is right."))
        return {"expected": expected, "expected_row": next(iter(flagged(self.rows or [], "expected")), "")}
