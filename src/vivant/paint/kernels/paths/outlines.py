"""Poses as the kernel wants them: boundaries at each level of detail, made on demand and kept."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from vivant.caching import Cache
from vivant.geometry.path import Path, unchecked_path
from vivant.geometry.verbs import CUBIC, QUAD
from vivant.paint.kernels.arrays import Bytes, Doubles, Ints, aligned_zeros
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.paths.flatten import EVERYWHERE, flatten
from vivant.paint.kernels.paths.layout import LEVELS, PACK
from vivant.paint.kernels.paths.overlaps import TANGLED, Polygon, trace_boundary
from vivant.paint.kernels.paths.simplify import simplify
from vivant.paint.plan.seams import is_box
from vivant.picture.nodes import Crowd
from vivant.picture.style import Stroke

# Pixels that a chord may stray from its curve, before the two are made to enclose the same area.
_TOLERANCE = 0.15
# Pixels by which the many short edges of a small, curved pose may move to become fewer.
_SIMPLIFIED_BY = 0.1
# What Python spends on a Path besides its numbers.
_BYTES_PER_POSE = 1024
# Counted for each set of poses, so that small ones that change every frame soon stop adding up.
_BYTES_PER_SET = 32 << 10


class Outlines:
    """The boundaries of some poses. Number `pose * LEVELS + level` suits a reach of 2**level px.

    Each depends on its pose and level alone, so what is kept never changes a pixel.
    """

    def __init__(self, poses: Sequence[Path]) -> None:
        self._verbs = np.concatenate([pose.verbs for pose in poses])
        # One spare point, so that an empty last pose has a place to start.
        self._points = np.concatenate([*(pose.points for pose in poses), np.zeros((1, 2))])
        sizes = np.array([(0, 0), *((len(pose.verbs), len(pose.points)) for pose in poses)])
        self._starts = np.cumsum(sizes, axis=0, dtype=np.int64)
        self._even_odd = np.array([pose.even_odd for pose in poses])
        # For each pose: its box's centre and half size, its reach (0 where it has no curves), and
        # whether it is that very box. Outlines span -1..1 in it.
        self.frames = self._measure(has_points=sizes[1:, 1] > 0)
        self.frames[:, 5] = [is_box(pose) for pose in poses]
        # For each outline, its first pack and its number of edges. The first is -1 until made.
        self.slots = np.full((len(poses) * LEVELS, 2), -1, dtype=np.int32)
        self.packs = np.zeros((0, 4, PACK))
        # Whether an outline was left with no edges, because it crosses itself too often.
        self.is_tangled = np.zeros(len(self.slots), dtype=np.bool_)
        self.has_tangled = False

    def _measure(self, has_points: NDArray[np.bool_]) -> Doubles:
        frames = np.zeros((len(has_points), 6))
        filled = np.flatnonzero(has_points)
        if len(filled):
            verbs, points = self._starts[filled].T
            low = np.minimum.reduceat(self._points[:-1], points) / 2
            high = np.maximum.reduceat(self._points[:-1], points) / 2
            curved = np.logical_or.reduceat((self._verbs == QUAD) | (self._verbs == CUBIC), verbs)
            reach = (high - low).max(axis=1) * curved
            frames[filled, :5] = np.column_stack([high + low, high - low, reach])
        return frames

    @property
    def size_in_bytes(self) -> int:
        poses = 3 * self._points.nbytes + _BYTES_PER_POSE * len(self.frames)
        return _BYTES_PER_SET + poses + self.slots.nbytes + self.packs.nbytes

    def normalized(self, pose: int) -> Path:
        """A pose in its box, which spans -1..1 both ways."""
        (verb, point), (last_verb, last_point) = self._starts[pose : pose + 2]
        points = (self._points[point:last_point] - self.frames[pose, :2]) / self.frames[pose, 2:4]
        return unchecked_path(self._verbs[verb:last_verb], points, bool(self._even_odd[pose]))

    def make(self, needed: Ints) -> None:
        """Add whichever of these outlines are not made yet."""
        numbers = np.flatnonzero(np.bincount(needed[self.slots[needed, 0] < 0]))
        path = self._verbs, self._points, self._starts, self._even_odd
        slots = np.empty((len(numbers), 2), dtype=np.int32)
        poses = numbers // LEVELS
        points = self._starts[poses + 1, 1] - self._starts[poses, 1]
        # Start from a guess at the room needed. The kernel says when it needs more.
        corners, packs = 4 * int(points.max(initial=0)) + 64, int(points.sum()) // 4 + len(numbers)
        while True:
            made = np.zeros((packs, 4, PACK))
            needs = _make_outlines(*path, self.frames, numbers, _room_for(corners), made, slots)
            if needs[0] <= corners and needs[1] <= packs:
                break
            corners, packs = max(corners, needs[0]), max(packs, needs[1])
        slots[:, 0] += len(self.packs)
        grown = aligned_zeros(np.float64, len(self.packs) + needs[1], 4, PACK)
        self.packs = np.concatenate([self.packs, made[: needs[1]]], out=grown)
        self.is_tangled[numbers] = slots[:, 1] == TANGLED
        self.has_tangled = bool(self.is_tangled.any())
        self.slots[numbers] = slots.clip(0)


def _room_for(corners: int) -> Polygon:
    rows = [np.empty((corners, columns)) for columns in (3, 4, 4)]
    return Polygon(rows[0], rows[1], rows[2], np.empty(corners), np.empty(corners, dtype=np.int32))


@kernel
def _make_outlines(
    verbs: Bytes,
    points: Doubles,
    starts: NDArray[np.int64],
    even_odd: NDArray[np.bool_],
    frames: Doubles,
    numbers: NDArray[np.intp],
    polygon: Polygon,
    packs: Doubles,
    slots: Ints,
) -> tuple[int, int]:
    """Fill `packs` and `slots`, and give the most corners and the packs that this takes."""
    most_corners = used = 0
    for index in range(len(numbers)):
        pose, level = numbers[index] // LEVELS, numbers[index] % LEVELS
        count = flatten(
            verbs[starts[pose, 0] : starts[pose + 1, 0]],
            points[starts[pose, 1] : starts[pose + 1, 1]],
            _TOLERANCE * frames[pose, 4] / (1 << level),
            EVERYWHERE,
            polygon.corners,
        )
        most_corners = max(most_corners, count)
        if count <= len(polygon.corners):
            for corner in range(count):
                for axis in range(2):
                    from_centre = polygon.corners[corner, axis] - frames[pose, axis]
                    in_box = from_centre / frames[pose, axis + 2]
                    polygon.corners[corner, axis] = min(max(-1.0, in_box), 1.0)
            end = trace_boundary(polygon, count, even_odd[pose], packs, used * PACK)
            slots[index, 0], slots[index, 1] = used, TANGLED
            if end != TANGLED:
                if frames[pose, 4] > 0 and level < LEVELS - 1 and end <= len(packs) * PACK:
                    zoom = (1 << level) / frames[pose, 4] / _SIMPLIFIED_BY
                    unit = zoom * frames[pose, 2], zoom * frames[pose, 3]
                    end = simplify(packs, used * PACK, end, unit)
                slots[index, 1], used = end - used * PACK, (end + PACK - 1) // PACK
    return most_corners, used


# Each entry is a list, which is empty while a thread has borrowed its outlines.
cache: Cache[Hashable, list[Outlines]] = Cache(share=1 / 8)


@contextmanager
def borrow_outlines(crowd: Crowd) -> Iterator[Outlines]:
    """The outlines of a crowd's poses, for this thread alone until it gives them back."""
    key = crowd.poses, crowd.stroke
    spare = cache.get(key) or []
    try:
        outlines = spare.pop()
        packs = outlines.packs
    except IndexError:
        paths = [pose for pose in crowd.poses if isinstance(pose, Path)]
        outlines = Outlines(paths if crowd.stroke is None else _stroked(paths, crowd.stroke))
        packs = None
    yield outlines
    if outlines.packs is packs:
        spare.append(outlines)
    else:
        cache.put(key, [outlines], outlines.size_in_bytes)


def _stroked(poses: Sequence[Path], stroke: Stroke) -> list[Path]:
    from vivant.paint.skia.values import stroke_outline

    return [stroke_outline(pose, stroke) for pose in poses]
