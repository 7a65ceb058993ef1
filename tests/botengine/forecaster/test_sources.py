"""GDELT, news pages and OpenAlex, each on a loopback server."""

import gzip

import pytest

from botengine.forecaster import addresses
from botengine.forecaster.sources import pages
from botengine.forecaster.sources.news import News, gdelt
from botengine.forecaster.sources.pages import PageReader, text_and_date
from botengine.forecaster.sources.scholarly import OpenAlex
from botengine.scholarly import client
from botengine.scholarly.client import Service
from tests.botengine.forecaster.servers import all_sent, forecast, forecaster_at

PROSE = "The last span of the harbour bridge was lifted into place today."


def page(text=PROSE, head=""):
    return f"<html><head>{head}</head><body><article><p>{text}</p></article></body></html>"


def from_news(chat, search, site, **recipe):
    with Service("GDELT", search.url, 0, backoff_seconds=0) as service:
        source = News(service, PageReader([site.host]))
        return forecast(forecaster_at(chat, {"news": source}), sources=("news",), **recipe)


def from_openalex(chat, works, monkeypatch, **recipe):
    monkeypatch.setenv("OPENALEX_URL", works.url)
    monkeypatch.setenv("OPENALEX_API_KEY", "openalex-secret")
    with client.openalex() as service:
        service.interval_seconds = service.backoff_seconds = 0
        return forecast(forecaster_at(chat, {"openalex": OpenAlex(service)}), sources=("openalex",), **recipe)


def test_news_is_searched_up_to_the_cutoff_and_read_from_its_own_pages(chat, serve):
    hidden = serve(lambda request: page(f"LEAK {PROSE}"))
    stories = {
        "/good": page(),
        "/late": page(f"LEAK {PROSE}"),
        "/undated": page(f"LEAK {PROSE}"),
        "/updated": page(
            f"LEAK {PROSE}", '<meta property="article:modified_time" content="2025-08-01T09:00Z">'
        ),
        "/moved": (302, "", {"location": hidden.url}),
        "/gone": (404, "", {}),
    }
    site = serve(lambda request: stories[request.path])
    seen = {"/late": "20250616T000000Z", "/undated": ""}
    listed = [
        {"url": site.url + at, "title": at, "seendate": seen.get(at, "20250610T120000Z")} for at in stories
    ]
    listed += [
        {"url": hidden.url, "title": "/private", "seendate": "20250610"},
        {"url": "javascript:alert(1)"},
    ]
    search = serve(lambda request: {"articles": listed})
    working = from_news(chat, search, site, results_per_query=10)
    assert {each.title: each.excluded for each in working.articles} == {
        "/good": "",
        "/late": "It was published or changed after the cut-off.",
        "/updated": "It was published or changed after the cut-off.",
        "/undated": "It has no date.",
        "/moved": "Its address is private.",
        "/private": "Its address is private.",
        "/gone": "Its page could not be fetched.",
    }
    assert PROSE in chat.requests[-1].prompt and "LEAK" not in all_sent(chat) and hidden.requests == []
    assert sorted(each.path for each in site.requests) == ["/gone", "/good", "/moved", "/updated"]
    asked = {each.query["query"]: each.query for each in search.requests}["harbour bridge open august"]
    assert (asked["startdatetime"], asked["enddatetime"]) == ("20250317000000", "20250615235959")
    assert asked["maxrecords"] == "10" and "last three months" in working.troubles[0]


@pytest.mark.parametrize(
    ("answer", "trouble"),
    [
        ((429, "Slow down.", {}), "GDELT is busy or down (status 429)"),
        ("Your search contained a keyword that was too short.", "not JSON"),
        ({"articles": ["x"]}, "not a list of articles"),
    ],
)
def test_a_failed_news_search_is_recorded_and_the_forecast_goes_on(chat, serve, answer, trouble):
    search = serve(lambda request: answer)
    working = from_news(chat, search, search)
    assert working.probability == 0.8 and trouble in working.troubles[0]


