"""A survey's parts and logic in words, for the builder, the codebook and reviewers."""

import re
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from surveys.cells import rounds_of
from surveys.definition import (
    END_OF_BLOCK,
    END_OF_SURVEY,
    NUMERIC,
    WORDS,
    Block,
    Condition,
    Group,
    Kind,
    Logic,
    Node,
    Op,
    Option,
    Question,
    SameBlock,
    SetField,
    Shuffle,
    Survey,
    whole,
)
from surveys.entries import limits_of
from surveys.wording import label_text, plain, question_text

KIND_NAMES = {
    Kind.SINGLE: gettext_lazy("Single choice"),
    Kind.MULTIPLE: gettext_lazy("Multiple choice"),
    Kind.LIKERT: gettext_lazy("Likert scale"),
    Kind.MATRIX: gettext_lazy("Matrix"),
    Kind.PROBABILITY: gettext_lazy("Probability"),
    Kind.NUMBER: gettext_lazy("Number"),
    Kind.SLIDER: gettext_lazy("Slider"),
    Kind.RANKING: gettext_lazy("Ranking"),
    Kind.SHORT_TEXT: gettext_lazy("Short text"),
    Kind.LONG_TEXT: gettext_lazy("Long text"),
    Kind.TEXT: gettext_lazy("Text to read"),
    Kind.TIMER: gettext_lazy("Page timer"),
}
OP_NAMES = {
    Op.SELECTED: gettext_lazy("is"),
    Op.NOT_SELECTED: gettext_lazy("is not"),
    Op.ANSWERED: gettext_lazy("is answered"),
    Op.UNANSWERED: gettext_lazy("is not answered"),
    Op.SHOWN: gettext_lazy("was shown"),
    Op.NOT_SHOWN: gettext_lazy("was not shown"),
    Op.EQ: gettext_lazy("equals"),
    Op.NE: gettext_lazy("does not equal"),
    Op.LT: gettext_lazy("is less than"),
    Op.LE: gettext_lazy("is at most"),
    Op.GT: gettext_lazy("is more than"),
    Op.GE: gettext_lazy("is at least"),
    Op.CONTAINS: gettext_lazy("contains"),
    Op.NOT_CONTAINS: gettext_lazy("does not contain"),
}
JUMP_NAMES = {
    END_OF_BLOCK: gettext_lazy("the end of the block"),
    END_OF_SURVEY: gettext_lazy("the end of the survey"),
}

Questions = Mapping[str, Question]


def questions_by_id(survey: Survey) -> dict[str, Question]:
    return {question.id: question for question in survey.questions}


def _label(question: Question, options: list[Option], option_id: str) -> str:
    return next((label_text(question, each) for each in options if each.id == option_id), option_id)


def subject_in_words(condition: Condition, questions: Questions) -> str:
    if condition.on != "answer":
        return {
            "field": _("the field %s"),
            "loop": _("column %s of the list"),
            "item": _("the paper's %s"),
            "earlier": _("%s, in an earlier survey,"),
        }[condition.on] % condition.name
    question = questions[condition.name]
    subject = question.column + (
        f" [{_label(question, question.rows, condition.row)}]" if condition.row else ""
    )
    if condition.round == "every":
        subject = _("%s, every time,") % subject
    elif condition.round != "any":
        subject = _("%(question)s, in round %(round)s,") % {"question": subject, "round": condition.round}
    if condition.measure == "count":
        return _("the number chosen in %s") % subject
    return _("the other words in %s") % subject if condition.measure == "other_text" else subject


def _condition_in_words(condition: Condition, questions: Questions) -> str:
    subject, value = subject_in_words(condition, questions), condition.value
    if condition.choice and condition.on == "answer":
        label = _label(questions[condition.name], questions[condition.name].choices, condition.choice)
        if condition.op in (Op.SELECTED, Op.NOT_SELECTED):
            value = label
        else:
            subject += f" [{label}]"
    return f"{subject} {OP_NAMES[condition.op]}" + (f" “{value}”" if value else "")


def logic_in_words(logic: Logic, questions: Questions) -> str:
    groups = [_(" and ").join(_condition_in_words(each, questions) for each in group) for group in logic]
    return _(", or ").join(group or _("anything") for group in groups) or _("nothing (so never)")


def _shuffle_in_words(what: str, shuffle: Shuffle) -> str:
    if shuffle.flip:
        return _("%s reversed for half of the people") % what
    if shuffle.pick is None:
        return _("%s in random order") % what
    words = (
        _("%(what)s: %(count)d picked at random, evenly")
        if shuffle.evenly
        else _("%(what)s: %(count)d picked at random")
    )
    return words % {"what": what, "count": shuffle.pick}


