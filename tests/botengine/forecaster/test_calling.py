"""The chat API's errors and limits, the cache and the spending cap, through the real SDK."""

import threading
import traceback

import pytest

from botengine.forecaster import server_model
from botengine.forecaster.addresses import check_server_address, is_public
from botengine.forecaster.calling import CapReached
from botengine.forecaster.pipeline import Task
from botengine.forecaster.problem import Problem
from botengine.forecaster.recipe import Recipe
from studies.errors import Refused
from tests.botengine.forecaster.servers import (
    CUTOFF,
    KEY,
    MemoryLedger,
    forecast,
    forecaster_at,
    local_server,
    reply,
)

AT_ONCE = {"retry-after-ms": "1"}
GOOD = reply("Probability: 0.4")


def error(status, code=""):
    return status, {"error": {"message": f"No, {KEY}.", "code": code}}, AT_ONCE


def tasks(count):
    recipe = Recipe(samples=2, reasoning_prompts=("brief",), reasoning_tokens=16)
    return [Task(Problem(f"q{n}", f"Will {n} happen?"), CUTOFF, CUTOFF, recipe) for n in range(count)]


def test_calls_of_different_questions_run_together_up_to_the_limit(serve):
    together, running, most = threading.Barrier(4, timeout=20), [], []

    def answer(request):
        running.append(request)
        most.append(len(running))
        together.wait()
        running.pop()
        return reply(f"Probability: 0.{request.prompt.split()[2]}")

    made = forecaster_at(serve(answer), concurrency=4).forecast(tasks(6))
    assert [each.probability for each in made] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 0.5])
    assert max(most) == 4


def test_a_run_stops_at_its_cap_and_resumes_without_repeating_a_call(chat):
    ledger = MemoryLedger(cap_micros=1500)
    with pytest.raises(CapReached):
        forecaster_at(chat, ledger=ledger).forecast(tasks(10))
    assert 0 < len(chat.requests) < 20
    assert ledger.spent_micros == 120 * len(chat.requests) <= 1500
    ledger.cap_micros = 10_000
    assert [each.probability for each in forecaster_at(chat, ledger=ledger).forecast(tasks(10))] == [0.8] * 10
    assert (len(chat.requests), ledger.spent_micros) == (20, 2400)


def test_a_call_that_two_forecasts_need_is_made_once(chat):
    assert len(forecaster_at(chat).forecast(tasks(1) * 6)) == 6
    assert len(chat.requests) == 2


def test_a_reply_with_no_usage_is_charged_at_its_most(serve):
    working = forecast(
        forecaster_at(serve(lambda request: {"choices": GOOD["choices"]})), reasoning_tokens=100
    )
    assert working.output_tokens == 100 and working.cost_micros == working.input_tokens + 200 > 1000


def test_passing_errors_are_retried(serve):
    answers = iter([error(429), error(500), error(408), GOOD])
    assert forecast(forecaster_at(serve(lambda request: next(answers)))).probability == 0.4


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401), "refused the API key"),
        (error(404), 'no model "test-model"'),
        (error(429, "insufficient_quota"), "out of credit"),
        (error(429), "limiting calls"),
    ],
)
def test_an_error_that_no_call_could_pass_stops_the_run_and_hides_the_key(serve, answer, message):
    chat, ledger = serve(lambda request: answer), MemoryLedger()
    with pytest.raises(Refused, match=message) as refusal:
        forecaster_at(chat, ledger=ledger, concurrency=1).forecast(tasks(3))
    assert KEY not in "".join(traceback.format_exception(refusal.value))
    assert len({each.prompt for each in chat.requests}) == 1 and ledger.spent_micros == 0


@pytest.mark.parametrize(
    "answer", [error(400, "context_length_exceeded"), error(503), "<html>Log in</html>", {"choices": []}]
)
def test_one_bad_answer_is_recorded_and_tried_again_next_time(serve, answer):
    chat = serve(lambda request: answer)
    forecaster = forecaster_at(chat)
    working = forecast(forecaster)
    assert working.probability is None and "server" in working.failure and KEY not in str(working)
    chat.answer = lambda request: GOOD
    assert forecast(forecaster).probability == 0.4


def test_a_server_that_hangs_or_is_gone_is_reported(monkeypatch):
    monkeypatch.setattr(server_model, "RETRIES", 0)
    monkeypatch.setattr(server_model, "TIMEOUT_SECONDS", 0.05)
    released = threading.Event()
    with local_server(lambda request: released.wait(20) and GOOD) as chat:
        assert forecast(forecaster_at(chat)).failure == "The model's server did not answer in time."
        released.set()
    with pytest.raises(Refused, match="could not be reached"):
        forecast(forecaster_at(chat))


def test_an_oversized_reply_is_not_read(serve, monkeypatch):
    monkeypatch.setattr(server_model, "RETRIES", 0)
    monkeypatch.setattr(server_model, "MAX_REPLY_BYTES", 1000)
    with pytest.raises(Refused, match="could not be reached or read"):
        forecast(forecaster_at(serve(lambda request: reply("word " * 1000))))


def test_the_operators_own_openai_account_is_never_sent(chat, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "OPERATORS")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: OPERATORS\nAuthorization: Bearer OPERATORS")
    forecast(forecaster_at(chat, api_key=""))
    forecast(forecaster_at(chat))
    assert "OPERATORS" not in str(chat.requests)
    assert chat.requests[1].headers["authorization"] == f"Bearer {KEY}"


def test_a_reasoning_model_gets_room_to_think_and_no_temperature(chat):
    forecast(forecaster_at(chat, thinks=True), reasoning_tokens=500)
    assert chat.requests[0].body.keys() == {"model", "messages", "max_completion_tokens"}
    assert chat.requests[0].body["max_completion_tokens"] == 8500


def test_a_private_server_is_reached_only_if_the_operator_allows_it(chat, serve, monkeypatch):
    monkeypatch.setattr(server_model, "RETRIES", 0)
    redirecting = serve(lambda request: (307, {}, {"location": f"{chat.url}/v1/chat/completions"}))
    with pytest.raises(Refused, match="private address"):
        forecast(forecaster_at(chat, private_servers=[redirecting.host]))
    with pytest.raises(Refused, match="no model"):
        forecast(forecaster_at(redirecting))
    assert chat.requests == []


def test_addresses_are_judged_without_connecting():
    private = (
        "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1"
    )
    wrapped = "fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))
    for address in ("file:///v1", "example.org", "https://me:pw@example.org", "https://example.org/?key=1"):
        with pytest.raises(Refused):
            check_server_address(address)
