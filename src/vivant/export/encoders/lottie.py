"""Lottie as plain JSON, and as dotLottie: the same in a zip archive, with a manifest."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import vivant
from vivant.export.formats import Encoding
from vivant.picture.nodes import Picture

_NAME = "animation"
ANIMATION = f"a/{_NAME}.json"
_REQUIRED = {"w", "h", "fr", "ip", "op", "layers"}


def write_json(pictures: Iterator[Picture], file: BinaryIO, encoding: Encoding) -> None:
    file.write(_animation(pictures, encoding))


def write_archive(pictures: Iterator[Picture], file: BinaryIO, encoding: Encoding) -> None:
    manifest = {"version": "2", "generator": f"Vivant {vivant.__version__}"}
    listing = json.dumps(manifest | {"animations": [{"id": _NAME}]}).encode()
    entries = {"manifest.json": listing, ANIMATION: _animation(pictures, encoding)}
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in entries.items():
            entry = zipfile.ZipInfo(name)  # It has no date, so the same scene gives the same file.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=9)


def is_lottie(file: Path) -> bool:
    """Whether a file is a Lottie animation in JSON, from any program."""
    with suppress(OSError, ValueError, RecursionError):
        found = json.loads(file.read_bytes())
        return isinstance(found, dict) and found.keys() >= _REQUIRED
    return False


def _animation(pictures: Iterator[Picture], encoding: Encoding) -> bytes:
    from vivant.export.lottie import lottie

    # A still is one frame, at its finest.
    fps = encoding.count / encoding.seconds if encoding.seconds else float(encoding.fps)
    quality = encoding.quality if encoding.seconds else 100
    text = lottie(
        pictures,
        encoding.size,
        fps,
        metadata=encoding.recipe,
        quality=quality,
        posters=encoding.posters,
    )
    return text.encode()
