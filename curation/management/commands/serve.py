from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse

from curation.actions import people
from curation.management.base import StudyCommand
from curation.management.server import DEFAULT_PORT, LOOPBACK, listen, port_number, serve
from curation.models import Role


class Command(StudyCommand):
    help = "Run the web server and a worker. Until there is an admin, it prints a link that creates one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="default %(default)s; 0 picks one")
        parser.add_argument("--host", default=LOOPBACK, help="the address to listen on; default: this machine only")
        parser.add_argument(
            "--workers", type=int, choices=range(17), default=1, metavar="N", help="default 1; 0 if they run elsewhere"
        )

    def run(self, **options: Any) -> None:
        with listen(options["host"], options["port"]) as listener:
            if listener.getsockname()[0] not in (LOOPBACK, "::1") and not settings.BEHIND_TLS:
                self.stderr.write("Other machines can connect, unencrypted. Put a TLS proxy in front: see the manual.")
            serve(listener, self.announce, options["workers"])

    def announce(self, address: str) -> str:
        lines = []
        if not people.admins_who_can_sign_in():
            token = people.invite(None, Role.ADMIN, "The first admin")
            lines += ["Open this one-time link to create the admin:", f"  {address}{reverse('join', args=[token])}"]
        lines.append(f"COI Curator is at {address}/")
        if connection.vendor == "sqlite":
            lines.append(f"Its data folder is {settings.DATA_DIR}")
        return "\n".join(lines)