def test_news_searches_are_five_seconds_apart_and_an_empty_reply_is_no_news(chat, serve, monkeypatch):
    search, waits = serve(lambda request: {}), []
    monkeypatch.setenv("GDELT_URL", search.url)
    clock = type(
        "Clock", (), {"monotonic": staticmethod(lambda: sum(waits)), "sleep": staticmethod(waits.append)}
    )
    monkeypatch.setattr(client, "time", clock)
    with gdelt() as service:
        working = forecast(forecaster_at(chat, {"news": News(service, PageReader())}), sources=("news",))
    assert waits == [0, 5, 5] and working.articles == []


def test_a_page_is_read_within_limits(serve, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 2000)
    answers = {
        "/zipped": (200, gzip.compress(page().encode()), {"content-encoding": "gzip"}),
        "/large": page(PROSE * 100),
        "/unzips-large": (200, gzip.compress(page(PROSE * 1000).encode()), {"content-encoding": "gzip"}),
        "/loop": (302, "", {"location": "/loop"}),
        "/pdf": (200, "%PDF", {"content-type": "application/pdf"}),
        "/empty": page("Subscribe"),
    }
    site = serve(lambda request: answers[request.path])
    reader = PageReader([site.host])
    assert reader.read(f"{site.url}/zipped").value["text"] == PROSE
    assert [reader.read(site.url + path).error for path in list(answers)[1:]] == [
        *["Its page is too large or too slow."] * 2,
        "Its page redirects too often.",
        "It is not a web page.",
        "Its page has no text.",
    ]


def test_a_name_is_judged_by_its_address_and_then_pinned_to_it(serve, monkeypatch):
    site = serve(lambda request: page())
    url = f"http://localhost:{site.server_port}/"
    assert PageReader().read(url).error == "Its address is private." and site.requests == []
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    assert PageReader().read(url).value["text"] == PROSE
    assert site.requests[0].headers["host"] == f"localhost:{site.server_port}"


def test_only_an_articles_prose_is_taken():
    html = (
        '<script>{"datePublished": "2025-01-02", "dateModified": "2025-03-04T10:00"}</script>'
        f"<p>Latest: {PROSE}</p><article><p>Fish &amp; <b>chips</b>. {PROSE}<p>By a reporter"
        f"<aside><p>Related: {PROSE}</p></aside></article>"
    )
    assert text_and_date(html) == (f"Fish & chips. {PROSE}", "2025-03-04")


def test_openalex_is_paged_until_there_are_enough_works(chat, serve, monkeypatch):
    def work(title, day):
        return {"title": title, "publication_date": day, "abstract_inverted_index": {"b": [1], title: [0, 2]}}

    results = {
        "*": [work("Early", "2020-05-05"), work("LATE", "2025-07-01")],
        "*+": [work("YEAR-ONLY", "2025-01-01"), work("UNDATED", None)],
    }
    works = serve(
        lambda request: {"results": results[at := request.query["cursor"]], "meta": {"next_cursor": f"{at}+"}}
    )
    working = from_openalex(chat, works, monkeypatch, results_per_query=4)
    assert [each.title for each in working.articles_used] == ["Early"] and len(working.articles) == 4
    assert "Early b Early" in chat.requests[-1].prompt
    assert not any(word in all_sent(chat) for word in ("LATE", "YEAR-ONLY", "UNDATED"))
    assert len(works.requests) == 2 * len(working.queries)
    assert works.requests[0].query["filter"].startswith("to_publication_date:2025-06-15")


@pytest.mark.parametrize(
    ("answer", "trouble"),
    [((429, {}, {}), "daily limit"), ((403, {}, {}), "busy or down"), ({"oops": 1}, "not a list of works")],
)
def test_openalex_trouble_is_recorded_without_its_key(chat, serve, monkeypatch, answer, trouble):
    working = from_openalex(chat, serve(lambda request: answer), monkeypatch)
    assert working.probability == 0.8 and trouble in working.troubles[0]
    assert "openalex-secret" not in str(working)
