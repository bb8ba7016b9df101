"""Visitors: whatever moves against the background, each with an identity from frame to frame."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vivant.scene.camera.background import BackgroundModel, Planes
from vivant.scene.camera.blobs import Blob, find_blobs

# A frame is averaged down to about this many cells: 128 by 72, for a wide one.
CELLS = 9216
# Seconds: until something new is a visitor, and until one who has vanished is given up.
_CONFIRMING_TIME, _PATIENCE = 0.1, 0.4
# In cells a second. A sprint across the frame takes longer than this allows.
_FASTEST = 200.0
# Seconds over which place, velocity and pace are smoothed.
_PLACE_TIME, _VELOCITY_TIME, _PACE_TIME = 0.03, 0.15, 0.4
# Where an outline is this much weaker than in the background, something has left and not come.
_GHOST_EDGES = 0.6
# Visitors who share a blob hide each other once it has less than this share of their areas.
_OCCLUDED = 0.9
# A blob with no more than this many times one visitor's area holds no other, after so many seconds.
_ONE_VISITOR, _LONGEST_HIDING = 1.2, 2.0
# Seconds that a track must have had a blob to itself, or else it is a part of the one it joins.
_LEAST_APART = 0.4
# Seconds for which most of the frame may differ before the background is learned afresh.
_UPSET_TIME = 1.0


class Visitor(NamedTuple):
    """Its place and its radius are shares of the frame's sides and of its width."""

    id: int
    across: float
    down: float
    radius: float


@dataclass(eq=False)
class _Track:
    """In cells and seconds."""

    x: float
    y: float
    area: float
    born_at: tuple[float, float]
    id: int | None = None  # once it is confirmed
    vx: float = 0.0
    vy: float = 0.0
    pace: tuple[float, float] = (0.0, 0.0)  # a steadier velocity, to keep while it is hidden
    apart_for: float = 0.0
    hidden_for: float = 0.0
    lost_for: float = 0.0

    @property
    def radius(self) -> float:
        return math.sqrt(self.area / math.pi)

    def correct(self, dx: float, dy: float, dt: float) -> None:
        """By how far the prediction has missed."""
        gain = 1 - math.exp(-dt / _PLACE_TIME)
        push = gain * (1 - math.exp(-dt / _VELOCITY_TIME)) / dt
        self.x, self.y = self.x + gain * dx, self.y + gain * dy
        self.vx, self.vy = self.vx + push * dx, self.vy + push * dy


def grid_for(width: float, height: float) -> tuple[int, int]:
    """The columns and rows of cells for a frame of this size."""
    k = math.sqrt(CELLS / (width * height))
    return max(round(k * width), 1), max(round(k * height), 1)


class VisitorTracker:
    """It takes frames as (rows, columns, 3 or 4) RGB cells. The first is the background."""

    def __init__(self) -> None:
        self.covered = np.zeros((0, 0), np.bool_)  # the cells that differ, in the latest frame
        self._model: BackgroundModel | None = None
        self._tracks: list[_Track] = []
        self._upset_for, self._count = 0.0, 0

    def reset(self) -> None:
        """Learn the background afresh. No id is used twice."""
        self._model, self._tracks, self._upset_for = None, [], 0.0

    def update(self, cells: NDArray[np.uint8], dt: float) -> list[Visitor]:
        """`dt` is the seconds since the last frame. The oldest visitor comes first."""
        (rows, columns), dt = cells.shape[:2], max(dt, 1e-3)
        frame: Planes = np.zeros((3, rows, columns), np.float32)
        for channel in range(3):
            frame[channel] = cells[:, :, channel]
        if self._upset_for > _UPSET_TIME or self.covered.shape != (rows, columns):
            self.reset()
        model = self._model = self._model or BackgroundModel(frame)
        mask = model.foreground(frame)
        blobs = [] if model.is_upset else find_blobs(mask)
        covered = np.zeros(rows * columns, np.bool_)
        for blob in blobs:
            covered[blob.cells] = True
        self.covered = covered.reshape(rows, columns)
        self._upset_for = self._upset_for + dt if model.is_upset else 0.0
        if not model.is_upset:
            model.learn(self.covered, dt)
        self._follow(blobs, model, dt)
        return [
            Visitor(it.id, _share(it.x, columns), _share(it.y, rows), it.radius / columns)
            for it in self._tracks
            if it.id is not None
        ]

    def _follow(self, blobs: list[Blob], model: BackgroundModel, dt: float) -> None:
        for track in self._tracks:
            track.x, track.y = track.x + track.vx * dt, track.y + track.vy * dt
            track.lost_for += dt
        groups = _assign(self._tracks, blobs, dt)
        for blob, group in zip(blobs, groups, strict=True):
            if not group:
                group.append(_Track(blob.x, blob.y, blob.area, (blob.x, blob.y)))
                self._tracks.append(group[0])
            for track in group:
                track.lost_for = 0.0
            if len(group) > 1:
                _follow_together(group, blob, dt)
            elif _is_ghost(group[0], blob, model):
                model.absorb(blob.cells)
                group[0].lost_for = math.inf
            else:
                self._follow_alone(group[0], blob, dt)
        self._tracks = [
            it for it in self._tracks if it.lost_for <= (0.0 if it.id is None else _PATIENCE)
        ]

    def _follow_alone(self, track: _Track, blob: Blob, dt: float) -> None:
        track.correct(blob.x - track.x, blob.y - track.y, dt)
        track.area += (blob.area - track.area) * min(dt / _VELOCITY_TIME, 1.0)
        k = min(dt / min(_PACE_TIME, dt + track.apart_for / 4), 1.0)
        track.pace = (1 - k) * track.pace[0] + k * track.vx, (1 - k) * track.pace[1] + k * track.vy
        if track.id is None and track.apart_for > _CONFIRMING_TIME - 1e-6:
            track.id, self._count = self._count, self._count + 1
        track.apart_for, track.hidden_for = track.apart_for + dt, 0.0


