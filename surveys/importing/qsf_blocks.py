"""A Qualtrics block: its pages, its loop, its random order, and its questions' logic."""

import re

from django.utils.translation import gettext as _

from surveys.checking import conditions_in, options_depend_on, pipes_in
from surveys.definition import (
    END_OF_BLOCK,
    END_OF_SURVEY,
    MAX_OPTIONS,
    Block,
    Condition,
    Kind,
    Logic,
    Op,
    Page,
    Question,
    Repeat,
    Round,
    Skip,
)
from surveys.importing.loose import Json, count, identifier, is_set, line, mapping, objects, text, within
from surveys.importing.qsf_choices import choice_group, shuffled
from surveys.importing.qsf_logic import Translator


def question_ids(block: Json) -> list[str]:
    return [
        key for each in objects(block.get("BlockElements")) if (key := identifier(each.get("QuestionID")))
    ]


def _both(first: Logic | None, second: Logic | None) -> Logic | None:
    if first is None or second is None:
        return second if first is None else first
    return [one + other for one in first for other in second]


class BlockReader:
    def __init__(
        self, payloads: dict[str, Json], pieces: dict[str, list[Question]], translator: Translator
    ) -> None:
        self.payloads, self.pieces, self.translator, self.report = (
            payloads,
            pieces,
            translator,
            translator.report,
        )
        self._placed: set[str] = set()

    def read(self, key: str, source: Json) -> Block:
        options = within(source, "Options")
        block = Block(
            type="block", id=key, title=line(source.get("Description")), repeat=self._repeat(key, options)
        )
        pages, ids = [Page()], question_ids(source)
        for element in objects(source.get("BlockElements")):
            question_id = identifier(element.get("QuestionID"))
            if element.get("Type") == "Page Break":
                pages.append(Page())
            elif question_id in self._placed:
                self.report.note(question_id, _("It is in the flow's blocks twice; only the first was kept."))
            elif pieces := self.pieces.get(question_id):
                self._placed.add(question_id)
                payload = self.payloads[question_id]
                for piece in pieces:
                    self._finish(piece, question_id, payload)
                later = ids[ids.index(question_id) + 1 :]
                rules = objects(element.get("SkipLogic") or payload.get("SkipLogic"))
                pieces[-1].skips = [skip for rule in rules if (skip := self._skip(question_id, rule, later))]
                if any(self._needs_new_page(piece, payload, pages[-1]) for piece in pieces):
                    pages.append(Page())
                pages[-1].questions += pieces
                if pieces[-1].skips:
                    pages.append(Page())
            elif element.get("SkipLogic"):
                self.report.note(question_id, _("Its skip logic was left out with it."))
        block.pages = [page for page in pages if page.questions]
        if is_set(options.get("RandomizeQuestions")):
            self._shuffle(block, options)
        if any(is_set(options.get(name)) for name in ("NextButton", "PreviousButton")):
            self.report.note(key, _("The block's own labels for its buttons were not carried over."))
        return block

    def _finish(self, question: Question, owner: str, payload: Json) -> None:
        """Add its display logic, and turn its piped text into ours."""
        translator = self.translator
        question.show_if = _both(
            *(translator.logic(owner, payload.get(name)) for name in ("DisplayLogic", "InPageDisplayLogic"))
        )
        question.text = translator.pipes(owner, question.text)
        question.labels = [translator.pipes(owner, label) for label in question.labels]
        for name, options in (
            ("Choices", question.listed),
            ("Answers", question.choices if question.rows else []),
        ):
            for option in options:
                option.label = translator.pipes(owner, option.label)
                own = within(payload, name, option.id)
                logic = translator.logic(owner, own.get("DisplayLogic") or own.get("InPageDisplayLogic"))
                option.show_if = _both(option.show_if, logic)

    def _needs_new_page(self, question: Question, payload: Json, page: Page) -> bool:
        """Qualtrics starts a page where a question depends on an answer above it, unless its logic is "in page"."""
        logics = [option.show_if for option in (*question.choices, *question.rows)]
        if not (payload.get("InPageDisplayLogic") or is_set(within(payload, "DisplayLogic").get("inPage"))):
            logics.append(question.show_if)
        needed = {each.name for each in conditions_in(*logics) if each.on == "answer"}
        above = {each.id for each in page.questions}
        if not needed & above and above & {
            re.split("[.@]", name)[0] for source, name in pipes_in(question) if source == "answer"
        }:
            self.report.note(
                question.id, _("It starts a new page, because it pipes in an answer from above it.")
            )
            return True
        return bool(needed & above)

    def _skip(self, owner: str, rule: Json, later: list[str]) -> Skip | None:
        test = {
            "LeftOperand": rule.get("Locator") or rule.get("ChoiceLocator"),
            "Operator": rule.get("Condition"),
        }
        when = self.translator.condition(owner, test | {"RightOperand": rule.get("Value")})
        target = identifier(rule.get("SkipToDestination"))
        if end := {"ENDOFBLOCK": END_OF_BLOCK, "ENDOFSURVEY": END_OF_SURVEY}.get(target.upper()):
            return Skip(when=[[when]], to=end)
        if target not in later:
            self.report.note(
                owner, _("Its skip to %s was left out: that is not later in the same block.") % target
            )
            return None
        kept = (
            key for key in later[later.index(target) :] if self.pieces.get(key) and key not in self._placed
        )
        return Skip(when=[[when]], to=next(kept, END_OF_BLOCK))

    def _shuffle(self, block: Block, options: Json) -> None:
        settings = within(options, "Randomization") | {"Type": text(options["RandomizeQuestions"]) or "true"}
        by_id = {question.id: question for question in block.questions}
        questions = block.questions
        if any(
            len(self.pieces.get(each.id, ())) > 1 or each.skips or options_depend_on(each, questions)
            for each in questions
        ):
            self.report.note(
                block.id,
                _("Its questions keep their order: one skips, was split, or takes another's choices."),
            )
            return
        order, block.shuffle, never = shuffled(settings, list(by_id))
        if block.shuffle is None and settings["Type"] != "Advanced":
            self.report.note(
                block.id, _("Its randomisation (%s) was not carried over.") % line(settings["Type"])
            )
            return
        for key in never:
            by_id[key].show_if = []
        questions = [by_id[key] for key in sorted(order, key=never.__contains__)]
        size = count(within(settings, "Advanced").get("QuestionsPerPage") or settings.get("QuestionsPerPage"))
        if not size and len(block.pages) > 1:
            self.report.note(
                block.id,
                _("Its questions are in random order on one page: Qualtrics too ignores page breaks then."),
            )
        size = size or len(questions) or 1
        block.pages = [
            Page(questions=questions[start : start + size]) for start in range(0, len(questions), size)
        ]

    def _repeat(self, key: str, options: Json) -> Repeat | None:
        if not is_set(options.get("Looping")):
            return None
        settings = within(options, "LoopingOptions")
        table = {
            identifier(row): {
                identifier(column): self.translator.pipes(key, self.report.clean_html(key, text(value)))
                for column, value in mapping(values).items()
                if column
            }
            for row, values in within(settings, "Static").items()
            if row
        }
        if options["Looping"] == "Static":
            rounds: list[Round] | None = [Round(id=row, values=values) for row, values in table.items()]
        else:
            rounds = self._rounds_from_question(
                text(settings.get("Locator") or settings.get("ChoiceGroupLocator")), table
            )
        if not rounds:
            self.report.note(
                key, _("What its loop runs over could not be followed, so the block is shown once.")
            )
            return None
        shuffle = shuffled(settings | {"Type": settings.get("Randomization")}, [each.id for each in rounds])[
            1
        ]
        return Repeat(over="list", rounds=rounds, html=True, shuffle=shuffle)

    def _rounds_from_question(self, locator: str, table: dict[str, dict[str, str]]) -> list[Round] | None:
        source = self.translator.questions.get(identifier(locator.removeprefix("q://").partition("/")[0]))
        if source is None or source.type == Kind.TEXT:
            return None
        if "MergeOnNumericResponse" in locator:
            most = min(count(locator.partition("?v=")[2]) or len(table), MAX_OPTIONS)
            return [
                Round(
                    id=turn,
                    values=table.get(turn, {}) | {"1": turn},
                    show_if=[[Condition(name=source.id, op=Op.GE, value=turn)]],
                )
                for turn in map(str, range(1, most + 1))
            ]
        return [
            Round(
                id=each.id,
                values=table.get(each.id, {}) | {"1": self.translator.pipes(source.id, each.label)},
                show_if=each.show_if,
            )
            for each in choice_group(source, locator) or ()
        ]
