"""PNG sequences. A chunk of one is a tar of its frames."""

import shutil
import tarfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from vivant.errors import VivantError
from vivant.export.atomic import draft_beside
from vivant.export.encoders import png
from vivant.export.formats import FRAME_NUMBER, Encoding
from vivant.export.pipeline import in_order
from vivant.export.signals import uninterrupted
from vivant.paint.raster import Raster


def write(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    jobs = (partial(png.encode, frame.copy(), encoding.recipe) for frame in frames)
    with tarfile.open(fileobj=file, mode="w") as archive:
        for index, data in enumerate(in_order(jobs, encoding.threads)):
            entry = tarfile.TarInfo(f"{index}.png")
            entry.size = len(data)
            archive.addfile(entry, BytesIO(data))


def frame_file(pattern: Path, number: int) -> Path:
    name = FRAME_NUMBER.sub(lambda found: str(number).zfill(int(found[1] or 0)), pattern.name)
    return pattern.with_name(name)


def join(chunks: list[tuple[range, Path]], output: Path, encoding: Encoding) -> list[str]:
    """Unpack every frame beside the output, and only then give each its name."""
    with draft_beside(output) as folder:
        folder.mkdir()
        for numbers, chunk in chunks:
            with tarfile.open(chunk) as archive:
                for number, entry in zip(numbers, archive, strict=True):
                    if frame_file(output, number).is_dir():
                        raise VivantError(f"{frame_file(output, number)} is a folder.")
                    source = archive.extractfile(entry)
                    assert source is not None
                    with (folder / str(number)).open("wb") as target:
                        shutil.copyfileobj(source, target)
        with uninterrupted():
            for number in range(encoding.count):
                (folder / str(number)).replace(frame_file(output, number))
    later = frame_file(output, encoding.count)
    if not later.exists():
        return []
    return [f"{later.name} and any after it are left from before, and are not part of this render."]
