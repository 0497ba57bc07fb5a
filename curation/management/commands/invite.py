from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from curation.actions import people
from curation.errors import Refused
from curation.management.base import StudyCommand
from curation.management.server import DEFAULT_PORT, LOOPBACK, port_number
from curation.models import Role, User


class Command(StudyCommand):
    help = "Print a one-time link that sets someone's password, or creates an account. It lets a locked-out admin in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        whom = parser.add_mutually_exclusive_group(required=True)
        whom.add_argument("name", nargs="?", help="the account whose password the link sets")
        whom.add_argument("--role", type=str.lower, choices=["coder", "curator", "admin"], help="for a new account")
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="the server's; default %(default)s")

    def run(self, **options: Any) -> None:
        if role := options["role"]:
            token = people.invite(None, Role[role.upper()], f"A new {role}, invited by command")
        elif person := people.find_account(options["name"]):
            token = people.invite_back(None, person)
        else:
            names = ", ".join(User.objects.order_by("-role", "username").values_list("username", flat=True)[:30])
            raise Refused(f"There is no account named “{options['name']}”. The accounts are: {names or 'none yet'}.")
        address = settings.PUBLIC_URL or f"http://{LOOPBACK}:{options['port']}"
        self.stdout.write(address + reverse("join", args=[token]))
