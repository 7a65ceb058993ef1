"""The pilot study's two surveys, which each study gets its own copies of."""

from typing import Any

from django.utils.translation import gettext as _

from studies.models import Study
from surveys.models import Instrument

Json = dict[str, Any]


def _ask(key: str, kind: str, text: str, *labels: str, **more: Any) -> Json:
    choices = [{"id": str(number), "label": label} for number, label in enumerate(labels, 1)]
    return {"id": key, "type": kind, "text": text, "choices": choices + more.pop("then", []), **more}


def _block(key: str, title: str, questions: list[Json], per_paper: bool = False) -> Json:
    page = {"title": "" if per_paper else title, "questions": questions}
    repeat = {"over": "papers"} if per_paper else None
    return {"type": "block", "id": key, "title": title, "pages": [page], "repeat": repeat}


def _degrees() -> list[str]:
    return [_("Not at all"), _("Slightly"), _("Moderately"), _("Very"), _("Extremely")]


def _other() -> list[Json]:
    return [{"id": "other", "label": _("Something else"), "other": True}]


def before() -> Json:
    about = [
        _ask(
            "position",
            "single",
            _("Which best describes your research experience?"),
            *(
                _("None"),
                _("Undergraduate"),
                _("Graduate student"),
                _("Postdoc"),
                _("Faculty or senior researcher"),
            ),
            then=_other(),
        ),
        _ask("discipline", "short_text", _("What is your main field, if you have one?")),
        _ask("familiarity", "likert", _("How familiar are you with research on replication?"), *_degrees()),
        _ask(
            "experience",
            "multiple",
            _("Which of these have you done?"),
            *(
                _("Read a replication study"),
                _("Helped to run a replication"),
                _("Reviewed papers for a journal"),
            ),
            _("Traded in a prediction market"),
            then=[{"id": "none", "label": _("None of these"), "exclusive": True}],
        ),
    ]
    paper = [
        _ask("probability", "probability", _("How likely is it that {proposition}?"), required=True),
        _ask("confidence", "likert", _("How sure are you of your answer?"), *_degrees()),
        _ask("expertise", "likert", _("How familiar are you with this topic?"), *_degrees()),
    ]
    return {"flow": [_block("about", _("About you"), about), _block("papers", _("Each paper"), paper, True)]}


def after() -> Json:
    features = [
        *(
            _("Sample size"),
            _("p-value"),
            _("Effect size"),
            _("Design and methods"),
            _("Authors' reputation"),
        ),
        *(_("Journal"), _("How plausible the finding is")),
    ]
    trading = [
        _ask("strategy", "long_text", _("How did you decide when to buy and sell?")),
        _ask(
            "features",
            "multiple",
            _("Which features of the papers guided you?"),
            *features,
            then=_other(),
            shuffle_choices={"keep": ["other"]},
        ),
        _ask("prices_mattered", "likert", _("How much did the prices sway your own view?"), *_degrees()),
    ]
    yes, no = {"id": "yes", "label": _("Yes"), "code": 1}, {"id": "no", "label": _("No"), "code": 0}
    paper = [
        _ask(
            "surprise",
            "likert",
            _("This market closed at {closing_price}. How surprising is that?"),
            *_degrees(),
        ),
        _ask(
            "said_before",
            "text",
            _("Before trading, you put the chance that {proposition} at **{earlier.probability}**."),
            show_if=[[{"on": "earlier", "name": "probability", "op": "answered"}]],
        ),
        _ask("changed_mind", "single", _("Did trading change your mind?"), then=[yes, no]),
        _ask("probability", "probability", _("How likely do you now think it is that {proposition}?")),
        _ask(
            "knew_result",
            "single",
            _(
                "Before trading closed, did you already know the result (for a paper, the result of its "
                "replication), or look it up? Your answer does not affect your pay."
            ),
            then=[yes, no, {"id": "unsure", "label": _("I am not sure"), "code": 2}],
            knew_result=["yes"],
        ),
    ]
    return {
        "flow": [
            _block("trading", _("How you traded"), trading),
            _block("papers", _("Each paper"), paper, True),
        ]
    }


def pilot_surveys(study: Study) -> tuple[Instrument, Instrument]:
    """The study's own copies of the surveys for before and after trading."""
    first, last = (
        study.instruments.filter(ready_made=build.__name__).first()
        or study.instruments.create(name=name, definition=build(), ready_made=build.__name__)
        for name, build in ((_("Before trading"), before), (_("After trading"), after))
    )
    return first, last
