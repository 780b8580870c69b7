"""Read a zip that cannot be trusted, in bounded memory."""

import re
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.intake import limits
from autograder.intake.limits import Budget, Refused

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_INDEX_ENTRY = b"PK\x01\x02"
_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, OverflowError)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, RuntimeError) as error:  # RuntimeError: a feature that zipfile lacks
        raise Refused("is damaged or incomplete") from error


class _IndexGuard:
    """Checks the size of the table of contents as `ZipFile` reads it, before it is parsed."""

    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream = stream
        self.budget: Budget | None = budget

    def read(self, size: int = -1) -> bytes:
        if self.budget is None:
            return self._stream.read(size)
        if size > limits.INDEX_BYTES:
            most = limits.INDEX_BYTES // limits.MB
            raise Refused(f"has a list of files longer than the limit of {most} MB")
        data = self._stream.read(size)
        Budget(self.budget.max_files, 0).spend(data.count(_INDEX_ENTRY), 0)
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def open_zip(stream: IO[bytes], budget: Budget) -> tuple[ZipFile, list[tuple[str, ZipInfo]]]:
    """Open a zip and list its files, unless it is unsafe or holds more than the budget allows."""
    guard: Any = _IndexGuard(stream, budget)
    with _refusing_damage():
        archive = ZipFile(guard)
    guard.budget = None
    return archive, _members(archive, budget)


def _members(archive: ZipFile, budget: Budget) -> list[tuple[str, ZipInfo]]:
    """Return each file's path and entry, or refuse the whole zip if any entry is unsafe."""
    members = []
    for info in archive.infolist():
        path = _decoded_name(info).replace("\\", "/")
        if path.strip("/"):
            _check(path, info)
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if parts and not path.endswith("/"):
            members.append(("/".join(parts), info))
    budget.spend(len(members), sum(info.file_size for _, info in members))
    return members


def _decoded_name(info: ZipInfo) -> str:
    # macOS and Java write UTF-8 names without the flag, which zipfile then reads as cp437.
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _check(path: str, info: ZipInfo) -> None:
    shown = repr(path[:200])
    if ".." in path.split("/") or re.match(r"/|[A-Za-z]:/", path):
        raise Refused(f"holds a path that climbs out of it, {shown}")
    if stat.S_ISLNK(info.external_attr >> 16):
        raise Refused(f"holds a link, {shown}")
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise Refused(f"holds a file encrypted with a password, {shown}")
    check_path_size(path)


def check_path_size(path: str) -> None:
    if path.count("/") > limits.FOLDER_DEPTH:
        raise Refused(f"nests folders deeper than the limit of {limits.FOLDER_DEPTH}")
    if len(path) > limits.PATH_LENGTH:
        raise Refused(f"holds a path longer than the limit of {limits.PATH_LENGTH:,} characters")


def check_expansion(members: list[tuple[str, ZipInfo]], packed: int) -> None:
    """Refuse a zip bomb. A file that is only large, such as a video, affects one attempt."""
    too_much = f"past the limit of {limits.EXPANSION} times its packed size"
    for name, info in members:
        if info.file_size > max(limits.FILE_BYTES, limits.EXPANSION * info.compress_size):
            size = info.file_size // limits.MB
            raise Refused(f"holds {name!r}, which unpacks to {size:,} MB, {too_much}")
    unpacked = sum(info.file_size for _, info in members)
    if unpacked > max(limits.BOMB_BYTES, limits.EXPANSION * packed):
        raise Refused(f"unpacks to {unpacked // limits.MB:,} MB, {too_much}")


def chunks(archive: ZipFile, info: ZipInfo) -> Iterator[bytes]:
    """Yield a member's bytes, and refuse it unless they match its checksum and declared size."""
    # zipfile stops at the declared size, but bounds its memory only for these two methods,
    # and only when it is asked for a piece at a time.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Refused("is compressed by an unusual method (zip it again with the default one)")
    with _refusing_damage(), archive.open(info) as member:
        size = 0
        while chunk := member.read(limits.MB):
            size += len(chunk)
            yield chunk
        if size != info.file_size:
            raise Refused("is damaged or incomplete")
