"""What the commands that work on a list of names share."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linking.registry.linker import RegistryLinker

REGISTRY_HELP = "ROR's data dump, or a table with id and name"


def open_registry(path: Path) -> "RegistryLinker":
    from curation.formats.registries import read_registry
    from linking.registry.linker import RegistryLinker

    return RegistryLinker(read_registry(path))
