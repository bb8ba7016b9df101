"""Which pixels of each image, and which letters of each text, ever show.

A vector file would hold them all, wherever they lay. Only those found here are written.
"""

import math
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.extent import Extent, intersection, mapped, padded
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import outline_text
from vivant.paint.plan.lowering import compositing
from vivant.paint.vector.regions import (
    Beneath,
    Canvas,
    Grid,
    Near,
    Region,
    Siblings,
    Within,
    any_within,
)
from vivant.paint.vector.text import (
    EM,
    glyph_boxes,
    has_colors,
    has_ink,
    inked_glyphs,
    lettering_of,
    standard_text,
)
from vivant.picture.color import WHITE
from vivant.picture.effects import BLUR_REACH, Silhouette
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Picture, Shape, Source, Text
from vivant.picture.text.glyphs import Lettering
from vivant.scene.stage import Size

# How coarsely something shows at best. 0 is sharp, and n is blurred over 2**n of its own pixels.
Levels: TypeAlias = NDArray[np.uint8]
HIDDEN = 255
# The level of a glyph that shows, but too blurred to be read.
ILLEGIBLE = 1
ALPHA, COLOR = 0, 1
# Less opacity than this changes no pixel.
_FAINTEST = 0.5 / 255
# In ems: a blur with this deviation leaves letters unreadable.
_ILLEGIBLE_SIGMA = 1 / 8
# Along the longer side of an image's grid.
_FEWEST_CELLS, _MOST_CELLS = 256, 2048
# A text's grid has up to this many cells along a pixel, and about this many in all.
_CELLS_A_PIXEL, _MOST_TEXT_CELLS = 3, 4_000_000
_Cell = TypeVar("_Cell", bound=np.generic)


class _View(NamedTuple):
    """What the groups round a part do to it. Lengths are in the output's pixels."""

    region: Region
    extent: Extent  # round the region
    opacity: float = 1.0
    sigma: float = 0.0
    shows_color: bool = True

    def within(self, picture: Picture, to_pixels: Transform) -> "_View":
        return self._replace(region=Within(self.region, picture, to_pixels))

    def clipped(self, path: Path, to_pixels: Transform) -> "_View":
        extent = intersection(self.extent, mapped(path.bounds, to_pixels))
        return self.within(Shape(path, WHITE, None), to_pixels)._replace(extent=extent)


