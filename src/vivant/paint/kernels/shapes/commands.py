"""A run of draws and layers as a table of numbers, and the calls that paint it."""

import struct
import threading
from collections.abc import Iterable
from typing import Any, cast, get_args

import numpy as np

from vivant.geometry.path import Path
from vivant.geometry.paths.arcs import arc_cubics
from vivant.geometry.transform import Transform
from vivant.geometry.verbs import CLOSE, CUBIC, MOVE
from vivant.paint.kernels.placements import with_placements
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.backdrop import NO_BACKDROP, backdrop_words
from vivant.paint.kernels.shading.gradient import NO_RAMP, ramp_of
from vivant.paint.kernels.shapes import layout
from vivant.paint.kernels.shapes.bands import paint_bands, scratch_for
from vivant.paint.kernels.shapes.edges import place_commands
from vivant.paint.kernels.shapes.layout import ON_LAYER, ON_TARGET, Gradients, Placed
from vivant.paint.kernels.threads import run_together
from vivant.paint.plan.display_list import Draw, Item
from vivant.paint.raster import Raster, box_of
from vivant.picture.color import WHITE, Color
from vivant.picture.effects import BLEND_MODES, Silhouette
from vivant.picture.outlines import Outline, Oval, Rect
from vivant.picture.style import Cap, Join

# The parts of a command, in the order of its columns. Its placement comes after the first.
_outline, _ink, _pen = (struct.Struct(f"{count}d").pack for count in (9, 6, 5))
_gradient = struct.Struct("9d").pack
_NO_OUTLINE, _NO_PEN = _outline(*[0] * 9), _pen(0, 0, 0, 0, 0)
_MODES, _CAPS, _JOINS = (
    {name: number for number, name in enumerate(names)}
    for names in (BLEND_MODES, get_args(Cap), get_args(Join))
)
# In eighths, whose cubics stay within a hundredth of a pixel of a circle that fills the frame.
_EIGHTHS = [arc_cubics(n * np.pi / 4, np.pi / 4) for n in range(8)]
_UNIT_OUTLINES = Path.join(
    Path.rect(0, 0, 1, 1),
    Path.polyline([(0, 0), (1, 1)]),
    Path([MOVE, *[CUBIC] * 8, CLOSE], np.vstack([(1, 0), *_EIGHTHS])),
)
# Edges that are placed and painted at a time, which bounds memory.
_EDGES = 1 << 17
# Painting this much takes about as long as waking a thread.
_EFFORT_OF_THREAD = 200_000
_COPIED_FOR_EACH_PAINTED = 4


