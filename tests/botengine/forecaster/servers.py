"""Loopback servers that stand in for a model, GDELT, OpenAlex and news sites."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from botengine.forecaster.calling import Caller
from botengine.forecaster.ledgers import CommandLedger
from botengine.forecaster.pipeline import Forecaster, Task
from botengine.forecaster.problem import Problem
from botengine.forecaster.prompting import Prompts
from botengine.forecaster.recipe import Recipe
from botengine.forecaster.server_model import ServerModel

KEY = "sk-test-0123456789"
CUTOFF = date(2025, 6, 15)
BRIDGE = Problem("bridge", "Will the harbour bridge open by August?")


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent, url = self.rfile.read(int(self.headers.get("content-length", 0))), urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(url.path, dict(parse_qsl(url.query)), headers, json.loads(sent or "{}"))
        self.server.requests.append(request)
        answer = self.server.answer(request)
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        kind = "application/json" if isinstance(body, dict) else "text/html"
        body = json.dumps(body) if isinstance(body, dict) else body
        self.send_response(status)
        for name, value in {"content-type": kind, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def local_server(answer):
    """`answer(request)` gives a body (a dict is JSON), or (status, body, headers)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests = answer, []
        server.handle_error = lambda *arguments: None
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def reply(text, finish_reason="stop"):
    return {
        "choices": [
            {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


def scripted(reasoning=lambda prompt: "It is nearly built.\nProbability: 0.8", rating=lambda prompt: 5):
    """A model that knows each stage by its prompt."""

    def answer(request):
        prompt = request.prompt
        if '"Query:"' in prompt:
            return reply("Query: harbour bridge opening\nQuery: ego depletion")
        if '"Rating:"' in prompt:
            return reply(f"Rating: {rating(prompt)}")
        if "no forecast" in prompt:
            return reply("In short: " + prompt.partition("<source>")[2].partition("</source>")[0].strip())
        said = reasoning(prompt)
        return reply(said) if isinstance(said, str) else said

    return answer


class MemoryLedger(CommandLedger):
    def __init__(self, cap_micros=10**9):
        super().__init__(cap_micros)
        self.answers = {}

    def recall(self, keys):
        return {key: self.answers[key] for key in keys if key in self.answers}

    def remember(self, key, answer):
        self.answers[key] = answer


def model_at(server, **options):
    """A reply of the scripted model costs 100 × $1 + 10 × $2 = 120 millionths."""
    defaults = {"api_key": KEY, "private_servers": [server.host]}
    return ServerModel(f"{server.url}/v1", "test-model", 1_000_000, 2_000_000, **(defaults | options))


def forecaster_at(server, sources=None, ledger=None, concurrency=4, prompts=None, **options):
    caller = Caller(ledger or MemoryLedger(), concurrency)
    return Forecaster(model_at(server, **options), Prompts(prompts), sources or {}, caller)


def forecast(forecaster, problem=BRIDGE, **recipe):
    recipe = Recipe(**{"samples": 1, "reasoning_prompts": ("scratchpad",), **recipe})
    return forecaster.forecast([Task(problem, CUTOFF, CUTOFF, recipe)])[0]


def all_sent(server):
    return json.dumps([request.body for request in server.requests], ensure_ascii=False)
