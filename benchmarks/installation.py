"""A throwaway installation of the real product on loopback, whose processes can be killed and started again."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

ROOT = Path(__file__).resolve().parent.parent


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError, httpx.HTTPError):
            if condition():
                return
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}.")
        time.sleep(0.2)


def seconds_of_command(*arguments: object, cwd: str | None = None) -> float:
    """Start-up included."""
    began = time.perf_counter()
    command = [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]
    if (ended := subprocess.run(command, cwd=cwd, capture_output=True, text=True)).returncode:
        raise SystemExit(f"{arguments[0]}: {ended.stderr}")
    return time.perf_counter() - began


def _postgres_program(name: str) -> str:
    found = [shutil.which(name), *sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), reverse=True)]
    if not any(found):
        raise SystemExit("The server mode needs PostgreSQL's programs on the PATH.")
    return str(next(filter(None, found)))


class Installation:
    def __init__(self, folder: Path, mode: str, web_processes: int, workers: int) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115 (not in `folder`, whose disk may be filled)
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        web = [sys.executable, "manage.py", "serve", "--port", str(self.port)]
        self.services: dict[str, list[str]] = {}
        self.product = {"embedded": web}
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(HYBRIDMARKET_HOME=str(folder / "home"), HYBRIDMARKET_URL=self.url)
        if mode == "server":
            celery = [sys.executable, "-m", "celery", "--quiet", "--app", "config.celery"]
            self.product = {
                "web": [*web, "--processes", str(web_processes)],
                "worker": [*celery, "worker", "--queues", "ticks", "--concurrency", str(workers)],
                "beat": [*celery, "beat"],
            }
            self._prepare_services()

    def _prepare_services(self) -> None:
        """PostgreSQL keeps its default durability."""
        data, self.postgres_port, redis_port = self.folder / "postgres", free_port(), free_port()
        data.mkdir()
        if os.geteuid() == 0:
            self.folder.chmod(0o755)
            shutil.chown(data, "postgres")
        initdb = [
            _postgres_program("initdb"),
            "-D",
            str(data),
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(initdb, check=True, **self._options("postgres"))
        redis = shutil.which("redis-server") or "valkey-server"
        self.services = {
            "postgres": [
                _postgres_program("postgres"),
                "-D",
                str(data),
                "-p",
                str(self.postgres_port),
                "-k",
                "",
            ],
            "redis": [redis, "--port", str(redis_port), "--bind", "127.0.0.1", "--save", ""],
        }
        os.environ["DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{self.postgres_port}/postgres"
        os.environ["REDIS_URL"] = f"redis://127.0.0.1:{redis_port}"

    def _options(self, name: str) -> dict[str, Any]:
        options: dict[str, Any] = {"cwd": ROOT, "stdout": self.log, "stderr": self.log}
        if name == "postgres" and os.geteuid() == 0:
            options.update(user="postgres", cwd=self.folder)
        return options

    def start(self, name: str) -> None:
        command = (self.services | self.product)[name]
        self.running[name] = subprocess.Popen(command, start_new_session=True, **self._options(name))

    def _family(self, name: str) -> list[int]:
        """The process and its children. PostgreSQL's each lead a group of their own."""
        process_id = self.running[name].pid
        children = subprocess.run(["pgrep", "-P", str(process_id)], capture_output=True, text=True).stdout
        return [process_id, *map(int, children.split())]

    def kill(self, name: str) -> None:
        for process_id in self._family(name):
            with suppress(ProcessLookupError):
                os.kill(process_id, signal.SIGKILL)
        self.running.pop(name).wait()

    def cpu_seconds(self) -> dict[str, float]:
        """By process and its children; empty where there is no /proc."""
        used: dict[str, float] = {}
        for name in self.running:
            for process_id in self._family(name):
                with suppress(OSError):
                    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
                    used[name] = used.get(name, 0) + sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        return used

    def open_database(self) -> None:
        """Set Django up in this process, on the installation's database."""
        import django
        from django.core.management import call_command

        for name in self.services:
            self.start(name)
        if self.services:
            ready = [_postgres_program("pg_isready"), "-qh", "127.0.0.1", "-p", str(self.postgres_port)]
            wait_until(lambda: subprocess.run(ready).returncode == 0, "PostgreSQL")
        (self.folder / "home").mkdir()
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        django.setup()
        call_command("migrate", verbosity=0)

    def serve(self) -> None:
        for name in self.product:
            self.start(name)
        wait_until(self.is_healthy, "the product to start")

    def is_healthy(self) -> bool:
        return httpx.get(f"{self.url}/healthz", trust_env=False, timeout=30).is_success

    def stop(self) -> None:
        for name in list(self.running)[::-1]:
            if name == "postgres":  # not SIGKILL, which would leave its shared memory behind
                self.running[name].send_signal(signal.SIGQUIT)
                self.running.pop(name).wait()
            else:
                self.kill(name)


@contextmanager
def installed(
    mode: str, web_processes: int = 1, workers: int = 1, parent: str | None = None
) -> Iterator[Installation]:
    """An installation whose database is ready. Call `serve` once it holds what is needed."""
    with tempfile.TemporaryDirectory(prefix="hybridmarket-", dir=parent) as folder:
        installation = Installation(Path(folder), mode, web_processes, workers)
        try:
            installation.open_database()
            yield installation
        finally:
            installation.stop()
            if os.environ.get("SHOW_LOG"):
                installation.log.seek(0)
                sys.stderr.write(installation.log.read()[-20_000:])
