"""The real command and the real server, as child processes."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.db import connection

from tests.requirements import ROOT, need


def environment_for(home):
    """An embedded installation of its own in `home`."""
    kept = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    return {**kept, "HYBRIDMARKET_HOME": str(home), "DJANGO_SETTINGS_MODULE": "config.settings"}


def run_command(home, *arguments):
    command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
    return subprocess.run(command, env=environment_for(home), capture_output=True, text=True, timeout=240)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


class Server:
    def __init__(self, environment, command="serve"):
        self.environment = environment
        self.processes = []
        web = self._start("manage.py", command, "--port", "0", stdout=subprocess.PIPE, text=True)
        self.output = web.stdout
        if "REDIS_URL" in environment:
            celery = ("-m", "celery", "--quiet", "--app", "config.celery")
            self._start(*celery, "worker", "--pool", "solo", "--queues", "ticks", "--without-mingle")
            self._start(
                *celery, "worker", "--pool", "solo", "--queues", "slow", "--without-mingle", "-n", "slow"
            )
            self._start(*celery, "beat")

    def _start(self, *arguments, **options):
        self.processes.append(
            subprocess.Popen([sys.executable, *arguments], cwd=ROOT, env=self.environment, **options)
        )
        return self.processes[-1]

    def next_link(self):
        """The next address that the server printed."""
        return next(word for line in self.output for word in line.split() if word.startswith("http"))

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.output.close()


@contextmanager
def serving(environment, command="serve"):
    server = Server(environment, command)
    try:
        server.url = server.next_link().rstrip("/")
        wait_until(lambda: httpx.get(f"{server.url}/healthz", timeout=60, trust_env=False).is_success, 60)
        yield server
    finally:
        server.stop()


def environment_of_test_database():
    """Embedded on SQLite. On PostgreSQL, the server mode: web, workers and beat, through Redis."""
    environment = environment_for(settings.DATA_FOLDER)
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return {**environment, "DATABASE_URL": f"sqlite:///{name}"}
    need("TEST_REDIS_URL" in os.environ, "on PostgreSQL, needs a scratch Redis in TEST_REDIS_URL")
    import redis

    redis_url = f"{os.environ['TEST_REDIS_URL']}/{os.environ.get('PYTEST_XDIST_WORKER', 'gw0')[2:]}"
    redis.from_url(redis_url).flushdb()
    database_url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    return {**environment, "DATABASE_URL": database_url, "REDIS_URL": redis_url}
