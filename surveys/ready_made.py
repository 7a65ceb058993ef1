"""The pilot study's two surveys. `{name}` in a text is filled from the item that the page is about."""

from typing import Any

from studies.models import Study
from surveys.models import Instrument


def _choice(key: str, text: str, choices: list[str], kind: str = "single") -> dict[str, Any]:
    return {"id": key, "type": kind, "text": text, "choices": choices}


def _words(key: str, text: str) -> dict[str, Any]:
    return {"id": key, "type": "long_text", "text": text}


BEFORE = {
    "pages": [
        {
            "title": "About you",
            "questions": [
                _choice(
                    "position",
                    "Which best describes your research experience?",
                    ["None", "Undergraduate", "Graduate student", "Postdoc", "Faculty or senior researcher"],
                ),
                _choice(
                    "familiarity",
                    "How familiar are you with replication research?",
                    ["Not at all", "Slightly", "Moderately", "Very", "I have run a replication"],
                ),
            ],
        },
        {
            "repeats": True,
            "questions": [
                {
                    "id": "probability",
                    "type": "probability",
                    "text": "How likely is it that this finding will replicate?",
                    "required": True,
                }
            ],
        },
    ]
}

AFTER = {
    "pages": [
        {
            "title": "How you traded",
            "questions": [
                _words("strategy", "How did you decide when to buy and sell?"),
                _choice(
                    "features",
                    "Which features of the papers guided you?",
                    [
                        "Sample size",
                        "p-value",
                        "Effect size",
                        "Authors' reputation",
                        "Journal",
                        "Plausibility",
                    ],
                    "multiple",
                ),
            ],
        },
        {
            "repeats": True,
            "questions": [
                _choice(
                    "surprise",
                    "This market closed at {closing_price}. How surprising is that?",
                    ["Not at all", "Slightly", "Moderately", "Very", "Extremely"],
                ),
                _choice("changed_mind", "Did trading change your mind about this finding?", ["Yes", "No"]),
            ],
        },
    ]
}


def pilot_surveys(study: Study) -> tuple[Instrument, Instrument]:
    """The study's own copies of the surveys for before and after trading."""
    before, after = (
        study.instruments.filter(name=name).first() or study.instruments.create(name=name, definition=pages)
        for name, pages in (("Before trading", BEFORE), ("After trading", AFTER))
    )
    return before, after
