"""Tabs on staff pages. Apps list theirs in `navigation.py`, as STUDY_TABS, EVENT_TABS, QUESTION_TABS."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import resolve, reverse
from django_stubs_ext import StrOrPromise

from studies.access import holds, roles_in
from studies.declarations import declared


@dataclass(frozen=True)
class Tab:
    position: int
    label: StrOrPromise
    url_name: str


def visible_tabs(request: HttpRequest, name: str, url_arguments: list[int]) -> list[dict[str, Any]]:
    """The tabs whose pages this person may open. The one with the longest matching address is current."""
    tabs: list[dict[str, Any]] = []
    for tab in sorted(declared("navigation", name), key=lambda tab: tab.position):
        url = reverse(tab.url_name, args=url_arguments)
        if holds(roles_in(request), resolve(url).func.access_rule):  # type: ignore[attr-defined]
            tabs.append({"label": tab.label, "url": url})
    if matching := [tab for tab in tabs if request.path.startswith(tab["url"])]:
        max(matching, key=lambda tab: len(tab["url"]))["current"] = True
    return tabs
