"""How each thing in an animation changes over time, apart from any file format.

A `Recording` takes frames and gives a tree of tracks. A writer walks that tree, asks for each
field as a `Channel`, and spells the channel's keys.
"""

import math
from collections.abc import Callable

import numpy as np

from vivant.errors import VivantError
from vivant.export.formats import QUALITY_MARKS
from vivant.export.tracks.admission import Admission
from vivant.export.tracks.channels import Span
from vivant.export.tracks.recording import Track
from vivant.geometry.arrays import as_number
from vivant.paint.vector.lowering import Features, Lowering
from vivant.paint.vector.visibility import Visibility
from vivant.picture.nodes import Group, Picture, Shape, Text
from vivant.picture.operations.walk import sources_of, walk
from vivant.scene.stage import Size

# How far a thing may stray from its true place: a share of the diagonal, since shapes are shown
# at any size, but within these many pixels.
_TOLERANCE = 1 / 2200
_FINEST, COARSEST = 0.1, 0.45
# At each of the marks of `quality`.
_TOLERANCE_FACTORS = (6, 2.5, 1, 0.25)
# A player would paint a drawing's shapes again in every frame, so one of more than about a
# hundred goes in as an image.
FEATURES = Features(
    addition=True, filters=True, most_tints=math.inf, heaviest_symbol=128_000, motion=True
)


class Recording:
    """Frames whose units are pixels. `name` and `flips_images` are as in `Admission`."""

    def __init__(self, size: Size, fps: float, name: str, *, flips_images: bool = True) -> None:
        if as_number("fps", fps) <= 0:
            raise VivantError(f"`fps` must be above 0, not {fps:g}.")
        self.size, self._name = size, name
        self.admission = Admission(size, name, flips_images=flips_images)
        self.visibility = Visibility(size)
        self.lowering = Lowering(size, FEATURES, self.visibility)
        self.count = 0
        self._root: Track | None = None
        self._opening = Group(())

    def add(self, picture: Picture, lower: Callable[[Picture], Group] | None = None) -> Group:
        """Take the next frame, and return it as recorded. Raises for what cannot be held.

        `lower` is for a format that has less than `FEATURES`.
        """
        self.admission.admit([it for it in walk(picture, drawings=False) if type(it) is not Shape])
        lowered = (lower or self.lowering.lower)(picture)
        self.admission.admit_fields(self.lowering.take_fields())
        nodes = (it for it in walk(lowered, drawings=False) if type(it) is not Shape)
        if any(isinstance(node, Text) or sources_of(node) for node in nodes):
            self.visibility.observe(lowered)
        if self._root is None:
            self._root, self._opening = Track(lowered, 0, self.admission), lowered
        self._root.show(lowered, self.count)
        self.count += 1
        return lowered

    def finish(self, quality: int, *, repeats: bool = True) -> tuple[Track, Span]:
        """The track of the whole. `quality`, from 1 to 100, says how closely it is followed.

        If it `repeats`, the seam is a step like any other: what comes round is tweened across it,
        and the rest jumps. If not, the span ends on the last frame.
        """
        if self._root is None:
            raise VivantError(f"{self._name} needs at least one frame.")
        if repeats:
            self._root.show(self._opening, self.count)
        tolerance = min(max(math.hypot(*self.size) * _TOLERANCE, _FINEST), COARSEST)
        tolerance *= float(np.interp(quality, QUALITY_MARKS, _TOLERANCE_FACTORS))
        frames = np.arange(self.count + repeats, dtype=np.int64)
        return self._root, Span(frames, self.count, tolerance, 0, self.count)
