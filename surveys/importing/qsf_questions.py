"""A Qualtrics question's type, choices and rules. Its logic and piped text come later, in qsf_logic."""

from typing import Any

from django.utils.translation import gettext as _

from surveys.checking import question_faults
from surveys.definition import WORDS, Kind, Option, Question, Shuffle
from surveys.importing.loose import (
    Json,
    count,
    identifier,
    is_set,
    line,
    listed,
    mapping,
    number,
    text,
    within,
)
from surveys.importing.qsf_choices import choice_group, shuffled
from surveys.importing.report import Report
from surveys.wording import plain

# Read here or in qsf_logic, or of no effect on what is asked. Any other that is set is reported.
_KNOWN = {
    *("QuestionText", "QuestionText_Unsafe", "QuestionID", "QuestionType", "Selector", "SubSelector"),
    *(
        "QuestionDescription",
        "DataExportTag",
        "Configuration",
        "Validation",
        "DataVisibility",
        "SearchSource",
    ),
    *("Choices", "ChoiceOrder", "Answers", "AnswerOrder", "RecodeValues", "NextChoiceId", "NextAnswerId"),
    *("Randomization", "AnswerRandomization", "DisplayLogic", "InPageDisplayLogic", "SkipLogic", "Labels"),
    *("ColumnLabels", "DynamicChoices", "DynamicChoicesData", "DynamicAnswers", "DynamicAnswersData"),
    *("AdditionalQuestions", "NumberOfQuestions", "AnalyzeChoices", "AnswerColumns", "ClarifyingSymbolType"),
    "GraphicsDescription",
}


def _explained() -> dict[str, str]:
    names = _("Its own names for choices or rows in exports were not carried over; the codebook gives ours.")
    return {
        "QuestionJS": _(
            "Its JavaScript was not carried over: imported code is never run. The question itself was."
        ),
        "DefaultChoices": _(
            "Its pre-filled answer was not carried over: questions start empty, so as not to anchor."
        ),
        "Language": _("Its translations were not carried over, only the survey's main language."),
        "GradingData": _("Its scoring was not carried over."),
        "VariableNaming": names,
        "ChoiceDataExportTags": names,
        "ChoiceGroups": _("Its choices are in one list, without their group headings."),
        "Graphics": _("Its picture is in a Qualtrics library, and not in the file."),
        "Files": _("Its attachment is in a Qualtrics library, and not in the file."),
    }


def _unsupported(kind: str) -> str:
    return {
        "Captcha": _("A captcha is not needed: everyone who answers has signed in."),
        "Meta": _("Details of a person's browser are not collected."),
        "FileUpload": _("Surveys cannot take uploads."),
        "Draw": _("Surveys cannot take a drawn signature; the study's consent form is signed separately."),
    }.get(kind) or _("There is no question here like Qualtrics' type “%s”, so it was left out.") % kind


