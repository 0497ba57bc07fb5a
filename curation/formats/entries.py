"""The files that a load is given: finding them in folders, and reading one whole within the limit."""

import io
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import IO

from curation.formats import limits
from curation.formats.characters import storable
from curation.formats.containers import Entry, is_hidden
from curation.formats.problems import BadInput
from curation.formats.tables import Source


def entries_at(paths: Iterable[Path]) -> list[Entry]:
    entries: dict[Path, Entry] = {}
    for path in paths:
        if not path.exists():
            raise BadInput(f"{path}: there is no such file or folder.")
        if not path.is_dir():
            entries[path.absolute()] = Entry(path.name, path.stat().st_size, partial(_open, path))
            continue
        for inner in sorted(path.rglob("*")):
            if not is_hidden(name := inner.relative_to(path).as_posix()) and inner.is_file():
                entry = Entry(name, inner.stat().st_size, partial(_open, inner), True, nested="/" in name)
                entries.setdefault(inner.absolute(), entry)
    if len({entry.name for entry in entries.values()}) < len(entries):
        for path, entry in entries.items():
            entries[path] = entry._replace(name=f"{path.parents[entry.name.count('/')].name}/{entry.name}")
    # A name in another encoding than the system's reaches Python as halves of characters.
    return [each._replace(name=storable(each.name)) for each in entries.values()]


def is_supplement(entry: Entry) -> bool:
    """A table below the top of a folder or archive may be any article's data, so its faults stop nothing."""
    return entry.nested or (entry.depth > 0 and entry.name.count("/") > 1)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def whole(entry: Entry, file: IO[bytes]) -> Source:
    check_size(entry, entry.size)
    # A packed file's size is only an estimate, and one read of it would be held twice.
    buffer = io.BytesIO()
    while buffer.tell() <= limits.UPLOAD_BYTES and buffer.write(file.read(10**6)):
        pass
    content = buffer.getvalue()
    check_size(entry, len(content))
    return Source(entry.name, content)


def check_size(entry: Entry, size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise BadInput(f"{entry.name}: it is larger than the limit of 500 MB.")
