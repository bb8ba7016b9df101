"""Where a thing's own units lie on the canvas, from frame to frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vivant.export.tracks.channels import Frames
from vivant.geometry.arrays import Floats
from vivant.geometry.transform import Transform
from vivant.scene.stage import Size


@dataclass(frozen=True, slots=True)
class UserSpace:
    """With no `size`, all counts as on the canvas. A blur, for one, brings in what is off it."""

    size: Size | None = None
    # From the innermost group out: the frames that it shows in, and its transform in each.
    groups: tuple[tuple[Frames, Sequence[Transform]], ...] = ()

    def inside(self, frames: Frames, transforms: Sequence[Transform]) -> UserSpace:
        return replace(self, groups=((frames, transforms), *self.groups))

    def outside(self, frame: int, points: Floats, unit: float = 1.0) -> Floats:
        """How far off the canvas each of (n, 2) points is, in a `unit` of so many pixels."""
        if self.size is None:
            return np.zeros(len(points))
        for frames, transforms in self.groups:
            points = transforms[int(np.searchsorted(frames, frame))].apply(points)
        beyond: Floats = np.maximum(-points, points - self.size).max(axis=1, initial=0)
        return beyond / unit


UNBOUNDED = UserSpace()
