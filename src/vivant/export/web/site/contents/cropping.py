"""The pixels of an image that a fixed clip or mask always hides."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageFilter

from vivant.export.web.site.playing.crops import Aperture, FixedAperture, placings
from vivant.paint.painters import rasterize
from vivant.picture.assets import Bitmap, ImageFile, SvgImage
from vivant.picture.constructors.shapes import rect
from vivant.picture.effects import Mask
from vivant.picture.nodes import Group, Picture
from vivant.picture.video import VideoFrame

_Pixels: TypeAlias = Bitmap | ImageFile | SvgImage

# What shows is found on a grid of this many cells each way, with a margin of this many.
_CELLS, _MARGIN = 512, 4
_MOST_AVERAGED = 100_000


class Crops:
    """An aperture counts only if the image has it in every frame that it is in."""

    def __init__(self) -> None:
        self._images: dict[_Pixels, _Uses] = {}

    def note(self, frame: Picture) -> None:
        now: dict[_Pixels, list[list[Aperture]]] = {}
        for source, apertures in placings(frame):
            # A video's frames are all cropped alike.
            source = replace(source, index=0) if isinstance(source, VideoFrame) else source
            now.setdefault(source, []).append(apertures)
        for source, uses in now.items():
            if source not in self._images:
                self._images[source] = _Uses(uses)
            self._images[source].note(uses)

    @property
    def may_crop(self) -> bool:
        return any(all(each.sets) for each in self._images.values())

    def apertures(self, source: _Pixels) -> list[list[FixedAperture]]:
        """Each set that it was seen through, as a page's `CropCheck` takes them."""
        uses = self._images[source]
        return [[FixedAperture(uses.fixed[n].points) for n in sorted(each)] for each in uses.sets]

    def cropped(self, source: _Pixels, pixels: NDArray[np.uint8]) -> NDArray[np.uint8] | None:
        """The pixels with one flat colour where they never show. None if all of them may."""
        shows = self.showing(source, (pixels.shape[1], pixels.shape[0]))
        return None if shows is None else flattened(pixels, shows)

    def showing(self, source: _Pixels, size: tuple[int, int]) -> NDArray[np.bool_] | None:
        """Which of its pixels may show. None if all of them may."""
        uses = self._images.get(source)
        if uses is None or not all(uses.sets):
            return None
        lit = [_lit([uses.first[n] for n in sorted(each)]) for each in uses.sets]
        cells = rasterize(lit, (_CELLS, _CELLS))[..., 3] > 0
        grown = Pillow.fromarray(cells * np.uint8(255)).filter(
            ImageFilter.MaxFilter(2 * _MARGIN + 1)
        )
        # Smooth, so that a small image also keeps the neighbours that it is sampled with.
        shows = np.asarray(grown.resize(size, Pillow.Resampling.BILINEAR)) > 0
        return None if shows.all() else shows


def flattened(pixels: NDArray[np.uint8], shows: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """A colour like the rest leaves no rim where the image is shrunk."""
    words = np.ascontiguousarray(pixels).view(np.uint32)[..., 0]
    shown = words[shows][:: 1 + words.size // _MOST_AVERAGED].copy().view(np.uint8).reshape(-1, 4)
    flat = shown.mean(axis=0).round() if len(shown) else np.zeros(4)
    return np.where(shows, words, flat.astype(np.uint8).view(np.uint32))[..., None].view(np.uint8)


class _Uses:
    """Of one image. Apertures are numbered as in the first frame that has it."""

    def __init__(self, uses: list[list[Aperture]]) -> None:
        self.first = [each for apertures in uses for each in apertures]
        self.fixed = {
            n: FixedAperture(each.points, e.picture if isinstance(e := each.effect, Mask) else None)
            for n, each in enumerate(self.first)
        }
        self.sets: set[frozenset[int]] = set()

    def note(self, uses: list[list[Aperture]]) -> None:
        found = [
            frozenset(n for n, fixed in self.fixed.items() if fixed.is_among(apertures))
            for apertures in uses
        ]
        present = frozenset[int]().union(*found)
        self.fixed = {n: each for n, each in self.fixed.items() if n in present}
        self.sets = {each & present for each in (*self.sets, *found)}


def _lit(apertures: list[Aperture]) -> Picture:
    lit: Picture = rect(0, 0, 1, 1, fill="white")
    for each in apertures:
        if not each.place.determinant:
            return Group(())
        lit = Group((lit.transformed(each.place.inverse()),), each.place, (each.effect,))
    return lit.scale(_CELLS)
