"""Real servers on loopback, and a browser light enough to leave them the cores."""

import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Any, NamedTuple
from urllib.parse import urljoin

from benchmarks.harness import COI

_LINKED = re.compile(r'(?:src|href)="(/static/[^"]+)"|(?:from|import) "(\.[^"]+)"')


class Server(NamedTuple):
    port: int
    pid: int


class Failed(Exception):
    pass


@contextmanager
def running(command: list[Any], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(*arguments: Any, **options: Any) -> Iterator[Server]:
    with running([*COI, "serve", "--port", 0, *arguments], stdout=subprocess.PIPE, **options) as process:
        ports = (found[1] for line in process.stdout or () if (found := re.search(r" is at \S+:(\d+)/", line)))
        yield Server(int(next(ports, 0) or sys.exit("The server did not start.")), process.pid)


class Browser:
    """One connection that is kept open, with its cookies."""

    def __init__(self, server: Server, session: str = "") -> None:
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
        self.cookies = {"sessionid": session}
        self.bytes_received = 0

    def get(self, url: str, main_only: bool = False) -> str:
        return self._ask("GET", url, None, {"X-Main-Only": "1"} if main_only else {})

    def post(self, url: str, body: dict[str, Any]) -> Any:
        headers = {"Content-Type": "application/json", "HX-Request": "true", "X-CSRFToken": self.cookies["csrftoken"]}
        return json.loads(self._ask("POST", url, json.dumps(body).encode(), headers))

    def load_whole(self, url: str) -> int:
        """Fetch a page with its styles, scripts and their imports. Returns how many files that took."""
        urls = [url]
        for each in urls:
            linked = (urljoin(each, tag or module) for tag, module in _LINKED.findall(self.get(each)))
            urls += [new for new in dict.fromkeys(linked) if new not in urls]
        return len(urls)

    def _ask(self, method: str, url: str, body: bytes | None, headers: dict[str, str]) -> str:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        try:
            self.connection.request(method, url, body, headers | {"Cookie": cookies, "Accept-Encoding": "gzip"})
            response = self.connection.getresponse()
            content = response.read()
        except OSError as error:
            self.connection.close()
            raise Failed(f"{url}: {error}") from error
        self.bytes_received += len(content) + sum(len(name) + len(value) + 4 for name, value in response.getheaders())
        for header in response.headers.get_all("Set-Cookie", ()):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        text = (gzip.decompress(content) if response.getheader("Content-Encoding") else content).decode()
        if response.status >= 300:
            raise Failed(f"{url} answered {response.status}: {text[:200]}")
        return text
