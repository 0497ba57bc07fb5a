from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from curation.actions.tokens import account_with_role, make_token
from curation.management.base import StudyCommand
from curation.management.server import DEFAULT_PORT, LOOPBACK, port_number
from curation.models import Role, Token


class Command(StudyCommand):
    help = "Print an API token. The account is created, or raised to the role, if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="whose token it is")
        roles = [role.label.lower() for role in Role]
        parser.add_argument("--role", type=str.lower, choices=roles, default="coder", help="default %(default)s")
        parser.add_argument("--reconcile", action="store_true", help="print an address for OpenRefine instead")
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="in it; default %(default)s")

    def run(self, **options: Any) -> None:
        role, scope = Role[options["role"].upper()], Token.Scope.RECONCILE if options["reconcile"] else Token.Scope.API
        person, change = account_with_role(options["user"], role)
        if change:
            self.stderr.write(change, style_func=str)
        secret = make_token(person, "Made by command", role, scope)
        address = settings.PUBLIC_URL or f"http://{LOOPBACK}:{options['port']}"
        self.stdout.write(address + reverse("reconcile", args=[secret]) if options["reconcile"] else secret)
