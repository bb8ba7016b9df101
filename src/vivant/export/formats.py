"""The formats, and the one contract that an exporter keeps.

An exporter is a function ``write(frames, file, encoding)``. It takes frames one at a time and
writes to an open file, which may be in memory. It knows nothing of scenes, threads or workers.
A raster is its own to change, until it asks for the next. To add a format, add a row to `FORMATS`.
"""

import importlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Flag, auto
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypeAlias

from vivant.errors import VivantError, unknown
from vivant.scene.sizes import Paper
from vivant.scene.stage import Size

USUAL_QUALITY = 80
# Each lossy format says what its own setting is at these values of `--quality`.
QUALITY_MARKS = (1, 50, USUAL_QUALITY, 100)
FRAME_NUMBER = re.compile(r"%(\d{0,2})d(?![a-z])")


@dataclass(frozen=True)
class Soundtrack:
    """The part of a sound file that goes with an output's frames. All are in seconds.

    With a `fade` it begins that far past `start`, and cross-fades as the frames do.
    """

    file: Path
    start: float
    fade: float = 0.0
    period: float | None = None  # after which the sound repeats
    ends: bool = False  # whether it is over where the fade would begin, and so needs none


@dataclass(frozen=True)
class Encoding:
    """All that an exporter is told."""

    size: Size
    fps: Fraction
    count: int  # frames in the whole output
    seconds: float  # how long they last together; 0 for a still
    quality: int = USUAL_QUALITY
    recipe: str = ""
    opaque: bool = False  # whether every pixel is sure to be
    matte: Literal["black", "white"] = "white"  # behind what is clear, where nothing can be
    threads: int = 1
    soundtrack: Soundtrack | None = None
    plays: int | None = None  # after which it holds its last frame; None is for ever
    posters: tuple[int, ...] = (0,)  # frames for `poster.best_of` to choose from
    paper: Paper | None = None
    dpi: float | None = None

    def ticks(self, frame: int, per_second: int) -> int:
        """How long a frame lasts on a coarse clock. Together they make the whole length exactly."""
        total = max(round(self.seconds * per_second), 2)
        return total * (frame + 1) // self.count - total * frame // self.count


Writer: TypeAlias = Callable[[Iterator[Any], BinaryIO, Encoding], None]


class Holds(Flag):
    """What a format can hold. Ask as in ``Holds.SOUND in format.holds``."""

    STILL = auto()
    MOTION = auto()
    ALPHA = auto()
    SOUND = auto()
    SHAPES = auto()  # Its exporter takes Pictures, and no painter runs.
    MOTION_BLUR = auto()
    KEPT_PAINT = auto()  # as it builds up, from frame to frame
    CONTACT_SHEET = auto()
    PLAYS = auto()  # how often it is to play
    POSTER = auto()
    TRUE_SIZE = auto()


@dataclass(frozen=True)
class Format:
    name: str
    writer: str  # as "module.function", imported only when used
    holds: Holds
    lossy: bool = True
    usual_fps: int = 30
    most_fps: int = 1000
    most_side: int | None = None
    # For those rendered in chunks: what joins them, and about how many bytes a pixel takes.
    joiner: str | None = None
    density: float = 0.0

    def takes_quality(self, still: bool) -> bool:
        """A still of shapes is exact. Only their motion is approximated."""
        return self.lossy and not (Holds.SHAPES in self.holds and still)

    @property
    def write(self) -> Writer:
        found: Writer = _function(self.writer)
        return found

    @property
    def join(self) -> Callable[[list[tuple[range, Path]], Path, Encoding], list[str]]:
        """Makes the output of its chunks, whole or not at all. Returns notes for the user."""
        assert self.joiner
        found: Callable[..., list[str]] = _function(self.joiner)
        return found


_IMAGE = Holds.STILL | Holds.ALPHA | Holds.MOTION_BLUR | Holds.CONTACT_SHEET
_FRAMES = Holds.MOTION | Holds.MOTION_BLUR | Holds.KEPT_PAINT
_VIDEO = _FRAMES | Holds.SOUND
_VECTOR = Holds.STILL | Holds.ALPHA | Holds.SHAPES
_ANIMATED_IMAGE = _IMAGE | _FRAMES | Holds.PLAYS
_TRACKS = _VECTOR | Holds.MOTION | Holds.POSTER
SEQUENCE = Format(
    "A PNG sequence",
    "sequence.write",
    _FRAMES | Holds.ALPHA | Holds.TRUE_SIZE,
    lossy=False,
    joiner="sequence.join",
    density=0.5,
)
FORMATS = {
    ".png": Format("PNG", "png.write", _IMAGE | Holds.TRUE_SIZE, lossy=False),
    ".mp4": Format("MP4", "video.write_mp4", _VIDEO, joiner="containers.join_mp4", density=0.03),
    ".webm": Format(
        "WebM",
        "video.write_webm",
        _VIDEO | Holds.ALPHA,
        joiner="containers.join_webm",
        density=0.03,
    ),
    ".mov": Format(
        "MOV", "video.write_mov", _VIDEO | Holds.ALPHA, joiner="containers.join_mov", density=0.7
    ),
    # Browsers slow down any frame of GIF or WebP that lasts a hundredth of a second or less.
    ".gif": Format("GIF", "gif.write", _ANIMATED_IMAGE, usual_fps=25, most_fps=50),
    ".webp": Format("WebP", "webp.write", _ANIMATED_IMAGE, most_fps=90, most_side=16_383),
    ".svg": Format("SVG", "vector.write_svg", _TRACKS | Holds.PLAYS | Holds.TRUE_SIZE),
    ".json": Format("Lottie", "lottie.write_json", _TRACKS),
    ".lottie": Format("dotLottie", "lottie.write_archive", _TRACKS),
    ".pdf": Format("PDF", "vector.write_pdf", _VECTOR | Holds.TRUE_SIZE, lossy=False),
}


def suffixes_holding(what: Holds) -> str:
    """For a message, as in ".png, .gif or .webp"."""
    *others, last = (suffix for suffix, each in FORMATS.items() if what in each.holds)
    return f"{', '.join(others)} or {last}" if others else last


def format_of(output: Path) -> Format:
    """The format that a file's name asks for."""
    suffix = output.suffix.lower()
    if not suffix:
        raise VivantError(
            f"The output's extension picks its format, and {str(output)!r} has none. "
            f"Choose from: {', '.join(FORMATS)}."
        )
    if suffix not in FORMATS:
        raise unknown("format", suffix, FORMATS)
    numbers = len(FRAME_NUMBER.findall(output.name))
    if numbers and (suffix != ".png" or numbers > 1):
        raise VivantError("A sequence is PNG, with one frame number, as in frames/%05d.png.")
    return SEQUENCE if numbers else FORMATS[suffix]


def _function(name: str) -> Any:
    module, _, function = name.partition(".")
    return getattr(importlib.import_module(f"{__package__}.encoders.{module}"), function)
