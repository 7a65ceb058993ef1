"""What an import made, and all that it left out or changed."""

import re
from dataclasses import dataclass, field
from html import escape

import nh3
from django.utils.translation import gettext as _

from studies.errors import Refused
from surveys.definition import Survey
from surveys.wording import ATTRIBUTES, TAGS, sanitise

MAX_TAGS = 20_000
_MEDIA = re.compile(
    r"<(img|iframe|video|audio|source|embed)\b(?>[^<>]*?\ssrc\s*=\s*[\"']([^\"'<>]*)[\"'])[^<>]*>", re.I
)
_TAG = re.compile(r"<([a-zA-Z][\w:-]*)")
_SCRIPT_LINK = re.compile(r"href\s*=\s*[\"']?\s*(javascript|data|vbscript):", re.I)


@dataclass
class Imported:
    name: str
    survey: Survey
    skipped: list[dict[str, str]]
    origins: dict[str, str] = field(default_factory=dict)
    """For each question that was split off from another, the other's id."""


class Report:
    def __init__(self) -> None:
        self._noted: dict[tuple[str, str], None] = {}

    def note(self, part: str, reason: str) -> None:
        self._noted[part, reason] = None

    @property
    def entries(self) -> list[dict[str, str]]:
        return [{"id": part, "reason": reason} for part, reason in self._noted]

    def clean_html(self, part: str, html: str) -> str:
        """Sanitise it, and note each kind of thing that this removes."""
        if "<" not in html:
            return html
        if html.count("<") > MAX_TAGS:
            raise Refused(_("a text of %(id)s has over %(most)d HTML tags.") % {"id": part, "most": MAX_TAGS})

        def link(found: re.Match[str]) -> str:
            if not found[2].startswith(("http://", "https://")):
                return found[0]
            self.note(
                part,
                _("Pages load nothing from other sites, so a picture, video or frame became a link to it."),
            )
            label = _("Open the picture") if found[1].lower() == "img" else _("Open the linked material")
            # Before the element, because a frame's content is never shown.
            return f'<a href="{found[2]}">{escape(label)}</a>' + (
                found[0] if found[1].lower() == "iframe" else ""
            )

        html = _MEDIA.sub(link, html)
        tags, attributes = {tag.lower() for tag in _TAG.findall(html)} - TAGS, _attributes_in(html)
        if "script" in tags or _SCRIPT_LINK.search(html) or any(name.startswith("on") for name in attributes):
            self.note(part, _("JavaScript in its text was removed: imported code is never run."))
        if attributes or tags & {"style", "font", "center"}:
            self.note(part, _("Its text lost its own styling, such as fonts, colours, alignment or hiding."))
        if others := sorted(tags - {"script", "style", "font", "center", "iframe"}):
            self.note(part, _("These HTML elements were removed from its text: %s.") % ", ".join(others[:20]))
        return sanitise(html)


def _attributes_in(html: str) -> set[str]:
    """Those that sanitising removes, and that could have changed how the text looks or acts."""
    found: set[str] = set()

    def notice(tag: str, name: str, value: str) -> None:
        if name not in ATTRIBUTES.get(tag, ()):
            found.add(name)

    looks = {"style", "class", "align", "color", "bgcolor", "hidden", "dir", "width", "border"}
    nh3.clean(
        html,
        attributes={"*": looks},
        generic_attribute_prefixes={"on"},
        attribute_filter=notice,
        link_rel=None,
    )
    return found
