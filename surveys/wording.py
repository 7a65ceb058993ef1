"""A survey's texts: made safe to show, with answers and other values piped in."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape

import nh3
from django.utils.safestring import SafeString, mark_safe

from studies.templatetags.shell import markdown
from surveys.definition import Option, Question

TAGS = {
    *("a", "b", "blockquote", "br", "caption", "code", "div", "em", "h1", "h2", "h3", "h4", "h5", "h6", "hr"),
    *("i", "li", "mark", "ol", "p", "pre", "s", "small", "span", "strike", "strong", "sub", "sup", "table"),
    *("tbody", "td", "tfoot", "th", "thead", "tr", "u", "ul"),
}
ATTRIBUTES = {"a": {"href"}, "ol": {"start"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}}
_CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes=ATTRIBUTES,
    url_schemes={"http", "https", "mailto"},
    set_tag_attribute_values={"a": {"target": "_blank"}},
)
_BREAK = re.compile(r"<(?:br|/?(?:p|div|li|tr|td|th|h\d))\b[^<>]*>", re.IGNORECASE)
# Markdown writes the braces in a link's address as %7B and %7D.
PIPE = re.compile(r"(?:\{|%7B)([a-z_]+)(?:\.([^{}<>%\n]{1,200}))?(?:\}|%7D)")

Resolve = Callable[[str, str], str | None]
"""Given the two halves of `{source.name}`, the HTML that stands for it, or None to leave it as it is."""


def sanitise(html: str) -> str:
    return _CLEANER.clean(html)


def plain(html: str) -> str:
    if "<" in html:
        html = nh3.clean(_BREAK.sub(" ", html), tags=set())
    return " ".join(unescape(html).split())


@lru_cache(maxsize=4096)
def _from_markdown(text: str) -> str:
    return markdown(text)


def text_html(question: Question) -> str:
    return question.text if question.html else _from_markdown(question.text)


def as_html(text: str, is_html: bool) -> str:
    return text if is_html else escape(text)


def question_text(question: Question) -> str:
    return plain(text_html(question))


def label_text(question: Question, option: Option) -> str:
    return plain(option.label) if question.html else option.label


def pipe(html: str, resolve: Resolve) -> str:
    def replacement(found: re.Match[str]) -> str:
        value = resolve(found[1], unescape(found[2] or ""))
        return found[0] if value is None else value

    return PIPE.sub(replacement, html)


def show(html: str, resolve: Resolve) -> SafeString:
    """Sanitised last, because an answer that is piped into a link could make it a script."""
    return mark_safe(sanitise(pipe(html, resolve)))
