"""Writing into a folder that may hold other people's files. A ledger says which are ours."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from vivant.errors import VivantError
from vivant.export.files.atomic import atomic_file, check_writable

LEDGER, _VERSION = ".vivant-web.json", 1


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def zipped(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    """An archive with no dates or owners, so that the same files give the same bytes."""
    stream, method = io.BytesIO(), zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, method, 9)
    return stream.getvalue()


def spans_in(archive: bytes) -> dict[str, tuple[int, int]]:
    """Where each file starts and ends in an archive that is not compressed."""
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        starts = {each: each.header_offset + len(each.FileHeader()) for each in opened.infolist()}
    return {each.filename: (start, start + each.file_size) for each, start in starts.items()}


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put `files` in place of an earlier export's. A file that was edited since is no longer ours.

    If any name is taken by a file that is not ours, nothing is written.
    """
    check_writable(folder / LEDGER)
    earlier = _read_ledger(folder)
    digests = {name: digest(content) for name, content in files.items()}
    present = {name: _digest_on_disk(folder, name) for name in {*earlier, *files}}
    for name in files:
        if present[name] not in (None, digests[name], *earlier.get(name, ())):
            cause = "has been changed since the export" if name in earlier else "is not Vivant's"
            raise VivantError(f"{folder / name} {cause}. Move it, or export to another folder.")
        check_writable(folder / name)
    # Until all is written either version may be there, so that an interrupted export can be redone.
    both = {name: [*earlier.get(name, ()), digests[name]] for name in files}
    _write_ledger(folder, earlier | both)
    for name, content in files.items():
        if present[name] != digests[name]:
            with atomic_file(folder / name) as draft:
                draft.write_bytes(content)
    for name in earlier.keys() - files.keys():
        if present[name] in earlier[name]:
            (folder / name).unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (folder / parent).rmdir()
    _write_ledger(folder, {name: [each] for name, each in digests.items()})


def _digest_on_disk(folder: Path, name: str) -> str | None:
    """None where there is nothing. A link, or what lies outside the folder, matches no digest."""
    path = folder / name
    if path.resolve() != folder.resolve() / name or not path.resolve().is_relative_to(
        folder.resolve()
    ):
        return ""
    if not path.exists():
        return None
    return digest(path.read_bytes()) if path.is_file() else ""


def _read_ledger(folder: Path) -> dict[str, list[str]]:
    path = folder / LEDGER
    if not path.exists():
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        ledger = json.loads(path.read_bytes())
        if ledger["version"] == _VERSION:
            return {name: list(filter(None, each)) for name, each in ledger["files"].items()}
    raise VivantError(f"{path} is damaged, or is a newer Vivant's. Export to another folder.")


def _write_ledger(folder: Path, files: Mapping[str, list[str]]) -> None:
    with atomic_file(folder / LEDGER) as draft:
        draft.write_text(json.dumps({"version": _VERSION, "files": files}, indent=1), "utf-8")
