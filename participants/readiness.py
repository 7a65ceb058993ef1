"""What a study's consent form and approval still lack.

The elements are those of 45 CFR 46.116, and two that a market adds. They are found by their usual English
words, so the check is a reminder and not a review.
"""

import re

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from participants.consent import current_form
from participants.protocol import enrolment_obstacle, protocol_of
from studies.models import Study

_ELEMENTS: list[tuple[StrOrPromise, str]] = [
    (gettext_lazy("Key information, first"), r"\A[\s\S]{0,400}?(key information|summary|in brief|overview)"),
    (gettext_lazy("That it is research"), r"\bresearch\b"),
    (gettext_lazy("Its purpose"), r"\b(purpose|aims?|goal)\b|to (find out|learn|understand)"),
    (gettext_lazy("How long it takes"), r"\b(minutes?|hours?|days|weeks|takes about|duration)\b"),
    (gettext_lazy("The procedures"), r"\b(procedures?|you will (do|be asked|answer|read|trade))\b"),
    (gettext_lazy("Risks"), r"\b(risks?|discomforts?)\b"),
    (gettext_lazy("Benefits"), r"\bbenefits?\b"),
    (gettext_lazy("Alternatives"), r"\b(alternatives?|other options?)\b"),
    (gettext_lazy("Confidentiality"), r"\b(confidential\w*|pseudonym\w*|privacy)\b"),
    (gettext_lazy("Minimal risk, or compensation for injury"), r"\b(minimal risk|injur\w+)\b"),
    (gettext_lazy("Contacts"), r"\bcontacts?\b"),
    (gettext_lazy("That it is voluntary"), r"\b(voluntar\w+|your choice)\b"),
    (gettext_lazy("Whether data may be shared"), r"\b(shared|sharing|future research)\b"),
    (
        gettext_lazy("That bots trade too"),
        r"\b(bots?|(automated|algorithmic|artificial) (traders?|agents?))\b",
    ),
    (gettext_lazy("That trades stay after withdrawal"), r"\btrades\b[^.]{0,80}\b(stay|remain|kept)\b"),
]


def elements_in(text: str) -> list[tuple[str, bool]]:
    """Each element, and whether the text seems to have it."""
    flat = " ".join(text.lower().split())
    return [(str(label), bool(re.search(pattern, flat))) for label, pattern in _ELEMENTS]


def missing_elements(text: str) -> list[str]:
    return [label for label, is_there in elements_in(text) if not is_there]


def consent_problems(study: Study) -> list[str]:
    if study.is_practice:
        return []
    form, protocol = current_form(study), protocol_of(study)
    if form is None:
        return [_("There is no consent form.")]
    missing = missing_elements(form.text)
    problems = [
        _("The consent form does not seem to cover: %s.") % "; ".join(missing) if missing else "",
        "" if protocol.number and protocol.approved_from else _("No protocol number and dates are recorded."),
        enrolment_obstacle(study),
    ]
    return [problem for problem in problems if problem]
