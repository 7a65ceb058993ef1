"""Fetching a news page from a public address, and taking its text and dates."""

import re
import time
import zlib
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from html.parser import HTMLParser

import httpx
from django.utils.translation import gettext as _

from botengine.forecaster.addresses import PrivateAddress, PublicTransport
from botengine.forecaster.calling import Answer
from botengine.forecaster.replies import storable
from botengine.forecaster.sources.article import MAX_ARTICLE_CHARACTERS, is_forecasting_site
from studies.errors import Refused
from studies.tables.reader import decode_text

MAX_PAGE_BYTES = 3 * 2**20
MAX_REDIRECTS = 5
MAX_SECONDS = 30
MIN_PARAGRAPH_WORDS = 8
_SKIPPED = {"script", "style", "nav", "aside", "footer", "noscript", "template", "figure", "button"}
_DATE_FIELD = re.compile(r"publish|modified|updated|pubdate|^(dc\.)?date$", re.IGNORECASE)
_DATE = r"\d{4}-\d\d-\d\d"


class _Paragraphs(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[tuple[bool, list[str]]] = []
        self.dates: list[str] = []
        self._skipping = self._articles = 0
        self._is_open = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._skipping += tag in _SKIPPED
        self._articles += tag == "article"
        if tag == "p":
            self.paragraphs.append((self._articles > 0, []))
            self._is_open = True
        elif tag == "br":
            self.handle_data(" ")
        values = {name: value or "" for name, value in attrs}
        if any(_DATE_FIELD.search(values.get(name, "")) for name in ("property", "name", "itemprop")):
            self.dates += re.findall(_DATE, values.get("content") or values.get("datetime", ""))

    def handle_endtag(self, tag: str) -> None:
        self._skipping = max(0, self._skipping - (tag in _SKIPPED))
        self._articles = max(0, self._articles - (tag == "article"))
        self._is_open &= tag not in ("p", "div", "article")

    def handle_data(self, data: str) -> None:
        if self._is_open and not self._skipping:
            self.paragraphs[-1][1].append(data)


def text_and_date(html: str) -> tuple[str, str]:
    """A page's prose, and the latest date on which it says that it was published or changed, if any."""
    parser = _Paragraphs()
    # The parser asserts on some malformed declarations; what it read before them stands.
    with suppress(AssertionError):
        parser.feed(html)
    split = [(in_article, "".join(parts).split()) for in_article, parts in parser.paragraphs]
    prose = [
        (in_article, " ".join(words)) for in_article, words in split if len(words) >= MIN_PARAGRAPH_WORDS
    ]
    chosen = [text for in_article, text in prose if in_article] or [text for _in_article, text in prose]
    dates = [""]
    for stated in parser.dates + re.findall(rf'"date(?:Published|Modified)"\s*:\s*"({_DATE})', html):
        with suppress(ValueError):
            dates.append(str(date.fromisoformat(stated)))
    return storable("\n".join(chosen))[:MAX_ARTICLE_CHARACTERS], max(dates)


class PageReader:
    def __init__(self, private_servers: Collection[str] = ()) -> None:
        self._client = httpx.Client(
            transport=PublicTransport(private_servers),
            headers={"User-Agent": "hybridmarket", "Accept": "text/html", "Accept-Encoding": "gzip"},
            timeout=10,
        )

    def read(self, url: str) -> Answer:
        try:
            text, changed = text_and_date(decode_text(self._download(url), _("The page")))
        except Refused as refusal:
            return Answer(error=str(refusal))
        except PrivateAddress:
            return Answer(error=_("Its address is private."))
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, zlib.error):
            return Answer(error=_("Its page could not be fetched."))
        return (
            Answer({"text": text, "changed": changed}) if text else Answer(error=_("Its page has no text."))
        )

    def _download(self, url: str) -> bytes:
        deadline = time.monotonic() + MAX_SECONDS
        # Redirects are followed here, because httpx would read each one's whole body.
        for _hop in range(MAX_REDIRECTS + 1):
            if is_forecasting_site(url):
                raise Refused(_("It is on a forecasting site."))
            with self._client.stream("GET", url) as response:
                if response.next_request is None:
                    return _body(response.raise_for_status(), deadline)
                url = str(response.next_request.url)
        raise Refused(_("Its page redirects too often."))


def _body(response: httpx.Response, deadline: float) -> bytes:
    if "html" not in response.headers.get("content-type", "").lower():
        raise Refused(_("It is not a web page."))
    body = bytearray()
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > MAX_PAGE_BYTES or time.monotonic() > deadline:
            raise Refused(_("Its page is too large or too slow."))
    if response.headers.get("content-encoding") == "gzip":
        body = bytearray(zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES + 1))
    if len(body) > MAX_PAGE_BYTES:
        raise Refused(_("Its page is too large or too slow."))
    return bytes(body)
