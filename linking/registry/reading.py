"""Unpack a registry's file, and read ROR's dump: the zip, or the JSON file in it."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO

from linking.registry.knowledge import EXPECTED, BadRegistry, Entity, KnowledgeBase
from linking.registry.ror import read_ror

UNPACKED_BYTES = 1_000_000_000
_RELEASE = re.compile(r"v\d+(\.\d+)*-\d{4}-\d\d-\d\d")


def _no_table(content: bytes) -> list[Entity]:
    raise BadRegistry("It is not ROR's data dump. `curation.formats.registries.read_registry` reads tables too.")


def read_registry(source: Path | str | bytes, read_table: Callable[[bytes], list[Entity]] = _no_table) -> KnowledgeBase:
    """`read_table` gets whatever is not JSON, unpacked. Raises `BadRegistry`, whose message does not name the file."""
    name, content = ("", source) if isinstance(source, bytes) else (Path(source).name, Path(source).read_bytes())
    try:
        if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            name, content = _unzip(content)
        elif content.startswith(b"\x1f\x8b"):
            content = _within_limit(gzip.open(io.BytesIO(content)))  # type: ignore[arg-type]  # noqa: SIM115
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadRegistry("The archive is damaged, incomplete or locked. Download it again.") from error
    # A table's title may begin with a bracket too: "[Draft] Our funders".
    is_json = re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*(\{|\[[\s\0]*[{\]])", content)
    entities = read_ror(content) if is_json else read_table(content)
    if not entities:
        raise BadRegistry(f"It holds no records. {EXPECTED}")
    release = _RELEASE.search(name)
    return KnowledgeBase(entities, release[0] if release else "")


def _within_limit(file: IO[bytes]) -> bytes:
    with file:
        content = file.read(UNPACKED_BYTES + 1)
    if len(content) > UNPACKED_BYTES:
        raise BadRegistry(f"It unpacks to more than {UNPACKED_BYTES // 10**6:,} MB, the limit for a registry.")
    return content


def _unzip(content: bytes) -> tuple[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = [name for name in archive.namelist() if not PurePosixPath(name).name.startswith(".")]
    if "[Content_Types].xml" in names or "mimetype" in names:
        # Workbooks are zip files too.
        return "", content
    # Releases of 2024 and 2025 hold both schemas, and every release repeats its records as CSV.
    for endings in ("schema_v2.json", ".json", (".csv", ".tsv")):
        found = [name for name in names if name.lower().endswith(endings)]
        if len(found) > 1:
            raise BadRegistry(f"The archive holds both {found[0]} and {found[1]}. Give one of them.")
        if found:
            return found[0], _within_limit(archive.open(found[0]))
    raise BadRegistry(f"The archive holds no JSON or CSV file. {EXPECTED}")
