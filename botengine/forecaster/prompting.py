"""The prompts: text files with $placeholders, any of which a researcher may replace."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Template

from django.utils.translation import gettext as _

from studies.errors import Refused
from studies.tables.reader import decode_text

Messages = list[dict[str, str]]

MAX_PROMPT_CHARACTERS = 20_000
PLACEHOLDERS = {
    "system": (),
    "queries": ("question", "count"),
    "relevance": ("question", "source"),
    "summary": ("question", "source"),
    "reasoning": ("question", "sources"),
    "reminder": (),
    "ensemble": ("question", "sources", "analyses"),
}
_NAME = re.compile(r"(queries|summary|reasoning)-[a-z0-9-]{1,40}")


def prompts_in(folder: Path) -> dict[str, str]:
    files = sorted(file for file in folder.iterdir() if file.suffix == ".txt")
    return {file.stem: decode_text(file.read_bytes(), file.name).strip() for file in files}


@cache
def shipped_prompts() -> dict[str, str]:
    return prompts_in(Path(__file__).parent / "prompts")


def check_prompt(name: str, text: str) -> None:
    if name not in shipped_prompts() and not _NAME.fullmatch(name):
        raise Refused(
            _('Prompt "%s": use a shipped name, or one like queries-mine, summary-mine or reasoning-mine.')
            % name
        )
    if not 0 < len(text) <= MAX_PROMPT_CHARACTERS:
        raise Refused(_('Prompt "%s" must have between 1 and 20,000 characters.') % name)
    wanted, used = set(PLACEHOLDERS[name.partition("-")[0]]), set(Template(text).get_identifiers())
    for faulty, message in (
        (wanted - used, _('Prompt "%(name)s" must contain $%(word)s.')),
        (used - wanted, _('Prompt "%(name)s" has an unknown $%(word)s. Write $$ for a dollar sign.')),
    ):
        if faulty:
            raise Refused(message % {"name": name, "word": min(faulty)})


def fenced(tag: str, text: str) -> str:
    """Outside text, marked as such. It can neither close its tag nor hold a chat template's control token."""
    return f"<{tag}>\n{re.sub(r'<(?=[/|A-Za-z])', '‹', text)}\n</{tag}>"


class Prompts:
    def __init__(self, replacements: Mapping[str, str] | None = None) -> None:
        for name, text in (replacements or {}).items():
            check_prompt(name, text)
        self.texts = {**shipped_prompts(), **(replacements or {})}

    def variants(self, stage: str) -> list[str]:
        return sorted(name.partition("-")[2] for name in self.texts if name.startswith(f"{stage}-"))

    def text(self, name: str, **values: object) -> str:
        if name not in self.texts:
            raise Refused(
                _('There is no prompt "%(name)s". Choose from: %(known)s.')
                % {"name": name, "known": ", ".join(self.variants(name.partition("-")[0]))}
            )
        return Template(self.texts[name]).safe_substitute(values)

    def messages(self, name: str, **values: object) -> Messages:
        return [
            {"role": "system", "content": self.text("system")},
            {"role": "user", "content": self.text(name, **values)},
        ]
