"""The `coi` command. Django's own commands work too, but are not listed."""

import gc
import io
import os
import sys
from difflib import get_close_matches
from textwrap import shorten

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from coi_site import __version__

# Listed first, in the order in which a newcomer needs them.
FIRST = ("demo", "serve", "load", "recluster", "retrain", "export")


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name == "help" and arguments:
        name, arguments = arguments[0], ["--help"]
    os.environ["DJANGO_SETTINGS_MODULE"] = "coi_site.settings"
    if name == "demo":
        os.environ["COI_DEMO"] = "1"
    # A console that lacks a name's letters must not stop a command.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Loading and clustering make millions of small tuples, and the default would look for cycles every 700.
    gc.set_threshold(100_000)
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if name in ("help", "--help", "-h"):
        print(_usage())
    elif name in ("version", "--version"):
        print(f"COI Curator {__version__}")
    elif name.replace("-", "_") in get_commands():
        execute_from_command_line(["coi", name.replace("-", "_"), *arguments])
    else:
        hint = "".join(f" Did you mean {match}?" for match in get_close_matches(name, _own_commands(), n=1))
        sys.exit(f"There is no command “{name}”.{hint} Use --help for the list.")


def _own_commands() -> list[str]:
    names = {name for name, app in get_commands().items() if not app.startswith("django")}
    return [name for name in FIRST if name in names] + sorted(names.difference(FIRST))


def _usage() -> str:
    lines = ["usage: coi COMMAND [OPTIONS]", ""]
    for name in _own_commands():
        summary = load_command_class(get_commands()[name], name).help.partition(". ")[0].rstrip(".")
        lines.append(f"  {name:<20}{shorten(summary, 100)}")
    return "\n".join([*lines, "", "coi COMMAND --help describes one command."])
