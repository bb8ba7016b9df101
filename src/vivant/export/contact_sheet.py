"""Contact sheets: one scene many times over, by seed, by time or by one parameter."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vivant import limits
from vivant.errors import VivantError, unknown
from vivant.export.frames.source import FrameSource
from vivant.export.progress import Reporter
from vivant.export.spec import USUAL_SECONDS, RenderSpec, ending, varied_by
from vivant.paint.painters import make_painter
from vivant.paint.raster import Raster
from vivant.picture.constructors.shapes import rect
from vivant.picture.constructors.text import text
from vivant.picture.nodes import group
from vivant.privacy import without_folders
from vivant.scene.params import Param, Value
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings
from vivant.scene.stage import Size

USUAL_CELLS = 24
# Cells are sized so that the sheet fills about this many pixels across, on a wide screen.
_SHEET_WIDTH, _SCREEN_SHAPE = 2400, 16 / 9
_GAP, _LABEL_BAND, _LABEL_SIZE = 12, 34, 20
_PAPER, _INK = "#1c1d21", "#e4e4e8"
# Behind what is clear: squares of this side, in greys on which both black and white show.
_CHECK, _GREYS = 10, (150, 170)
_RANGE = re.compile(r"(.+?)\s*\.\.\s*([^.].*?|\.\d+)(?:\s*/\s*(\d{1,9}))?")


@dataclass(frozen=True)
class ContactSheet:
    """What varies, "seed", "time" or a parameter, and its value in each cell."""

    over: str | Param
    values: list[Value]

    @property
    def name(self) -> str:
        return self.over if isinstance(self.over, str) else self.over.name

    @property
    def shows_images(self) -> bool:
        return isinstance(self.over, Param) and self.over.kind == "image"

    def label(self, value: Value, folder: Path) -> str:
        """The flag that makes a cell again, so that it can be typed as it stands."""
        shown = Path(str(value)).name if self.shows_images else value
        shown = f"{shown:.12g}" if isinstance(shown, float) else shown
        if isinstance(self.over, Param):
            return f"{self.name}={without_folders(str(shown), folder)}"
        return f"--{'at' if self.over == 'time' else 'seed'} {shown}"


def read_sheet(written: str, scene: Scene, spec: RenderSpec) -> ContactSheet:
    """From `NAME`, `NAME=A,B,C`, `NAME=LOW..HIGH` or `NAME=LOW..HIGH/CELLS`."""
    word, given = varied_by(written), written.partition("=")[2].strip()
    declared = {name.casefold(): each for name, each in scene.parameters.items()}
    over = declared.get(word, word)
    if isinstance(over, str) and over not in ("seed", "time"):
        raise unknown("thing to vary", word, ["seed", "time", *scene.parameters])
    kind = over if isinstance(over, Param) else Param(over, "number", 0, 0, whole=over == "seed")
    if not given:
        values = _usual(over, scene, spec)
    elif kind.kind == "number" and (span := _RANGE.fullmatch(given)):
        low, high = (float(str(kind.parse(end))) for end in (span[1], span[2]))
        every_seed = int(abs(high - low)) + 1 if over == "seed" else USUAL_CELLS
        values = _spread(low, high, int(span[3] or every_seed), kind.whole)
    else:
        # A comma inside brackets is part of a colour.
        values = [kind.parse(each.strip()) for each in re.split(r",(?![^(]*\))", given)]
    limits.SHEET_CELLS.check(len(values))
    return ContactSheet(over, values)


def _usual(over: str | Param, scene: Scene, spec: RenderSpec) -> list[Value]:
    if over == "seed":
        return list(range(spec.seed, spec.seed + USUAL_CELLS))
    if isinstance(over, str):
        end = ending(spec.run(scene))
        length = end[1] if end else spec.stage.loop or USUAL_SECONDS
        return _spread(0, length * (1 - 1 / USUAL_CELLS), USUAL_CELLS, whole=False)
    if over.kind in ("choice", "flag"):
        return list(over.choices or (False, True))
    if over.kind != "number" or over.low is None or over.high is None:
        raise VivantError(f"Say which values of {over.name} to show, as in {over.name}=A,B,C.")
    return _spread(over.low, over.high, USUAL_CELLS, over.whole)


def _spread(low: float, high: float, count: int, whole: bool) -> list[Value]:
    """Evenly spaced values, rounded to what a label can say exactly."""
    limits.SHEET_CELLS.check(count)
    digits = 2 - math.floor(math.log10(abs(high - low) / max(count, 1) or 1))
    values = np.linspace(low, high, max(count, 1)).tolist()
    rounded = (round(each) if whole else round(each, digits) for each in values)
    least, most = sorted((low, high))
    return list(dict.fromkeys(each if whole else min(max(each, least), most) for each in rounded))


def paint_sheet(
    sheet: ContactSheet, scene: Scene, spec: RenderSpec, asked: Settings, reporter: Reporter
) -> Raster:
    """Each cell is the size asked for, or else a thumbnail of the scene at its own size."""
    count = reporter.total = len(sheet.values)
    columns = _columns(count, spec.size)
    rows = math.ceil(count / columns)
    is_sized = asked.dpi if asked.paper else asked.size is not None
    scale = 1 if is_sized else min(1, _SHEET_WIDTH / (columns * spec.size[0]))
    width, height = (max(1, round(side * scale)) for side in spec.size)
    across, down = width + _GAP, height + _LABEL_BAND
    size = columns * across + _GAP, rows * down + _GAP
    limits.CANVAS_SIDE.check(max(size))
    corners = [(_GAP + i % columns * across, _GAP + i // columns * down) for i in range(count)]
    labels = [sheet.label(value, scene.assets.folder) for value in sheet.values]
    # Source Sans takes about half an em for each character.
    em = min(_LABEL_SIZE, max(9, 2 * width / max(map(len, labels))))
    page = make_painter("cpu", size).paint(
        group(
            rect(0, 0, *size, fill=_PAPER),
            *(
                text(label, (x, y + height + _LABEL_SIZE + 1), em, _INK).clip(
                    rect(x, y + height, width, _LABEL_BAND)
                )
                for label, (x, y) in zip(labels, corners, strict=True)
            ),
        )
    )
    spec = replace(spec, encoding=replace(spec.encoding, size=(width, height)))
    cell = _cell_painter(sheet, scene, spec, reporter.pulse)
    down_by, across_by = np.indices((height, width, 1))[:2] // _CHECK
    checks = np.choose((down_by + across_by) % 2, _GREYS)
    for value, (x, y) in zip(sheet.values, corners, strict=True):
        pixels = cell(value)
        behind = (checks * (255 - pixels[..., 3:]) + 127) // 255
        page[y : y + height, x : x + width, :3] = pixels[..., :3] + behind
        reporter.advance()
    return page


def _cell_painter(
    sheet: ContactSheet, scene: Scene, spec: RenderSpec, pulse: Callable[[], None]
) -> Callable[[Value], Raster]:
    # Times share one source, so that a simulation steps through them once.
    source = FrameSource(scene, spec, pulse)

    def paint(value: Value) -> Raster:
        if isinstance(sheet.over, Param):
            varied = replace(spec, values={**spec.values, sheet.name: value})
        elif sheet.over == "seed":
            varied = replace(spec, seed=int(str(value)))
        else:
            source.spec = replace(spec, timing=replace(spec.timing, start=float(str(value))))
            return source.frame(0)
        return FrameSource(scene, varied, pulse).frame(0)

    return paint


def _columns(count: int, cell: Size) -> int:
    """As many as bring the sheet nearest to a screen's shape, with few places left empty."""

    def misfit(columns: int) -> float:
        rows = math.ceil(count / columns)
        shape = columns * cell[0] / (rows * cell[1])
        return abs(math.log(shape / _SCREEN_SHAPE)) + 2 * (columns * rows - count) / columns

    return min(range(1, count + 1), key=misfit)