class QuestionReader:
    def __init__(self, question_id: str, payload: Json, earlier: dict[str, Question], report: Report) -> None:
        self.id, self.payload, self.earlier, self.report = question_id, payload, earlier, report
        self.settings = within(payload, "Configuration")
        self.rules = within(payload, "Validation", "Settings")
        self.selector = text(payload.get("Selector"))

    def note(self, reason: str) -> None:
        self.report.note(self.id, reason)

    def html(self, value: object) -> str:
        return self.report.clean_html(self.id, text(value))

    def read(self) -> list[Question]:
        """One question as a rule; none if it cannot be carried over; several if it is a table of questions."""
        kind = text(self.payload.get("QuestionType"))
        readers = {
            "DB": lambda: [self._question(Kind.TEXT)],
            "MC": self._choice,
            "TE": self._entry,
            "Matrix": self._matrix,
            "Slider": self._slider,
            "CS": self._constant_sum,
            "RO": lambda: [self._question(Kind.RANKING, **self._choices())],
            "SBS": self._side_by_side,
            "Timing": self._timer,
        }
        if kind not in readers:
            self.note(_unsupported(kind))
            return []
        questions = readers[kind]()
        if fault := next((fault for each in questions for fault in question_faults(each)), None):
            self.note(_("It was left out: %s") % fault)
            return []
        explained = _explained()
        for key, value in self.payload.items():
            if key not in _KNOWN and is_set(value):
                self.note(explained.get(key) or _("Its setting “%s” was not carried over.") % line(key))
        return questions

    def _question(self, kind: Kind, **fields: Any) -> Question:
        force = text(self.rules.get("ForceResponse"))
        asks = kind not in (Kind.TEXT, Kind.TIMER)
        if asks and force == "RequestResponse":
            self.note(_("It is optional, without Qualtrics' request to answer it after all."))
        defaults = {
            "id": self.id,
            "text": self.html(self.payload.get("QuestionText")),
            "required": asks and force == "ON",
        }
        question = Question.model_validate({"type": kind, "html": True, **defaults, **fields})
        if asks:
            self._apply_rules(question)
        return question

    def _apply_rules(self, question: Question) -> None:
        rule, content = text(self.rules.get("Type")), text(self.rules.get("ContentType"))

        def limit(name: str, *applies_to: str) -> int | None:
            return (count(self.rules.get(name)) or None) if rule in applies_to else None

        if rule in ("MinChar", "TotalChar", "CharRange") and question.type in WORDS:
            question.min = limit("MinChars", "MinChar", "CharRange")
            question.max = limit("TotalChars", "TotalChar", "CharRange")
        elif (
            rule in ("MinChoices", "MaxChoices", "ChoiceRange")
            and question.takes_several
            and not question.rows
        ):
            question.min = limit("MinChoices", "MinChoices", "ChoiceRange")
            question.max = limit("MaxChoices", "MaxChoices", "ChoiceRange")
            question.required |= question.min is not None
        elif rule == "ContentType" and content == "ValidNumber" and question.type in WORDS:
            limits = within(self.rules, "ValidNumber")
            question.type, question.min, question.max = (
                Kind.NUMBER,
                number(limits.get("Min")),
                number(limits.get("Max")),
            )
            if number(limits.get("NumDecimals")) is not None:
                question.decimals = min(count(limits["NumDecimals"]), 10)
        elif rule == "ContentType" and content == "ValidEmail" and question.type in WORDS:
            question.type, question.is_email = Kind.SHORT_TEXT, True
        elif is_set(rule) and not (rule == "ChoicesTotal" and question.total is not None):
            self.note(
                _("Its validation (%s) was not carried over.")
                % line(content if rule == "ContentType" else rule)
            )
        if question.min is not None and question.max is not None and question.min > question.max:
            question.min = question.max = None
            self.note(_("Its least is above its most, so these limits were left out."))

    def _options(self, name: str, coded: bool) -> tuple[list[Option], Shuffle | None]:
        """`name` is Choice or Answer: a matrix's rows are its Choices, and its columns its Answers."""
        defined = {
            identifier(key): mapping(value) for key, value in within(self.payload, f"{name}s").items() if key
        }
        order = [identifier(each) for each in listed(self.payload.get(f"{name}Order"))]
        if (unlisted := set(defined) - set(order)) and order:
            self.note(
                _("Choices that are not in its list of choices were left out: %s.")
                % ", ".join(sorted(unlisted))
            )
        options = {each.id: each for each in self._carried_forward(name)}
        options |= {key: self._option(key, defined[key]) for key in order or defined if key in defined}
        for key, option in options.items() if coded else ():
            recode = within(self.payload, "RecodeValues").get(key)
            if recode not in (None, "") and number(recode) is None:
                self.note(_("A recode that is not a number was replaced by the choice's own number."))
            option.code = next(
                (code for code in (number(recode), number(key.lstrip("x"))) if code is not None), None
            )
        settings = within(self.payload, "Randomization" if name == "Choice" else "AnswerRandomization")
        ids, shuffle, never = shuffled(settings, list(options))
        if shuffle is None and is_set(settings.get("Type")) and settings["Type"] != "Advanced":
            self.note(_("Its randomisation (%s) was not carried over.") % line(settings["Type"]))
        if shuffle and is_set(settings.get("ConsistentScaleReversal")):
            self.note(_("Its scale is reversed by a draw of its own, not together with other questions."))
        for key in never:
            options[key].show_if = []
        return [options[key] for key in ids], shuffle

    def _option(self, key: str, choice: Json) -> Option:
        if choice.get("Image"):
            self.note(_("A choice's picture is in a Qualtrics library, and not in the file."))
        if any(is_set(choice.get(name)) for name in ("TextEntryValidation", "TextEntryForceResponse")):
            self.note(_("The rules for a single text box within it were not carried over."))
        return Option(
            id=key,
            label=self.html(choice.get("Display")),
            other=is_set(choice.get("TextEntry")),
            exclusive=is_set(choice.get("ExclusiveAnswer")),
        )

    def _carried_forward(self, name: str) -> list[Option]:
        """The source's choices, each shown on a condition."""
        locator = text(within(self.payload, f"Dynamic{name}s").get("Locator"))
        if not locator:
            return []
        source = self.earlier.get(identifier(locator.removeprefix("q://").partition("/")[0]))
        options = choice_group(source, locator) if source else None
        if options is None:
            self.note(_("Its choices come from a source that could not be followed (%s).") % line(locator))
        return [option.model_copy(update={"id": f"x{option.id}"[:60]}) for option in options or ()]

    def _choices(self, name: str = "Choice") -> Json:
        choices, shuffle = self._options(name, coded=True)
        if name == "Answer" and any(choice.other for choice in choices):
            self.note(_("A text box in one of its columns was not carried over."))
            choices = [choice.model_copy(update={"other": False}) for choice in choices]
        return {"choices": choices, "shuffle_choices": shuffle}

    def _rows(self, boxes: bool = True) -> Json:
        rows, shuffle = self._options("Choice", coded=False)
        for row in rows:
            row.other &= boxes
            if self.selector == "Bipolar":
                row.label = row.label.replace(":", " ⟷ ", 1)
        return {"rows": rows, "shuffle_rows": shuffle}

    def _labels(self, name: str) -> list[str]:
        labels = [self.html(mapping(each).get("Display")) for each in listed(self.payload.get(name))]
        return labels if any(map(plain, labels)) else []

    def _choice(self) -> list[Question]:
        fields = self._choices()
        if self.selector.startswith("M"):
            return [self._question(Kind.MULTIPLE, **fields)]
        is_scale = self.selector in ("NPS", "SAHR") and not any(choice.other for choice in fields["choices"])
        kind = Kind.LIKERT if is_scale and len(fields["choices"]) <= 11 else Kind.SINGLE
        return [
            self._question(
                kind, dropdown=self.selector == "DL", labels=self._labels("ColumnLabels"), **fields
            )
        ]

    def _entry(self) -> list[Question]:
        if self.selector == "FORM":
            return [self._question(Kind.SHORT_TEXT, **self._rows(boxes=False))]
        if self.selector == "PW":
            self.note(_("What is typed in it is shown, not masked as a password."))
        return [self._question(Kind.LONG_TEXT if self.selector in ("ML", "ESTB") else Kind.SHORT_TEXT)]

    def _matrix(self) -> list[Question]:
        if self.selector == "TE":
            self.note(_("Its table of text boxes became one question for each column."))
            return [self._question(Kind.TEXT)] + [
                self._question(
                    Kind.SHORT_TEXT, id=f"{self.id}_{each.id}"[:60], text=each.label, **self._rows()
                )
                for each in self._choices("Answer")["choices"]
            ]
        if self.selector not in ("Likert", "Bipolar"):
            self.note(_unsupported(f"Matrix, {line(self.selector)}"))
            return []
        if self.selector == "Bipolar":
            self.note(_("The two ends of each row are written together, to the left of its scale."))
        if self.payload.get("SubSelector") in ("DL", "DND"):
            self.note(_("It is answered with radio buttons, not by menus or dragging."))
        several = self.payload.get("SubSelector") == "MultipleAnswer"
        fields = self._rows() | self._choices("Answer")
        return [self._question(Kind.MATRIX, several=several, labels=self._labels("ColumnLabels"), **fields)]

    def _slider(self, **fields: Any) -> list[Question]:
        least, most = number(self.settings.get("CSSliderMin")), number(self.settings.get("CSSliderMax"))
        if self.selector == "STAR":
            least, most = 0, count(self.settings.get("StarCount")) or 5
            self.note(_("Its stars became a slider."))
        for setting, reason in (
            ("CustomStart", _("Its slider has no starting position, so as not to anchor.")),
            ("NotApplicable", _("Its “not applicable” box was not carried over.")),
            ("SnapToGrid", _("Its slider moves in its smallest steps, and does not snap to grid lines.")),
        ):
            if is_set(self.settings.get(setting)):
                self.note(reason)
        least = least or 0
        fields |= self._rows() | {"min": least, "max": least + 100 if most is None or most <= least else most}
        decimals = min(count(self.settings.get("NumDecimals")), 10)
        return [self._question(Kind.SLIDER, decimals=decimals, labels=self._labels("Labels"), **fields)]

    def _constant_sum(self) -> list[Question]:
        total = number(self.rules.get("ChoiceTotal")) if self.rules.get("Type") == "ChoicesTotal" else None
        if self.selector in ("HBAR", "HSLIDER"):
            questions = self._slider(
                total=total, required=total is not None or self.rules.get("ForceResponse") == "ON"
            )
        else:
            fields = self._rows()
            if is_set(self.rules.get("EnforceRange")):
                least, most = (number(self.settings.get(name)) for name in ("CSSliderMin", "CSSliderMax"))
                fields |= {"min": least or 0, "max": most}
            questions = [self._question(Kind.NUMBER, total=total, **fields)]
        questions[0].required |= total is not None
        return questions

    def _side_by_side(self) -> list[Question]:
        self.note(_("Its side-by-side columns became one question each, one below the other."))
        questions = [self._question(Kind.TEXT)]
        for key, column in within(self.payload, "AdditionalQuestions").items():
            shared = {
                name: self.payload.get(name)
                for name in ("Choices", "ChoiceOrder", "DynamicChoices", "Validation")
            }
            reader = QuestionReader(
                self.id, mapping(column) | shared | {"QuestionType": "Matrix"}, self.earlier, self.report
            )
            for piece in reader.read():
                piece.id = f"{self.id}_{identifier(key)}{piece.id.removeprefix(self.id)}"[:60]
                questions.append(piece)
        if is_set(within(self.payload, "Randomization").get("Type")):
            self.note(_("Its randomisation (%s) was not carried over.") % "SBS")
        return questions

    def _timer(self) -> list[Question]:
        self.note(
            _("The timer records the seconds until the page is sent, but not clicks, and shows no clock.")
        )
        if count(self.settings.get("MaxSeconds")):
            self.note(
                _("The page does not move on by itself when time is up; the least time is still enforced.")
            )
        return [self._question(Kind.TIMER, min=count(self.settings.get("MinSeconds")) or None)]
