"""Files that appear whole or not at all."""

import errno
import os
import platform
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from vivant.errors import VivantError

# Leaves room for a draft's prefix and suffix within the 255 bytes that a name may have.
_KEPT_OF_NAME = 48
_DRAFT = re.compile(r"\..+\.(?P<output>\w{8})\.(?P<host>\w{8})\.(?P<pid>\d{1,9})\.\w{8}\.part")
_open_drafts: set[str] = set()


def _checksum(name: str) -> str:
    return f"{zlib.crc32(os.fsencode(name)):08x}"


_HOST = _checksum(platform.node())


class NoRoom(VivantError):
    """A disk is full."""


@contextmanager
def naming_full_disk(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise NoRoom(f"There is no room to write {what} ({os.strerror(error.errno)}).") from None


def check_writable(output: Path) -> None:
    """Refuse now what would otherwise fail after all the work."""
    if output.is_dir():
        raise VivantError(f"{output} is a folder. Name a file.")
    folder = next(each for each in output.parents if each.exists())
    if not folder.is_dir():
        raise VivantError(f"{folder} is a file, so it cannot hold {output.name}.")
    for each in folder, output:
        if each.exists() and not os.access(each, os.W_OK):
            raise VivantError(f"There is no permission to write to {each}.")
    try:
        # This changes nothing, but Windows refuses it while another program has the file open.
        with suppress(FileNotFoundError):
            output.replace(output)
    except PermissionError:
        raise VivantError(f"{output} is open in another program. Close it there first.") from None


@contextmanager
def draft_beside(output: Path) -> Iterator[Path]:
    """A free name in the output's folder. Whatever is left under it is removed.

    Missing folders are made, and removed again if they end up empty.
    """
    made = [each for each in output.parents if not each.exists()]
    name = output.name[:_KEPT_OF_NAME]
    tag = f"{_checksum(output.name)}.{_HOST}.{os.getpid()}.{secrets.token_hex(4)}"
    draft = output.with_name(f".{name}.{tag}.part")
    _open_drafts.add(draft.name)
    try:
        _remove_abandoned(output)
        output.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    finally:
        _remove(draft)
        _open_drafts.discard(draft.name)
        for folder in made:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def atomic_file(output: Path) -> Iterator[Path]:
    """Write to the path given, and it replaces `output` if all goes well."""
    with draft_beside(output) as draft:
        yield draft
        # Without this, a power cut could leave the new name on an empty file.
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(output, draft)
        try:
            draft.replace(output)
        except PermissionError:
            others = (output.with_stem(f"{output.stem}-{number}") for number in count(2))
            kept = draft.replace(next(each for each in others if not each.exists()))
            raise VivantError(
                f"{output.name} is open in another program, so the new one is {kept.name}."
            ) from None


def _remove_abandoned(output: Path) -> None:
    """Clear what killed processes left. Another machine's draft of another file may be alive."""
    for draft in output.parent.glob(".*.part"):
        found = _DRAFT.fullmatch(draft.name)
        if not found or draft.name in _open_drafts:
            continue
        import psutil

        # In a container, every run may have the same process number.
        is_alive = int(found["pid"]) != os.getpid() and psutil.pid_exists(int(found["pid"]))
        if not is_alive if found["host"] == _HOST else found["output"] == _checksum(output.name):
            _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        with suppress(OSError):
            draft.unlink()
