from datetime import date

import pytest

from botengine.features.catalogue import GROUPS
from botengine.scholarly.client import ServiceError, crossref, openalex
from botengine.scholarly.file_cache import FileCache
from botengine.scholarly.lookup import look_up_doi
from studies.errors import Refused
from tests.botengine.fake_services import DOI

AS_OF = date(2015, 1, 1)


def values_of(findings):
    return {name: finding["value"] for name, finding in findings.items()}


def test_a_doi_gives_every_feature_that_is_not_a_statistic_as_of_the_chosen_day(services):
    found, notes = look_up_doi(DOI, AS_OF, {})
    assert notes == []
    assert set(found) == {name for _, group in GROUPS[1:5] for name in group}
    expected = {
        "citations": 150,
        "citations_per_year": 30,
        "citation_velocity": 0,
        "early_citations": 150,
        "cocited_twice": 2,
        "cocited_three_times": 1,
        "references": 20,
        "self_citation_share": 0.25,
        "author_count": 3,
        "author_h_index": 6,
        "author_influential_citations": 7,
        "venue_field_impact": 1.5,
        "venue_share_cited": 0.8,
        "result_citations": 1100,
        "influential_citations": 5,
        "method_references": 2,
        "influential_method_references": 1,
        "open_access": 0,
        "funded": 1,
        "subject_code": 3207,
    }
    assert {name: found[name]["value"] for name in expected} == expected
    assert found["author_h_index"]["is_current"] and not found["citations"]["is_current"]
    later = values_of(look_up_doi(DOI, date(2020, 1, 1), {})[0])
    assert (later["citations"], later["citation_velocity"], later["result_citations"]) == (180, 10, 1140)


def test_a_service_that_fails_costs_only_its_own_features_and_only_it_is_asked_again(services):
    services.faults["openalex"] = [(429, {}, {})]
    found, notes = look_up_doi(DOI, AS_OF, FileCache())
    assert "OpenAlex's daily limit" in notes[0]
    assert found["citations"] == {"value": 170, "source": "Crossref", "is_current": True}
    assert "references" not in found and "method_references" in found
    services.requests.clear()
    assert look_up_doi(DOI, AS_OF, FileCache())[1] == []
    assert {path.split("/")[1] for path, *_ in services.requests} == {"openalex"}


def test_keys_go_only_to_their_own_service(services, monkeypatch):
    for name in ("OPENALEX_API_KEY", "CROSSREF_MAILTO", "SEMANTIC_SCHOLAR_API_KEY"):
        monkeypatch.setenv(name, name.lower())
    found, notes = look_up_doi("10.5555/unknown?#", AS_OF, {})
    assert found == {} and len(notes) == 3
    sent = [
        (path, query.get("mailto"), query.get("api_key"), h.get("x-api-key"))
        for path, query, h in services.requests
    ]
    assert sent == [
        ("/crossref/works/10.5555/unknown?#", "crossref_mailto", None, None),
        ("/openalex/works/doi:10.5555/unknown?#", None, "openalex_api_key", None),
        ("/s2/paper/DOI:10.5555/unknown?#", None, None, "semantic_scholar_api_key"),
    ]


def test_the_client_keeps_the_stated_pace_and_backs_off(services):
    with crossref() as service:
        service.get(f"/works/{DOI}")
        services.faults["crossref"] = [(429, {}, {"Retry-After": "7"}), (503, {}, {})]
        assert service.get(f"/works/{DOI}")["message"]["is-referenced-by-count"] == 170
    assert services.waits == [0, 0.5, 7, 2]
    services.faults["openalex"] = [(403, {}, {})] * 4
    with openalex() as service, pytest.raises(ServiceError, match="busy"):
        service.get("/works/W1")


def test_odd_replies_and_odd_dois_get_a_message(services):
    services.faults |= {
        "crossref": [(200, b"<html>", {})],
        "openalex": [(200, {"id": 3}, {})],
        "s2": [(200, {"paperId": "abc"}, {}), (200, {"data": None}, {})],
    }
    found, notes = look_up_doi(DOI, AS_OF, {})
    assert "not JSON" in notes[0] and "does not understand" in notes[1]
    assert "method_references" not in found and "result_citations" in found
    with pytest.raises(Refused, match="is not a DOI"):
        look_up_doi("10.5555/../../authors", AS_OF, {})
