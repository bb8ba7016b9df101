"""The clips and masks that images are seen through. This runs in a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vivant.errors import VivantError
from vivant.export.web.site.playing.videos import PublishedFrame
from vivant.geometry.arrays import Floats
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.assets import Bitmap, File, ImageFile, SvgImage
from vivant.picture.effects import Blur, Clip, Mask
from vivant.picture.nodes import Drawing, Group, Image, Picture
from vivant.picture.operations.walk import sources_of

# As a share of the image's size. It is far less than the margin that a crop leaves.
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Aperture:
    """A clip or mask, and the transform from its units to an image's unit square."""

    effect: Clip | Mask
    place: Transform

    @cached_property
    def points(self) -> Floats:
        """Those of a clip's outline, or some that show where a mask lies."""
        if isinstance(self.effect, Clip):
            return self.place.apply(self.effect.path.points)
        left, top, right, bottom = self.effect.picture.bounds
        return self.place.apply([(left, top), (right, top), (left, bottom)])


@dataclass
class FixedAperture:
    """One that stands still against its image. A page learns a mask's picture when it sees it."""

    points: Floats
    mask: Picture | None = None

    def is_among(self, apertures: Sequence[Aperture]) -> bool:
        return any(self._matches(each) for each in apertures)

    def _matches(self, other: Aperture) -> bool:
        points = other.points
        if points.shape != self.points.shape or (np.abs(points - self.points) > _TOLERANCE).any():
            return False
        if isinstance(other.effect, Clip):
            return self.mask is None
        if self.mask is None:
            self.mask = other.effect.picture
        return self.mask == other.effect.picture


@dataclass(frozen=True)
class CropCheck:
    """Stops a page before it shows pixels that the export left out."""

    # For each cropped image, its name and each set of apertures that it may be seen through.
    allowed: dict[File, tuple[str, list[list[FixedAperture]]]]

    def __call__(self, picture: Picture) -> None:
        for source, apertures in placings(picture):
            if not isinstance(source, ImageFile) or source.file not in self.allowed:
                continue
            name, sets = self.allowed[source.file]
            if not any(all(fixed.is_among(apertures) for fixed in each) for each in sets):
                raise VivantError(
                    f"This page has {name!r} only as it was cropped, and the scene now shows "
                    "another part. Export it with --include."
                )


def placings(
    picture: Picture, transform: Transform = IDENTITY, around: Sequence[Aperture] = ()
) -> Iterator[tuple[Bitmap | ImageFile | SvgImage, list[Aperture]]]:
    """Each use of an image, with the apertures that it is seen through."""
    if isinstance(picture, Group):
        transform, around = transform @ picture.transform, list(around)
        for effect in reversed(picture.effects):
            if isinstance(effect, Clip | Mask):
                around.append(Aperture(effect, transform))
            elif isinstance(effect, Blur) or effect.copies:
                around = []  # It carries paint in from outside.
            for each in effect.pictures:
                yield from placings(each, transform)
        for child in picture.children:
            yield from placings(child, transform, [] if picture.has_echo else around)
        return
    for source in sources_of(picture):
        if isinstance(source, Drawing) and isinstance(source.external, PublishedFrame):
            source = source.external.image
        if isinstance(source, Drawing):
            yield from placings(source.picture)
        elif not isinstance(picture, Image):
            yield source, []
        else:
            square = transform @ Transform(picture.size[0], 0, 0, picture.size[1], *picture.at)
            if square.determinant:
                back = square.inverse()
                yield source, [Aperture(each.effect, back @ each.place) for each in around]
