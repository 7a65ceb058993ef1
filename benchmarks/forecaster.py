"""The forecaster's own overhead: calls at once against one at a time, and a run resumed from the cache.

The model is a loopback server that waits 100 ms and gives a fixed reply, so no forecast here means anything.
"""

import io
import json
import os
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import django
from django.core.management import call_command

QUESTIONS = 40
LATENCY_SECONDS = 0.1
REPLY = json.dumps({"choices": [{"message": {"content": "Probability: 0.3"}, "finish_reason": "stop"}]})


class SlowModel(BaseHTTPRequestHandler):
    calls = 0

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        SlowModel.calls += 1
        time.sleep(LATENCY_SECONDS)
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(REPLY.encode())

    def log_message(self, *arguments: object) -> None:
        """Silent."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(("127.0.0.1", 0), SlowModel) as server:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(HYBRIDMARKET_HOME=folder, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        questions = Path(folder) / "questions.csv"
        questions.write_text("id,question\n" + "".join(f"q{n},Will {n} happen?\n" for n in range(QUESTIONS)))

        def run(options: str) -> str:
            where = f"--server http://127.0.0.1:{server.server_port}/v1 --prices 0 0 {options}"
            started, before = time.perf_counter(), SlowModel.calls
            call_command("forecast", str(questions), *where.split(), stdout=io.StringIO())
            return f"{time.perf_counter() - started:5.1f} s, {SlowModel.calls - before} calls"

        run("--model warm-up --limit 1")
        print(f"{QUESTIONS} questions, 6 reasonings each, {LATENCY_SECONDS * 1000:.0f} ms a call")
        print("One call at a time (baseline):", run("--model a --concurrency 1"))
        print("16 calls at once:             ", run("--model b --concurrency 16"))
        print("Again, from the cache:        ", run("--model b --concurrency 16"))
        server.shutdown()


if __name__ == "__main__":
    main()
