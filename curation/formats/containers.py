"""Files wherever they lie: on disk, in memory, or in a zip, tar or gzip file. None is unpacked to a path."""

import gzip
import io
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from curation.formats import limits
from curation.formats.backup_file import MANIFEST
from curation.formats.characters import storable
from curation.formats.problems import BadInput, UnknownKind

# What the libraries raise for a damaged, encrypted or unreadable file.
UNREADABLE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError, RuntimeError)
_DEEPEST = 4
_SAMPLE_BYTES = 16_000_000


class Entry(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    # Found in a folder or archive, and so skipped if it is of an unknown kind.
    optional: bool = False
    # How many archives are around it.
    depth: int = 0
    # Below the folder that was named, where only files of articles are looked for.
    nested: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def is_hidden(name: str) -> bool:
    """Hidden files, Excel's lock files and a Mac's resource forks are nobody's data."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


class Unpacker:
    """Holds all that one load unpacks to the limit."""

    def __init__(self) -> None:
        self._left = limits.UNPACKED_BYTES

    def members(self, entry: Entry, file: IO[bytes], opening: bytes) -> Iterator[Entry] | None:
        """None if it is no archive. Each member must be read before the next is asked for."""
        if opening.startswith(b"\x1f\x8b"):
            unpack = self._gzip
        elif opening[257:262] == b"ustar":
            unpack = self._tar
        elif opening.startswith((b"PK\x03\x04", b"PK\x05\x06")) and not _is_document(entry, opening):
            unpack = self._zip
        else:
            return None
        if entry.depth == _DEEPEST:
            raise BadInput(f"{entry.name}: this is past the limit of {_DEEPEST} archives within one another.")
        return unpack(entry._replace(depth=entry.depth + 1), file)

    def spend(self, name: str, size: int) -> None:
        self.expect(name, size)
        self._left -= size

    def expect(self, name: str, size: int) -> None:
        if size > self._left:
            raise BadInput(f"{name}: it unpacks to more than the limit of 5 GB.")

    def _gzip(self, entry: Entry, file: IO[bytes]) -> Iterator[Entry]:
        # A gzip file does not state a size past 4 GB, so its start stands for the whole until it is read.
        packed, sampler = file.read(_SAMPLE_BYTES // 8), zlib.decompressobj(wbits=31)
        unpacked = len(sampler.decompress(packed, _SAMPLE_BYTES))
        size = entry.size * unpacked // (len(packed) - len(sampler.unused_data or sampler.unconsumed_tail))
        self.expect(entry.name, size)

        def unpack() -> IO[bytes]:
            file.seek(0)
            return io.BufferedReader(_Metered(gzip.GzipFile(fileobj=file), partial(self.spend, entry.name)))

        yield entry._replace(size=size, open=unpack)

    def _tar(self, entry: Entry, file: IO[bytes]) -> Iterator[Entry]:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            for member in archive:
                self.expect(entry.name, member.size)
                if member.isreg() and not member.issparse() and not is_hidden(member.name):
                    yield _member(entry, storable(member.name), member.size, partial(_tar_member, archive, member))

    def _zip(self, entry: Entry, file: IO[bytes]) -> Iterator[Entry]:
        with TemporaryFile() as copy:
            if entry.depth > 1:
                # A zip is read from its end, and going back in a packed stream means unpacking it again.
                shutil.copyfileobj(file, copy)
            archive = zipfile.ZipFile(copy if entry.depth > 1 else file)
            if MANIFEST in archive.namelist():
                raise UnknownKind(f"{entry.name}: this is a backup. `coi restore` opens it.")
            # zipfile yields no more of a member than the size that is stated.
            self.spend(entry.name, sum(member.file_size for member in archive.infolist()))
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.is_dir() and not is_hidden(member.filename):
                    yield _member(entry, member.filename, member.file_size, partial(archive.open, member))


def _tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes] | None:
    # Readers return to a file's start, and going back in a packed stream means unpacking it all again.
    file = archive.extractfile(member)
    return io.BytesIO(file.read()) if file and member.size < _SAMPLE_BYTES else file


def _member(archive: Entry, name: str, size: int, open_it: Callable[[], Any]) -> Entry:
    return archive._replace(name=f"{archive.name}/{name}", size=size, open=open_it, optional=True)


def _is_document(entry: Entry, opening: bytes) -> bool:
    """Workbooks are zip files too."""
    signs = (b"[Content_Types].xml", b"_rels/.rels", b"xl/work", b"docProps/", b"opendocument")
    named = entry.suffix in (".xlsx", ".xlsm", ".ods")
    return named or (entry.suffix not in (".zip", ".meca") and any(sign in opening for sign in signs))


class _Metered(io.RawIOBase):
    """Reports each byte the first time that it is reached."""

    def __init__(self, file: gzip.GzipFile, spend: Callable[[int], None]) -> None:
        self._file, self._spend, self._reached = file, spend, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_SET:
            self._reach(offset)
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer)
        self._reach(self._file.tell())
        return count

    def _reach(self, position: int) -> None:
        self._spend(max(0, position - self._reached))
        self._reached = max(position, self._reached)
