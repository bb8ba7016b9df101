"""How many pixels a page gets of each part of an SVG file that resvg draws."""

import math

from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.canvas import drawings
from vivant.picture.assets import SvgImage
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Mesh, Picture, Source

# A page may fill a screen this many pixels wide, and any screen may have two pixels to one of CSS.
_SCREEN, _DENSITY = 2560, 2.0


class Resolutions:
    def __init__(self) -> None:
        self._headroom = _DENSITY
        self._scales: dict[SvgImage, float] = {}

    def note(self, frame: Picture, size: tuple[int, int]) -> None:
        """`size` is the pixels of the frame."""
        self._headroom = max(_DENSITY, _SCREEN / max(size))
        self._visit(frame, IDENTITY)

    def size_of(self, source: SvgImage) -> tuple[int, int]:
        """For the largest that it was seen, or for its own size if it never was."""
        scale = self._scales.get(source, self._headroom)
        # In quarters, its pixels line up with those of the artwork's page.
        scale = math.ceil(4 * scale - 1e-3) / 4 if scale > 1 else scale
        scale = min(scale, drawings.LONGEST_SIDE / max(source.size))
        width, height = (max(1, round(scale * side)) for side in source.size)
        return width, height

    def _visit(self, picture: Picture, transform: Transform) -> None:
        if isinstance(picture, Group):
            held = (each for effect in picture.effects for each in effect.pictures)
            inner = transform @ picture.transform
            for each in (*picture.children, *held):
                self._visit(each, inner)
        elif isinstance(picture, Image):
            (width, height), own = picture.size, picture.source.size
            self._use(picture.source, transform.stretch * max(width / own[0], height / own[1]))
        elif isinstance(picture, Mesh):
            width, height = drawings.size_for_mesh(picture, transform)
            own = picture.source.size
            self._use(picture.source, max(width / own[0], height / own[1]))
        elif isinstance(picture, Crowd) and len(picture.at):
            for pose in picture.poses:
                if isinstance(pose, Drawing | SvgImage):
                    self._use(pose, transform.stretch * float(abs(picture.scale_by).max()))

    def _use(self, source: Source, scale: float) -> None:
        if isinstance(source, Drawing):
            self._visit(source.picture, Transform(scale, 0, 0, scale))
        elif isinstance(source, SvgImage) and math.isfinite(scale):
            self._scales[source] = max(self._scales.get(source, 0), self._headroom * scale)
