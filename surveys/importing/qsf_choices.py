"""Qualtrics' two ways to vary a list: at random, and by an earlier answer."""

from surveys.definition import Condition, Op, Option, Question, Shuffle
from surveys.importing.loose import Json, count, identifier, is_set, listed, text, within

_RANDOMISED = "{~Randomized~}"


def shuffled(settings: Json, ids: list[str]) -> tuple[list[str], Shuffle | None, list[str]]:
    """Qualtrics' randomisation of choices or questions, as their order, a shuffle, and those never shown."""
    kind, advanced = text(settings.get("Type")).lower(), within(settings, "Advanced")
    pick = count(advanced.get("TotalRandSubset")) or count(settings.get("TotalRandSubset")) or None
    evenly = is_set(settings.get("EvenPresentation"))
    if kind in ("all", "randomwithxperpage", "true"):
        return ids, Shuffle(), []
    if kind in ("subset", "randomsubset", "randomwithonlyx"):
        return ids, Shuffle(pick=pick, evenly=evenly), []
    if kind == "scalereversal":
        return ids, Shuffle(flip=True), []
    if kind != "advanced":
        return ids, None, []
    always, pool, never = (
        [each for each in map(identifier, listed(advanced.get(name))) if each in ids]
        for name in ("RandomizeAll", "RandomSubSet", "Undisplayed")
    )
    moving = always + pool
    waiting = iter(moving)
    placed = [
        next(waiting, "") if each == _RANDOMISED else identifier(each)
        for each in listed(advanced.get("FixedOrder"))
    ]
    order = [each for each in dict.fromkeys([*placed, *moving, *ids]) if each in ids]
    keep = [each for each in order if each not in moving]
    shuffle = Shuffle(keep=keep, always=always, pick=pick, evenly=evenly) if pool else Shuffle(keep=keep)
    if not moving:
        return order, Shuffle(flip=True) if is_set(advanced.get("ScaleReversal")) else None, never
    return order, shuffle, never


def choice_group(source: Question, locator: str) -> list[Option] | None:
    """The options of `source` that a locator such as q://QID1/ChoiceGroup/SelectedChoices means, with conditions."""
    group, _slash, answer = locator.partition("/ChoiceGroup/")[2].partition("?")[0].partition("/")
    ops = {
        "SelectedChoices": Op.ANSWERED,
        "UnselectedChoices": Op.UNANSWERED,
        "DisplayedChoices": Op.SHOWN,
        "NotDisplayedChoices": Op.NOT_SHOWN,
        "SelectedChoicesForAnswer": Op.SELECTED,
        "UnselectedChoicesForAnswer": Op.NOT_SELECTED,
        "AllChoices": None,
    }
    if group not in ops or not source.listed or (answer and answer not in source.codes()):
        return None
    options = []
    for option in source.listed:
        op, logic = ops[group], None
        if op and source.rows:
            logic = [[Condition(name=source.id, op=op, row=option.id, choice=answer)]]
        elif op:
            op = {Op.ANSWERED: Op.SELECTED, Op.UNANSWERED: Op.NOT_SELECTED}.get(op, op)
            logic = [[Condition(name=source.id, op=op, choice=option.id)]]
        label = (
            f"{option.label} {{answer.{source.id}.{option.id}}}"
            if option.other and not source.rows
            else option.label
        )
        options.append(Option(id=option.id, label=label, show_if=logic))
    return options
