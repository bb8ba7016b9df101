"""The pixels of an image that a fixed clip or mask always hides."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageFilter

from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.painters import rasterize
from vivant.picture.assets import Bitmap, ImageFile
from vivant.picture.constructors.shapes import rect
from vivant.picture.effects import Blur, Clip, Mask
from vivant.picture.nodes import Drawing, Group, Image, Picture
from vivant.picture.operations.walk import sources_of

# A clip or mask, and the transform from its units to the image's unit square.
_Window: TypeAlias = tuple[Clip | Mask, Transform]
_Pixels: TypeAlias = Bitmap | ImageFile

# What shows is found on a grid of this many cells each way, with a margin of this many.
_CELLS, _MARGIN = 512, 4
# A window stands still if its transform does, to this many decimals.
_DECIMALS = 6


class Crops:
    """A window counts only if the image has it in every frame that it is in."""

    def __init__(self) -> None:
        self._fixed: dict[_Pixels, set[_Window]] = {}
        self._placings: dict[_Pixels, set[frozenset[_Window]]] = {}

    def note(self, frame: Picture) -> None:
        now: dict[_Pixels, set[frozenset[_Window]]] = {}
        for source, windows in _placings(frame, IDENTITY, []):
            now.setdefault(source, set()).add(windows)
        for source, placings in now.items():
            present = set[_Window]().union(*placings)
            fixed = self._fixed[source] = self._fixed.get(source, present) & present
            known = self._placings.get(source, set()) | placings
            self._placings[source] = {each & fixed for each in known}

    def cropped(self, source: _Pixels, pixels: NDArray[np.uint8]) -> NDArray[np.uint8] | None:
        """The pixels with one flat colour where they never show. None if all of them may."""
        placings = self._placings.get(source, set())
        if not placings or not all(placings):
            return None
        cells = rasterize([_lit(each) for each in placings], (_CELLS, _CELLS))[..., 3] > 0
        grown = Pillow.fromarray(cells * np.uint8(255)).filter(
            ImageFilter.MaxFilter(2 * _MARGIN + 1)
        )
        # Smooth, so that a small image also keeps the neighbours that it is sampled with.
        size = pixels.shape[1], pixels.shape[0]
        shows = np.asarray(grown.resize(size, Pillow.Resampling.BILINEAR)) > 0
        if shows.all():
            return None
        # A colour like the rest leaves no rim where the image is shrunk.
        flat = pixels[shows].mean(axis=0).round() if shows.any() else np.zeros(4)
        return np.where(shows[..., None], pixels, flat.astype(np.uint8))


def _placings(
    picture: Picture, transform: Transform, around: list[_Window]
) -> Iterator[tuple[_Pixels, frozenset[_Window]]]:
    """Each use of an image, with the windows that it is seen through."""
    if isinstance(picture, Group):
        transform, around = transform @ picture.transform, list(around)
        for effect in reversed(picture.effects):
            if isinstance(effect, Clip | Mask):
                around.append((effect, transform))
            elif isinstance(effect, Blur) or effect.copies:
                around = []  # It carries paint in from outside.
            for each in effect.pictures:
                yield from _placings(each, transform, [])
        for child in picture.children:
            yield from _placings(child, transform, [] if picture.has_echo else around)
        return
    for source in sources_of(picture):
        if isinstance(source, Drawing):
            yield from _placings(source.picture, IDENTITY, [])
        elif not isinstance(picture, Image):
            yield source, frozenset()
        else:
            square = transform @ Transform(picture.size[0], 0, 0, picture.size[1], *picture.at)
            if square.determinant:
                back = square.inverse()
                yield source, frozenset((each, _rounded(back @ place)) for each, place in around)


def _rounded(transform: Transform) -> Transform:
    return Transform(
        *(float(f"{each:.{_DECIMALS}e}") if abs(each) > 1e-9 else 0.0 for each in transform)
    )


def _lit(windows: frozenset[_Window]) -> Picture:
    lit: Picture = rect(0, 0, 1, 1, fill="white")
    for effect, place in windows:
        if not place.determinant:
            return Group(())
        lit = Group((lit.transformed(place.inverse()),), place, (effect,))
    return lit.scale(_CELLS)