def limits_in_words(question: Question) -> str:
    least, most = limits_of(question)
    figures = {"least": least, "most": most}
    if least is None and most is None:
        return ""
    span = (
        _("at most %(most)s")
        if least is None
        else _("at least %(least)s")
        if most is None
        else _("from %(least)s to %(most)s")
    )
    if question.type in WORDS:
        return _("Length: %s characters") % (span % figures)
    if question.type == Kind.TIMER:
        return _("Time on the page: %s seconds") % (span % figures)
    if question.type == Kind.PROBABILITY:
        return _("A percentage, %s") % (span % figures)
    return (_("A number, %s") if question.type in NUMERIC else _("Choose %s")) % (span % figures)


def question_notes(question: Question, questions: Questions) -> list[str]:
    notes = [_("Required")] if question.required else []
    if limits := limits_in_words(question):
        notes.append(limits)
    if question.total is not None:
        notes.append(_("Adds up to %s") % whole(question.total))
    if question.expected:
        right = [_label(question, question.choices, each) for each in question.expected]
        notes.append(_("Attention check: %s") % "; ".join(right))
    for what, shuffle in ((_("Choices"), question.shuffle_choices), (_("Rows"), question.shuffle_rows)):
        if shuffle:
            notes.append(_shuffle_in_words(what, shuffle))
    if question.show_if is not None:
        notes.append(_("Shown if %s") % logic_in_words(question.show_if, questions))
    for skip in question.skips:
        target = JUMP_NAMES.get(skip.to) or questions[skip.to].column
        notes.append(
            _("If %(logic)s, skip to %(to)s") % {"logic": logic_in_words(skip.when, questions), "to": target}
        )
    return notes


def node_title(node: Node, survey: Survey) -> str:
    if isinstance(node, Block):
        return node.title or _("Block")
    if isinstance(node, Group):
        kind = _("Randomiser") if node.shuffle else _("Group") if node.show_if is None else _("Branch")
        return f"{kind}: {node.title}" if node.title else kind
    if isinstance(node, SameBlock):
        return _("The block “%s”") % next(
            each.title or each.id for each in survey.blocks if each.id == node.block
        )
    return _("Set the field %s") % node.name if isinstance(node, SetField) else _("End of the survey")


def node_notes(node: Node, questions: Questions) -> list[str]:
    notes = []
    if isinstance(node, SetField):
        notes.append(plain(node.value) if node.html else node.value)
    if isinstance(node, Group) and node.show_if is not None:
        notes.append(_("Only if %s") % logic_in_words(node.show_if, questions))
    if isinstance(node, Block) and node.repeat:
        over = _("paper") if node.is_per_paper else _("of: %s") % "; ".join(rounds_of(node, ()).values())
        notes.append(_("Repeats for each %s") % over)
        if node.repeat.shuffle:
            notes.append(_shuffle_in_words(_("Rounds"), node.repeat.shuffle))
    if isinstance(node, Block | Group) and node.shuffle:
        notes.append(
            _shuffle_in_words(_("Questions") if isinstance(node, Block) else _("Parts"), node.shuffle)
        )
    return notes


def survey_as_markdown(survey: Survey) -> str:
    return "\n\n".join(_paragraphs(survey.flow, survey, questions_by_id(survey))) + "\n"


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|&])", r"\\\1", " ".join(text.split()))


def _paragraphs(flow: list[Node], survey: Survey, questions: Questions) -> Iterator[str]:
    for node in flow:
        title = _literal(node_title(node, survey))
        yield f"## {title}"
        yield from (f"*{_literal(note)}*" for note in node_notes(node, questions) if note.strip())
        if isinstance(node, Group):
            yield from _paragraphs(node.flow, survey, questions)
            yield "*" + _("(“%s” ends here.)") % title + "*"
        for number, page in enumerate(node.pages if isinstance(node, Block) else (), 1):
            yield "### " + _literal(page.title or _("Page %d") % number)
            for question in page.questions:
                notes = ". ".join([str(KIND_NAMES[question.type]), *question_notes(question, questions)])
                yield f"**{_literal(question.column)}.** {_literal(question_text(question))} *({_literal(notes)})*"
                if question.rows:
                    yield _("For each of: %s") % _literal(
                        "; ".join(label_text(question, each) for each in question.rows)
                    )
                if question.choices:
                    yield "\n".join(
                        f"- {_literal(label_text(question, each))}" + (" …" if each.other else "")
                        for each in question.choices
                    )