def _assign(tracks: list[_Track], blobs: list[Blob], dt: float) -> list[list[_Track]]:
    """The tracks in each blob. The nearest pairs go first, and a track left over may then share."""
    pairs = []
    for b, blob in enumerate(blobs):
        reach = math.sqrt(blob.area / math.pi) + _FASTEST * min(dt, _CONFIRMING_TIME)
        for t, track in enumerate(tracks):
            distance = math.hypot(blob.x - track.x, blob.y - track.y)
            if distance < reach + track.radius:
                pairs.append((track.id is None, distance, t, b))
    groups: list[list[_Track]] = [[] for _ in blobs]
    placed = set[int]()
    for _, _, t, b in sorted(pairs):
        if t not in placed and not groups[b]:
            groups[b].append(tracks[t])
            placed.add(t)
    for t, track in enumerate(tracks):
        if t not in placed and blobs and track.apart_for >= _LEAST_APART:
            gap, b = min([(it.distance_to(track.x, track.y), b) for b, it in enumerate(blobs)])
            if gap < track.radius / 2:
                groups[b].append(track)
    return groups


def _follow_together(group: list[_Track], blob: Blob, dt: float) -> None:
    """While they hide each other they keep their pace. Otherwise each takes its nearest cells."""
    total = sum([it.area for it in group])
    is_one = blob.area < _ONE_VISITOR * max([it.area for it in group])
    for track in group[1:]:
        track.hidden_for = track.hidden_for + dt if is_one else 0.0
        if track.hidden_for > _LONGEST_HIDING:
            track.lost_for = math.inf
    is_inside = all(blob.distance_to(it.x, it.y) < 1 for it in group)
    if blob.area < _OCCLUDED * total and is_inside:
        dx = blob.x - sum([it.x * it.area for it in group]) / total
        dy = blob.y - sum([it.y * it.area for it in group]) / total
        for track in group:
            track.x, track.y = track.x + dx, track.y + dy
            track.vx, track.vy = track.pace
        return
    gaps = np.array([(blob.xs - it.x) ** 2 + (blob.ys - it.y) ** 2 for it in group])
    owners = gaps.argmin(axis=0)
    for n, track in enumerate(group):
        if (own := owners == n).any():
            x, y = float(blob.xs[own].mean()), float(blob.ys[own].mean())
            track.correct(x - track.x, y - track.y, dt)


def _is_ghost(track: _Track, blob: Blob, model: BackgroundModel) -> bool:
    """Whether it is only the place of something that was learned as background, and has left."""
    has_stayed = math.dist((blob.x, blob.y), track.born_at) < 2 * track.radius
    return has_stayed and model.edge_ratio(blob.rim) < _GHOST_EDGES


def _share(cells: float, of: int) -> float:
    return min(max(cells / of, 0.0), 1.0)
