"""Some of ForecastBench's sources write in HTML. Questions here are Markdown. No Django here."""

import re
from html.parser import HTMLParser

from markets.specs import is_web_address

_BREAKS = {"p": "\n\n", "div": "\n\n", "br": "\n\n", "ul": "\n\n", "ol": "\n\n", "li": "\n- "}
_DROPPED = ("a", "b", "i", "u", "em", "strong", "small", "span", "sup", "sub", "img")
_TAG = re.compile(rf"</?({'|'.join([*_BREAKS, *_DROPPED])})(\s[^<>]*)?/?>", re.IGNORECASE)


class _Markdown(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.link = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.parts.append(_BREAKS.get(tag, ""))
        if tag == "a" and is_web_address(address := dict(attrs).get("href") or ""):
            self.link = address
            self.parts.append("[")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self.link:
            self.parts.append(f"](<{self.link}>)")
            self.link = ""
        elif tag != "li":
            self.parts.append(_BREAKS.get(tag, ""))


def _tag_as_markdown(parser: _Markdown, tag: str) -> str:
    parser.parts = []
    parser.feed(tag)
    return "".join(parser.parts)


def as_markdown(text: str) -> str:
    """Keep paragraphs, lists and links, and drop other formatting. Anything else, such as "x <5", is text."""
    parser = _Markdown()
    plain, tags = _TAG.subn(lambda tag: _tag_as_markdown(parser, tag[0]), text)
    if not tags:
        return text
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in plain.split("\n"))).strip()
