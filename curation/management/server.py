"""The web server and its worker, as `serve` and `demo` run them."""

import errno
import gc
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from waitress import create_server
from waitress.channel import HTTPChannel

from curation.errors import Refused

logger = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000
# Room for the largest upload and its form.
LARGEST_REQUEST = 512 * 2**20


class _Channel(HTTPChannel):
    def handle_write(self) -> None:
        # While a request's thread sends, waitress's loop would spin on this lock and keep that thread from the GIL.
        with self.outbuf_lock:
            super().handle_write()


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"a port is a number from 0 to 65535, not “{text}”")
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(f"Port {port} is in use, perhaps by another COI Curator. Choose one with --port.") from error
        raise Refused(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def serve(listener: socket.socket, announce: Callable[[str], str], workers: int = 1) -> None:
    """Serve until Ctrl+C or SIGTERM. `announce` turns the site's address into the text to print once it answers."""
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        for _ in range(workers):
            stack.enter_context(_worker())
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=8,
            ident="COI Curator",
            max_request_body_size=LARGEST_REQUEST,
            url_scheme="https" if settings.BEHIND_TLS else "http",
            **(proxy if settings.TRUSTED_PROXY else {}),
        )
        server.channel_class = _Channel
        # Imports every view now, so that the first page is as quick as the rest.
        get_resolver().reverse_dict  # noqa: B018
        # What start-up made lives for ever, so the collector need not walk it again during each large page.
        gc.freeze()
        # Every request stops for a collection, and at the commands' threshold one takes 0.1 s.
        gc.set_threshold(10_000)
        print(announce(settings.PUBLIC_URL or f"http://{name}:{port}"), "Press Ctrl+C to stop.", sep="\n", flush=True)
        # Not before the first page, which it would hold up.
        warming = threading.Timer(1, _import_queue)
        warming.daemon = True
        warming.start()
        server.run()


def _import_queue() -> None:
    """Or the first person to start a job would wait a second for Celery."""
    from curation.tasks import app

    with app.connection_for_write() as broker:
        # Each of these imports its part when it is first read. None connects.
        broker.transport, app.amqp, app.backend, app.tasks  # noqa: B018


@contextmanager
def _worker() -> Iterator[None]:
    """A child process, because a busy thread would slow every page. It starts again whenever it dies."""
    stopping = threading.Event()
    command = [sys.executable, "-P", "-m", "coi_site", "worker", "--until-input-ends"]
    # In a checkout the packages are not installed, and the working folder may be anywhere.
    search_path = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}

    def supervise() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True) as child:
                while child.poll() is None and not stopping.wait(0.5):
                    pass
            if not stopping.wait(1):
                logger.warning("The worker ended with status %s. Starting another.", child.returncode)

    supervisor = threading.Thread(target=supervise, name="supervisor", daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join(timeout=5)
