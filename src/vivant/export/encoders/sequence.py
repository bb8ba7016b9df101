"""PNG sequences. A chunk of one is a tar of its frames."""

import glob
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from vivant.errors import VivantError
from vivant.export.encoders import png
from vivant.export.files.atomic import draft_beside
from vivant.export.files.signals import uninterrupted
from vivant.export.formats import FRAME_NUMBER, Encoding
from vivant.export.frames.pipeline import in_order
from vivant.export.recipes.recipe import read_recipe
from vivant.paint.raster import Raster


def write(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    jobs = (partial(png.encode, frame.copy(), encoding.recipe, encoding.dpi) for frame in frames)
    with tarfile.open(fileobj=file, mode="w") as archive:
        for index, data in enumerate(in_order(jobs, encoding.threads)):
            entry = tarfile.TarInfo(f"{index}.png")
            entry.size = len(data)
            archive.addfile(entry, BytesIO(data))


def frame_file(pattern: Path, number: int) -> Path:
    name = FRAME_NUMBER.sub(lambda found: str(number).zfill(int(found[1] or 0)), pattern.name)
    return pattern.with_name(name)


def replaced_frames(pattern: Path, count: int) -> list[Path]:
    """The files that a sequence of `count` frames overwrites, or removes as an earlier film's."""
    return [file for number, file in _present(pattern) if number < count or _is_frame(file)]


def _present(pattern: Path) -> Iterator[tuple[int, Path]]:
    before, _, after = FRAME_NUMBER.split(pattern.name)
    for file in sorted(pattern.parent.glob(f"{glob.escape(before)}*{glob.escape(after)}")):
        digits = file.name[len(before) : len(file.name) - len(after)]
        if digits.isdecimal() and file == frame_file(pattern, int(digits)) and file.is_file():
            yield int(digits), file


def _is_frame(file: Path) -> bool:
    with suppress(VivantError, OSError):
        return "duration" in read_recipe(file)
    return False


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
        earlier = replaced_frames(output, encoding.count)
        with uninterrupted():
            for file in earlier:
                file.unlink()
            for number in range(encoding.count):
                (folder / str(number)).replace(frame_file(output, number))
    others = (file for number, file in _present(output) if number >= encoding.count)
    return [f"{file.name} is no frame of Vivant's, so it stays." for file in islice(others, 1)]