class Visibility:
    """All that shows in the frames observed so far."""

    def __init__(self, size: Size) -> None:
        self._canvas = _View(Canvas(*size), (0, 0, *size))
        self._sources: dict[Source, Levels] = {}
        self._letterings: dict[Lettering, Levels] = {}

    def observe(self, picture: Picture) -> None:
        """For a picture whose units are pixels."""
        self._visit((picture,), IDENTITY, self._canvas)

    def of_source(self, source: Source) -> Levels | None:
        """The levels of `ALPHA` and `COLOR`, each a grid over the source, if any of it shows."""
        levels = self._sources.get(source)
        return None if levels is None or levels.min() == HIDDEN else levels

    def of_glyphs(self, lettering: Lettering) -> Levels:
        """A level for each glyph: 0, `ILLEGIBLE` or `HIDDEN`. One with no ink has 0."""
        if lettering not in self._letterings:
            self._letterings[lettering] = HIDDEN * inked_glyphs(lettering).astype(np.uint8)
        return self._letterings[lettering]

    def _visit(self, pictures: tuple[Picture, ...], to_pixels: Transform, view: _View) -> None:
        siblings = Siblings(pictures, to_pixels)
        for index, picture in enumerate(pictures, start=1):
            if type(picture) is Shape:
                continue
            own = _View(Beneath(view.region, siblings, index), *view[1:])
            match picture:
                case Group():
                    self._group(picture, to_pixels @ picture.transform, own)
                case Text():
                    self._text(picture, to_pixels, own)
                case Image(source, (x, y), (width, height), smooth):
                    fit = Transform(width / source.size[0], 0, 0, height / source.size[1], x, y)
                    self._source(source, to_pixels @ fit, own, smooth)
                case Crowd() if not isinstance(picture.poses[0], Path):
                    self._sprites(picture, to_pixels, own)

    def _group(self, group: Group, to_pixels: Transform, view: _View) -> None:
        layer = compositing(group)
        if layer.opacity < 1:
            view = view._replace(opacity=view.opacity * layer.opacity)
        if view.opacity < _FAINTEST or not has_inverse(to_pixels):
            return
        if layer.clip is not None:
            view = view.clipped(layer.clip, to_pixels)
        if layer.mask is not None:
            # A blur spreads the content, so then the mask may count anywhere.
            masking = view if layer.sigma else view.within(Group(layer.children), to_pixels)
            self._visit((layer.mask,), to_pixels, masking._replace(shows_color=False))
            view = view.within(layer.mask, to_pixels)
        if layer.recolor and (
            isinstance(layer.recolor, Silhouette) or not any(layer.recolor.color[:3])
        ):
            view = view._replace(shows_color=False)
        if layer.sigma:
            most = BLUR_REACH * layer.sigma * to_pixels.stretch
            least = layer.sigma * abs(to_pixels.determinant) / to_pixels.stretch
            view = view._replace(
                region=Near(view.region, most),
                extent=padded(view.extent, most),
                sigma=math.hypot(view.sigma, least),
            )
        self._visit(layer.children, to_pixels, view)

    def _text(self, text: Text, to_pixels: Transform, view: _View) -> None:
        lettering, place = lettering_of(text)
        levels, to_pixels = self.of_glyphs(lettering), to_pixels @ place
        level = ILLEGIBLE if view.sigma > _ILLEGIBLE_SIGMA * EM * to_pixels.stretch else 0
        unseen = np.flatnonzero(levels > level)
        if not (len(unseen) and has_inverse(to_pixels) and has_ink(text, _FAINTEST / view.opacity)):
            return
        near = mapped(view.extent, to_pixels.inverse())
        edge = text.stroke.width / 2 / place.a if text.stroke else 0.0
        boxes = glyph_boxes(lettering)[unseen] + (-edge, -edge, edge, edge)
        boxes = boxes.clip(near[:2] * 2, near[2:] * 2)
        is_near = (boxes[:, :2] < boxes[:, 2:]).all(axis=1)
        if not is_near.any():
            return
        unseen, boxes = unseen[is_near], boxes[is_near]
        corner = boxes[:, :2].min(axis=0)
        sides = boxes[:, 2:].max(axis=0) - corner
        k = min(_CELLS_A_PIXEL * to_pixels.stretch, math.sqrt(_MOST_TEXT_CELLS / sides.prod()))
        size = np.ceil(k * sides).clip(1, 4 * _MOST_CELLS)
        fit = Transform.scale(*(size / sides).tolist()) @ Transform.move(*(-corner).tolist())
        grid = Grid(fit @ to_pixels.inverse(), *size.astype(np.int64).tolist())
        if (cells := view.region.cells(grid, True)).size > 1:
            spans = fit.apply(boxes.reshape(-1, 2, 2))
            low = np.rint(spans[:, 0]).clip(0, size - 1)
            high = np.rint(spans[:, 1]).clip(low + 1, size)
            unseen = unseen[any_within(cells, np.hstack([low, high]).astype(np.int64))]
        if cells.any():
            levels[unseen] = level
        if has_colors(text):  # An emoji may be an image.
            self._visit((outline_text(standard_text(lettering)),), to_pixels, view)

    def _sprites(self, crowd: Crowd, to_pixels: Transform, view: _View) -> None:
        left, top, right, bottom = view.extent
        x, y = to_pixels.apply(crowd.at).T
        apart = np.hypot(x - x.clip(left, right), y - y.clip(top, bottom))
        lengths = np.abs(crowd.scale_by).max(axis=1, initial=0) * to_pixels.stretch / 2
        for pose, source in enumerate(crowd.poses):
            assert not isinstance(source, Path)
            if self._is_all_seen(source, view):
                continue
            is_near = (crowd.pose == pose) & (apart < lengths * math.hypot(*source.size))
            for n in np.flatnonzero(is_near & (view.opacity * crowd.color[:, 3] >= _FAINTEST)):
                (kx, ky), angle = crowd.scale_by[n].tolist(), float(crowd.angle[n])
                cos, sin = math.cos(angle), math.sin(angle)
                place = Transform(kx * cos, kx * sin, -ky * sin, ky * cos, *crowd.at[n].tolist())
                centred = Transform.move(-source.size.width / 2, -source.size.height / 2)
                self._source(source, to_pixels @ place @ centred, view, True)
                if self._is_all_seen(source, view):
                    break

    def _is_all_seen(self, source: Source, view: _View) -> bool:
        levels = self._sources.get(source)
        return levels is not None and not levels[COLOR if view.shows_color else ALPHA].any()

    def _source(self, source: Source, to_pixels: Transform, view: _View, smooth: bool) -> None:
        width, height = source.size
        left, top, right, bottom = intersection(
            view.extent, mapped((0, 0, *source.size), to_pixels)
        )
        if not (left < right and top < bottom and has_inverse(to_pixels)):
            return
        level = min(int(math.log2(max(view.sigma / to_pixels.stretch, 1))), HIDDEN - 1)
        planes = slice(COLOR + 1 if view.shows_color else COLOR)
        levels = self._sources.get(source, np.full((2, 1, 1), HIDDEN, dtype=np.uint8))
        unseen = levels[planes].max(axis=0) > level
        if not unseen.any():
            return
        columns, rows = _grid_size(to_pixels, width, height, levels.shape)
        grid = Grid(
            Transform.scale(columns / width, rows / height) @ to_pixels.inverse(), columns, rows
        )
        region = view.region
        if smooth and to_pixels.stretch > 1.01 and not isinstance(source, Drawing):
            region = Near(region, to_pixels.stretch / 2)  # Each pixel is smoothed into the next.
        # Painting what lies over it costs most, so that waits until there may be something new.
        for occlusion in (False, True):
            cells = region.cells(grid, occlusion)
            if not (cells & _enlarged(unseen, cells.shape)).any():
                return
        levels = _enlarged(levels, cells.shape).copy()
        np.minimum(levels[planes], level, out=levels[planes], where=cells)
        is_even = (levels == levels[:, :1, :1]).all()
        self._sources[source] = levels[:, :1, :1].copy() if is_even else levels
        if isinstance(source, Drawing):
            self._visit(
                (source.picture,),
                to_pixels,
                view.clipped(Path.rect(0, 0, width, height), to_pixels),
            )


def has_inverse(transform: Transform) -> bool:
    return 1e-200 < abs(transform.determinant) < math.inf and math.isfinite(sum(transform))


def _grid_size(to_pixels: Transform, width: float, height: float, shape: tuple[int, ...]) -> Size:
    """About a cell a pixel. Each side is a power of two, and no less than it was in `shape`."""
    a, b, c, d, _, _ = to_pixels
    shown = width * math.hypot(a, b), height * math.hypot(c, d)
    k = min(max(max(shown), _FEWEST_CELLS), _MOST_CELLS) / max(shown)
    columns, rows = (2 ** math.ceil(math.log2(max(k * side, 2)) - 1e-9) for side in shown)
    return max(columns, shape[-1]), max(rows, shape[-2])


def _enlarged(grid: NDArray[_Cell], shape: tuple[int, ...]) -> NDArray[_Cell]:
    """With each cell repeated, where it has fewer than `shape`."""
    for axis in (-1, -2):
        if grid.shape[axis] < shape[axis]:
            grid = grid.repeat(shape[axis] // grid.shape[axis], axis)
    return grid
