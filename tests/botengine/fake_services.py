"""Local stand-ins for OpenAlex, Crossref and Semantic Scholar, with their documented replies and limits."""

import json
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

DOI = "10.5555/warm.1"


def _id(key):
    return f"https://openalex.org/{key}"


# 150 papers cite it in 2011, all with W7 and two with W8; 30 more in 2019.
_CITING = [
    {
        "publication_date": day,
        "referenced_works": [_id(key) for key in ("W1", "W7", "W8")[: 3 if n < 2 else 2]],
    }
    for n, day in enumerate(["2011-06-01"] * 150 + ["2019-06-01"] * 30)
]
_WORK = {
    "id": _id("W1"),
    "publication_date": "2010-01-01",
    "authorships": [
        {"author": {"id": _id("A1")}, "institutions": [{"id": _id("I1")}]},
        {"author": {"id": _id("A2")}, "institutions": []},
        {"author": {"id": None}, "institutions": []},
    ],
    "referenced_works": [_id(f"W{n}") for n in range(100, 120)],
    "open_access": {"is_oa": False},
    "funders": [],
    "awards": [],
    "primary_location": {"source": {"id": _id("S1")}},
    "primary_topic": {"subfield": {"id": _id("subfields/3207")}, "field": {"display_name": "Psychology"}},
}
_RECORDS = {
    "/openalex/works/W1": _WORK,
    "/openalex/authors/A1": {"works_count": 10, "cited_by_count": 100, "summary_stats": {"h_index": 4}},
    "/openalex/authors/A2": {"works_count": 30, "cited_by_count": 500, "summary_stats": {"h_index": 8}},
    "/openalex/institutions/I1": {"summary_stats": {"h_index": 700}},
    "/openalex/sources/S1": {
        "cited_by_count": 9000,
        "summary_stats": {"h_index": 90, "2yr_mean_citedness": 3.5},
    },
    f"/crossref/works/{DOI}": {
        "message": {
            "issued": {"date-parts": [[2010]]},
            "author": [{}, {}, {}],
            "references-count": 0,
            "is-referenced-by-count": 170,
            "funder": [{"name": "A foundation"}],
        }
    },
    f"/s2/paper/DOI:{DOI}": {"paperId": "abc", "authors": [{"authorId": "1"}, {"authorId": None}]},
}
_LISTS = {
    "/s2/paper/abc/references": [
        {"intents": ["methodology", "background"], "isInfluential": True},
        {"intents": ["methodology"], "isInfluential": False},
        {"intents": None, "isInfluential": False},
    ],
    "/s2/paper/abc/citations": [
        {
            "intents": ["result"],
            "isInfluential": n < 5,
            "citingPaper": {"year": year, "publicationDate": None},
        }
        for n, year in enumerate([2011] * 1100 + [2019] * 40 + [None])
    ],
    "/s2/author/1/papers": [{"influentialCitationCount": 3}, {"influentialCitationCount": 4}],
}


def _works(query):
    if int(query.get("per_page", 25)) > 100:
        return 400, {"error": "Pagination error."}
    filters = dict(part.split(":", 1) for part in query["filter"].split(","))
    if "cites" not in filters:
        count = 5 if "cited_by" in filters else 160 if "cited_by_count" in filters else 200
        return 200, {"meta": {"count": count}, "results": [{"fwci": 1.0}, {"fwci": 2.0}, {"fwci": None}]}
    citing = [each for each in _CITING if each["publication_date"] <= filters["to_publication_date"]]
    if "group_by" in query:
        years = Counter(each["publication_date"][:4] for each in citing)
        return 200, {"results": [], "group_by": [{"key": year, "count": n} for year, n in years.items()]}
    start = 0 if query["cursor"] == "*" else int(query["cursor"])
    page = citing[start : start + int(query["per_page"])]
    return 200, {"meta": {"next_cursor": str(start + len(page)) if page else None}, "results": page}


def _answer(path, query):
    if path == f"/openalex/works/doi:{DOI}":
        return 301, {}, {"Location": "/openalex/works/W1"}
    if path == "/openalex/works":
        return *_works(query), {}
    if path in _LISTS:
        offset, limit = int(query["offset"]), int(query["limit"])
        if limit > 1000 or offset + limit >= 10_000:
            return 400, {"error": "Unacceptable query params"}, {}
        more = {"next": offset + limit} if offset + limit < len(_LISTS[path]) else {}
        return 200, {"offset": offset, "data": _LISTS[path][offset : offset + limit], **more}, {}
    limits = {"x-rate-limit-limit": "2", "x-rate-limit-interval": "1s"} if "crossref" in path else {}
    return (200, _RECORDS[path], limits) if path in _RECORDS else (404, {"error": "Not found"}, {})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        path, query = unquote(address.path), dict(parse_qsl(address.query))
        self.server.requests.append((path, query, dict(self.headers)))
        faults = self.server.faults.get(path.split("/")[1])
        status, body, headers = faults.pop(0) if faults else _answer(path, query)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving_services():
    """`faults[service]` lists (status, body, headers) to send before the true replies."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.faults = [], {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
