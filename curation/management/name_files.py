"""What the commands that work on a list of names share."""

from pathlib import Path
from typing import TYPE_CHECKING

from curation.errors import Refused
from curation.formats.output import format_for

if TYPE_CHECKING:
    from linking.registry.linker import RegistryLinker

REGISTRY_HELP = "ROR's data dump, or a table with id and name"


def check_out(out: Path, names: Path, registry: Path | None) -> None:
    format_for(out)
    for what, path in (("the list of names", names), ("the registry", registry)):
        if path and out.exists() and out.samefile(path):
            raise Refused(f"{out}: this is {what} itself. Give --out another file.")


def open_registry(path: Path) -> "RegistryLinker":
    from curation.formats.registries import read_registry
    from linking.registry.linker import RegistryLinker

    return RegistryLinker(read_registry(path))
