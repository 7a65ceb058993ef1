"""Questions with right answers: eligibility before joining, and comprehension before signing.

Answers are checked and thrown away, because nothing is stored before consent.
"""

import re
from collections.abc import Sequence
from typing import TypedDict

from django.utils.translation import gettext as _

from studies.errors import Refused

MAX_CHECKS = 20
MAX_CHOICES = 30


class Check(TypedDict):
    question: str
    choices: list[str]
    accepted: list[int]


def parse_checks(text: str) -> list[Check]:
    """A question on one line, then its choices: "+ " before one that passes, "- " before one that does not."""
    checks: list[Check] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        choice = re.fullmatch(r"([-+])\s*(\S.*)", line)
        if choice and not checks:
            raise Refused(_("Line %d is a choice, but no question comes before it.") % number)
        if choice:
            if choice[1] == "+":
                checks[-1]["accepted"].append(len(checks[-1]["choices"]))
            checks[-1]["choices"].append(choice[2])
        elif line:
            checks.append(Check(question=line, choices=[], accepted=[]))
    if len(checks) > MAX_CHECKS:
        raise Refused(_("Ask at most %d questions.") % MAX_CHECKS)
    for check in checks:
        if not (2 <= len(check["choices"]) <= MAX_CHOICES and check["accepted"]):
            cause = _("“%(question)s” needs 2 to %(most)d choices below it, at least one starting with “+”.")
            raise Refused(cause % {"question": check["question"], "most": MAX_CHOICES})
    return checks


def checks_as_text(checks: Sequence[Check]) -> str:
    def lines(check: Check) -> list[str]:
        marked = (f"{'+' if i in check['accepted'] else '-'} {c}" for i, c in enumerate(check["choices"]))
        return [check["question"], *marked]

    return "\n\n".join("\n".join(lines(check)) for check in checks)
