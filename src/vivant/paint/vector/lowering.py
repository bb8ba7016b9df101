"""A picture in terms of what a vector format has, and its display list.

`paint/plan` says what each group's effects mean. This puts pixels in place of what a format
lacks, and changes as little else as it can.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vivant.geometry.extent import Extent, intersection, mapped, padded
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.display_list import Item, Layer, Profile, compile_pictures
from vivant.paint.plan.lowering import Compositing, compositing
from vivant.paint.plan.reach import reach
from vivant.paint.plan.weights import weight_of
from vivant.paint.raster import straighten
from vivant.paint.sources import pixels_of
from vivant.paint.vector.blending import as_sums, blends, hoisted, regrouped, with_backdrops
from vivant.paint.vector.images import as_drawing, as_image, count_tints, fit_of, in_its_box
from vivant.paint.vector.named_layers import named_layers
from vivant.paint.vector.recoloring import has_plain_ink
from vivant.paint.vector.text import lettering_of
from vivant.paint.vector.visibility import ILLEGIBLE, Visibility, has_inverse
from vivant.picture.assets import Bitmap
from vivant.picture.effects import BLUR_REACH, Blur
from vivant.picture.nodes import (
    Drawing,
    Echo,
    Field,
    Group,
    Image,
    Mesh,
    Picture,
    Shape,
    Text,
)
from vivant.picture.operations.walk import walk
from vivant.scene.stage import Size

_PROFILE = Profile(batch_shapes=False, closes_seams=False, scissors=False)


class Features(NamedTuple):
    """What a format has. None has meshes, fields or echoes."""

    addition: bool
    filters: bool  # blur, and recolouring of anything
    most_tints: float  # of the images in one crowd
    heaviest_symbol: float  # in bytes of memory: a drawing that is written once, as shapes
    motion: bool = False


def plan_still(
    picture: Picture, size: Size, features: Features
) -> tuple[list[tuple[str | None, list[Item]]], Visibility]:
    """For a picture in pixels: the name and display list of each layer, and what shows of it."""
    visibility = Visibility(size)
    visibility.observe(picture)
    lowering = Lowering(size, features, visibility)
    lowered = lowering.lower(picture)
    if lowering.has_made_pixels:
        visibility.observe(lowered)
    layers = [
        (name, items)
        for name, parts in named_layers(lowered, visibility)
        if (items := compile_pictures(parts, IDENTITY, (0, 0, *size), _PROFILE))
    ]
    return layers, visibility


def contents(layer: Layer) -> tuple[list[Item], list[Item]]:
    """The display lists of a layer and of its mask, in the same pixels as the layer itself."""
    effects, (left, top, right, bottom) = layer.effects, layer.box
    margin = math.ceil(BLUR_REACH * effects.sigma * layer.transform.stretch)
    near = left - margin, top - margin, right + margin, bottom + margin
    mask = () if effects.mask is None else (effects.mask,)
    return (
        compile_pictures(effects.children, layer.transform, near, _PROFILE),
        compile_pictures(mask, layer.transform, layer.box, _PROFILE),
    )


def is_symbol(drawing: Drawing, features: Features) -> bool:
    """Whether a drawing can be written once as shapes, with nothing in it to lower."""
    return weight_of(drawing) < features.heaviest_symbol and not any(
        isinstance(node, Mesh | Field | Echo)
        or blends(node)
        or (isinstance(node, Image) and not node.smooth)
        or count_tints(node) > features.most_tints
        for node in walk(drawing.picture)
    )


class Lowering:
    """A part that needs no change stays the same object. Unless it `embeds`, so does one that
    would become an image, and only the blending changes.
    """

    def __init__(
        self, size: Size, features: Features, visibility: Visibility, *, embeds: bool = True
    ) -> None:
        self._embeds = embeds
        self._size, self._features, self._visibility = size, features, visibility
        self.has_made_pixels = False
        self._fields: list[tuple[Field, float]] = []
        self._first_places: dict[Field, Transform] = {}

    def take_fields(self) -> list[tuple[Field, float]]:
        """Those that have become images since the last call, each with the pixels that it shows."""
        taken, self._fields = self._fields, []
        return taken

    def lower(self, picture: Picture) -> Group:
        """For a picture whose units are pixels."""
        return Group(self._siblings((picture,), IDENTITY, (0, 0, *self._size)))

    def _siblings(
        self, pictures: tuple[Picture, ...], to_pixels: Transform, window: Extent
    ) -> tuple[Picture, ...]:
        """For pictures that start on a clear layer. `window` is what can show, in pixels."""
        flat: Sequence[Picture] = pictures
        if any(map(blends, pictures)):
            near = mapped(window, to_pixels.inverse())
            flat = with_backdrops(list(hoisted(pictures)), near, self._features.addition)
            if self._features.motion:
                flat = list(hoisted(as_sums(flat, near), exact=False))
            else:
                flat = self._patched(flat, to_pixels, window)
        made = tuple(it if type(it) is Shape else self._part(it, to_pixels, window) for it in flat)
        is_same = flat is pictures and all(a is b for a, b in zip(made, flat, strict=True))
        return pictures if is_same else made

    def _part(self, picture: Picture, to_pixels: Transform, window: Extent) -> Picture:
        match picture:
            case Group():
                return self._group(picture, to_pixels @ picture.transform, window)
            case Image():
                return self._image(picture, to_pixels, window)
        if isinstance(picture, Field):
            left, top, right, bottom = intersection(reach(picture, to_pixels), window)
            self._fields.append((picture, max(right - left, 0) * max(bottom - top, 0)))
        if isinstance(picture, Mesh | Field) or count_tints(picture) > self._features.most_tints:
            return self._pixels(picture, to_pixels, window)
        return picture

    def _group(self, group: Group, to_pixels: Transform, window: Extent) -> Picture:
        if not has_inverse(to_pixels):  # It shows nothing, but an animation must still follow it.
            if not self._features.motion:
                return Group(())
            to_pixels = IDENTITY
        given = layer = compositing(group)
        if layer.mask is not None:
            mask = self._siblings((layer.mask,), to_pixels, window)
            layer = layer._replace(mask=mask[0] if len(mask) == 1 else Group(mask))
        children = layer.children
        if self._needs_pixels(layer):
            filters = Blur(layer.sigma), *([layer.recolor] if layer.recolor else [])
            children = (self._pixels(Group(children, IDENTITY, filters), to_pixels, window),)
            return regrouped(group, layer._replace(children=children, sigma=0.0, recolor=None))
        window = padded(window, BLUR_REACH * layer.sigma * to_pixels.stretch)
        if group.has_echo and children is group.children:
            children = (self._pixels(Group(children), to_pixels, window),)
        else:
            children = self._siblings(children, to_pixels, window)
        if children is given.children and layer.mask is given.mask:
            return group
        return regrouped(group, layer._replace(children=children))

    def _image(self, image: Image, to_pixels: Transform, window: Extent) -> Picture:
        source, fit = image.source, fit_of(image)
        if not image.smooth and (to_pixels @ fit).stretch < 1:
            image = replace(image, smooth=True)
        if not isinstance(source, Drawing) or (image.smooth and is_symbol(source, self._features)):
            return image
        if not image.smooth:
            self.has_made_pixels = True
            return replace(image, source=Bitmap(straighten(pixels_of(source).copy())))
        if self._features.motion:
            return image
        return self._part(Group((in_its_box(source),), fit), to_pixels, window)

    def _pixels(self, picture: Picture, to_pixels: Transform, window: Extent) -> Group:
        if not self._embeds:
            return Group((picture,))
        self.has_made_pixels = True
        if not self._features.motion:
            return as_image(picture, to_pixels, window)
        # Each change of a field makes a new image, so it gets room to move only once it has moved.
        at = self._first_places.setdefault(picture, to_pixels) if type(picture) is Field else None
        return as_drawing(picture, to_pixels, window, is_tight=at == to_pixels)

    def _needs_pixels(self, layer: Compositing) -> bool:
        """Whether its blur and recolouring cannot be left to the viewer."""
        if not (layer.sigma or layer.recolor) or self._features.motion:
            return False
        nodes = walk(Group(layer.children))
        if not self._features.filters:
            return layer.sigma > 0 or not all(map(has_plain_ink, nodes))
        # A viewer that blurs text is given the sharp text.
        texts = (lettering_of(node)[0] for node in nodes if isinstance(node, Text))
        return layer.sigma > 0 and any(ILLEGIBLE in self._visibility.of_glyphs(it) for it in texts)

    def _patched(
        self, pictures: Sequence[Picture], to_pixels: Transform, window: Extent
    ) -> Sequence[Picture]:
        """Where a part blends as the format cannot, an image of the result covers the backdrop."""
        layers = {n: compositing(it) for n, it in enumerate(pictures) if isinstance(it, Group)}
        lacking = {
            n
            for n, layer in layers.items()
            if layer.pass_through or (layer.mode == "add" and not self._features.addition)
        }
        if not lacking:
            return pictures
        self.has_made_pixels, count = True, max(lacking) + 1
        before, after = Group(tuple(pictures[:count])), pictures[count:]
        patch = as_image(
            before, to_pixels, window, Group(tuple(pictures[n] for n in sorted(lacking)))
        )
        for image in patch.children:
            assert isinstance(image, Image) and isinstance(image.source, Bitmap)
            if not np.isin(image.source.pixels[..., 3], (0, 255)).all():
                # What lies beneath would show through, and so count twice.
                return as_image(before, to_pixels, window), *after
        return *(it for n, it in enumerate(before.children) if n not in lacking), patch, *after