class _Encoder:
    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self.verbs, self.points = [_UNIT_OUTLINES.verbs], [_UNIT_OUTLINES.points]
        self._verb, self._point = len(_UNIT_OUTLINES.verbs), len(_UNIT_OUTLINES.points)
        self._ramps, self._stop, self._places = [NO_RAMP], 0, list[bytes]()

    def add(self, item: Any, place: bytes) -> None:
        transform = item.transform
        if type(item) is Draw:
            self._add_shape(item[0], transform, place, ON_TARGET, item[3], _MODES[item[4]], 0.0)
            return
        shapes, sigma, recolor, clip, _, alpha, mode, _, _ = item.effects
        sigma = sigma and sigma * transform.stretch
        for shape in shapes:
            self._add_shape(shape, transform, place, ON_LAYER, 1.0, 0, sigma)
        role = layout.RECOLORED if type(recolor) is Silhouette else layout.TINTED
        red, green, blue, _ = WHITE if recolor is None else recolor.color
        outline = _NO_OUTLINE if clip is None else self._outline_of(clip)
        pen = _pen(0, 0, 0, 0, sigma) if sigma else _NO_PEN
        self.parts += outline, place, _ink(role, red, green, blue, alpha, _MODES[mode]), pen

    def _add_shape(
        self,
        shape: Any,
        transform: Transform,
        place: bytes,
        role: int,
        alpha: float,
        mode: int,
        sigma: float,
    ) -> None:
        outline = self._outline_of(shape.outline)
        if (fill := shape.fill) is not None:
            pen = _pen(0, 0, 0, 0, sigma) if sigma else _NO_PEN
            self.parts += outline, place, self._ink_of(fill, transform, role, alpha, mode), pen
        if (stroke := shape.stroke) is not None:
            cap, join = _CAPS[stroke.cap], _JOINS[stroke.join]
            pen = _pen(stroke.width, cap, join, stroke.miter_limit, sigma)
            ink = self._ink_of(stroke.fill, transform, role, alpha, mode)
            self.parts += outline, place, ink, pen

    def _ink_of(self, fill: Any, transform: Transform, role: int, alpha: float, mode: int) -> bytes:
        if type(fill) is Color:
            red, green, blue, cover = fill
            return _ink(role, red, green, blue, cover * alpha, mode)
        ramp, to_ramp, is_radial = ramp_of(fill, transform, 1.0)
        first, self._stop = self._stop, self._stop + len(ramp)
        self._ramps.append(ramp)
        self._places.append(_gradient(*to_ramp, first, self._stop, is_radial))
        kind = layout.ADDED_GRADIENT if mode else layout.GRADIENT
        return _ink(role, len(self._places) - 1, 0, 0, alpha, kind)

    def gradients(self) -> Gradients:
        places = np.frombuffer(b"".join(self._places)).reshape(-1, 9)
        return Gradients(np.concatenate(self._ramps), places)

    def _outline_of(self, it: Outline) -> bytes:
        if type(it) is Oval:
            return _outline(7, layout.CIRCLE_VERBS, 6, 31, 0, it.x, it.y, it.rx, it.ry)
        if type(it) is Rect:
            return _outline(0, layout.SQUARE_VERBS, 0, 4, 0, it.x, it.y, it.w, it.h)
        if not isinstance(it, Path):
            line = cast(Any, it)
            return _outline(5, 7, 4, 6, 0, line.x0, line.y0, line.x1 - line.x0, line.y1 - line.y0)
        verb, point = self._verb, self._point
        self._verb, self._point = verb + len(it.verbs), point + len(it.points)
        self.verbs.append(it.verbs)
        self.points.append(it.points)
        return _outline(verb, self._verb, point, self._point, it.even_odd, 0, 0, 1, 1)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.scratch, self.width = scratch_for(0), 0
        self.room = _room_for(_EDGES)


def _room_for(edges: int) -> tuple[Any, Any, Any]:
    rows = np.empty((2, edges + layout.SCAN), np.int16)
    return np.empty((edges, 3)), np.empty((edges, 4)), rows


_per_thread = _PerThread()


def paint_shapes(target: Raster, backdrop: Raster | None, items: Iterable[Item]) -> None:
    """Paint draws of shapes without dashes, and layers of such shapes.

    A draw with a gradient covers or adds. A layer has no mask, and its blur is round and reaches
    `WIDEST_MARGIN` at most. With a `backdrop`, the target starts as that. The pixels of an item
    do not depend on the others, or on the number of threads.
    """
    encoder = _Encoder()
    for item, placement in with_placements(items):
        encoder.add(item, placement)
    commands = np.frombuffer(b"".join(encoder.parts)).reshape(-1, layout.COLUMNS)
    verbs, points = np.concatenate(encoder.verbs), np.concatenate(encoder.points)
    gradients = encoder.gradients()
    pixels, under, box = rgba.words(target), backdrop_words(target, backdrop), box_of(target)
    boxes, alphas = np.empty((len(commands), layout.MARGIN + 1), np.int32), np.empty(len(commands))
    moved, (corners, edges, rows) = np.empty(points.shape), _per_thread.room
    while len(commands) or len(under):
        placed = Placed(boxes, alphas, edges, rows)
        done, effort, needed = place_commands(commands, verbs, points, box, moved, corners, placed)
        if not done and len(commands):
            corners, edges, rows = _room_for(2 * needed)
            continue
        effort += pixels.size // _COPIED_FOR_EACH_PAINTED if len(under) else 0
        _paint((pixels, under, commands[:done], placed, gradients), box[2], effort)
        commands, under = commands[done:], NO_BACKDROP


def _paint(shared: tuple[Any, Any, Any, Placed, Gradients], width: int, effort: int) -> None:
    tickets = np.zeros(1, np.int32)

    def paint() -> None:
        if _per_thread.width < width:
            _per_thread.scratch, _per_thread.width = scratch_for(width), width
        paint_bands(*shared, _per_thread.scratch, tickets)

    run_together(paint, 1 + effort // _EFFORT_OF_THREAD)
