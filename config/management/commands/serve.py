import os
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from config.embedded import claim_data_folder, start_celery_threads
from config.site_address import LOOPBACK, as_in_url, settings_for_url
from studies.commands import DataCommand, at_least
from studies.errors import Refused
from studies.links import first_researcher_link

MAX_SOCKET_MESSAGE_BYTES = 16_384


def _allow_many_sockets() -> None:
    """Unix shells often allow only 256 or 1,024 open files, and each trader needs one."""
    with suppress(ImportError, ValueError):
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 < most <= 2**20 else 10_240, most))


class Command(DataCommand):
    help = "Serve the site. In the embedded mode this also runs the ticks and the slow jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument(
            "--processes", type=at_least(1, 64), default=1, help="web processes (server mode)"
        )
        parser.add_argument("--url", help="the address that people will open, such as http://10.0.0.5:8000")

    def handle(self, *args: Any, host: str, port: int, url: str | None, **options: Any) -> None:
        processes = options["processes"]
        if settings.EMBEDDED and processes > 1:
            raise Refused("More than one web process needs the server mode: set DATABASE_URL and REDIS_URL.")
        if settings.EMBEDDED:
            claim_data_folder()
        url = url or os.environ.get("HYBRIDMARKET_URL")
        if not url and as_in_url(host) not in LOOPBACK:
            raise Refused("With --host, also give --url: the address that people will type in a browser.")
        if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
            raise Refused(f'--url "{url}" must start with http:// or https:// and name a host.')
        _allow_many_sockets()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family, backlog=4096)
        except (OSError, OverflowError) as error:
            raise Refused(f"Cannot listen on {host}:{port} ({error}). Choose another --port.") from error
        url = (url or f"http://{as_in_url(host)}:{listener.getsockname()[1]}").rstrip("/")
        os.environ["HYBRIDMARKET_URL"] = url  # for the child processes that run slow jobs
        for name, value in settings_for_url(url).items():
            setattr(settings, name, value)
        self.stdout.write(f"Hybrid Market is at {url}/ (data in {settings.DATA_FOLDER})")
        self.print_links()
        self.stdout.flush()
        self._run(listener, processes)

    def print_links(self) -> None:
        if link := first_researcher_link():
            self.stdout.write(f"Create the first researcher's account with this one-time link:\n  {link}")

    def _run(self, listener: socket.socket, processes: int) -> None:
        import uvicorn
        from uvicorn.supervisors import Multiprocess

        import config.asgi  # noqa: F401 (before the threads, so that two of them do not import at once)

        if settings.EMBEDDED:
            start_celery_threads()
        server = uvicorn.Config(
            "config.asgi:application",
            workers=processes,
            lifespan="off",
            log_config=None,
            access_log=False,
            ws="websockets-sansio",
            ws_per_message_deflate=False,
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            backlog=4096,
            timeout_graceful_shutdown=3,
        )
        with suppress(KeyboardInterrupt):
            if processes > 1:
                Multiprocess(server, sockets=[listener]).run()
            else:
                uvicorn.Server(server).run(sockets=[listener])
