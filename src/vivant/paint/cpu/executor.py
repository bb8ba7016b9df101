"""Executes a display list on a raster."""

import math
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import assert_never, cast

import numpy as np
from numpy.typing import NDArray

from vivant.caching import Cache, now
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.cpu.shapes import coverage, paint_shape, paint_small_layer
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.plan.blur_grid import GridBlur
from vivant.paint.plan.boxes import PixelBox, relative_to, size_of
from vivant.paint.plan.display_list import Draw, Item, Layer, RenderPass
from vivant.paint.plan.draw_batches import RASTER_PROFILE, as_outlines
from vivant.paint.plan.fields import plan_field
from vivant.paint.plan.reach import offset_of
from vivant.paint.plan.weights import weight_of
from vivant.paint.raster import Raster, blank, box_of, frame_to_fill
from vivant.picture.effects import Silhouette, Tint
from vivant.picture.nodes import Crowd, Echo, Field, Image, Mesh, Shape, Text

# At 1080p, a dozen full layers for each of the two frames that are remembered.
_SHARE_OF_MEMORY = 3 / 8
_batch, _scissor = attrgetter("batch"), attrgetter("scissor")


class Executor:
    """It keeps the pixels of one frame's render passes for the next to use again."""

    def __init__(self) -> None:
        # Made when a layer needs it. `rasterize` has an executor for each frame.
        self._passes: Cache[tuple[RenderPass, Tint | Silhouette | None], Raster] | None = None
        self._frame_start = now()
        self._step: int | None = None
        self._fields_in_steps = 0

    def next_frame(self, step: int | None = None) -> None:
        """In kept paint, the `step` moves the dither of fields."""
        self._step = step
        if self._passes is not None:
            self._passes.drop_unused_since(self._frame_start)
        self._frame_start = now()

    def paint(self, target: RenderTarget, items: Iterable[Item]) -> None:
        # As `batch_of` groups them, but with no call in Python for each item.
        for batch, alike in groupby(items, _batch):
            if batch is None:
                for item in alike:
                    self._paint_item(target, item)
            elif batch == "shapes":
                from vivant.paint.kernels.shapes.commands import paint_shapes

                paint_shapes(*target.with_backdrop(), alike)
            else:
                for scissor, draws in groupby(cast(Iterable[Draw], alike), _scissor):
                    (_paint_paths if batch == "paths" else _paint_sprites)(target, draws, scissor)

    def _paint_item(self, target: RenderTarget, item: Item) -> None:
        if isinstance(item, Layer):
            if not paint_small_layer(target, item):
                self._paint_layer(target, item)
        elif isinstance(item.node, Shape):
            paint_shape(target, item.node, item)
        elif isinstance(item.node, Text):
            self.paint(target, as_outlines(item.node, item))
        elif isinstance(item.node, Field):
            self._paint_field(target, item.node, item)
        elif is_path_crowd(item):
            _paint_path_crowd(target, item)
        else:
            _paint_by_kernel(target, item.node, item)

    def _paint_field(self, target: RenderTarget, field: Field, draw: Draw) -> None:
        from vivant.paint.cpu.fields import paint_field

        if planned := plan_field(draw, RASTER_PROFILE):
            placement, source = planned
            under = None if source is None else self._render(source, None)
            paint_field(target, field, placement, under, draw.alpha, self._step or 0)
            self._fields_in_steps += self._step is not None

    def _paint_layer(self, target: RenderTarget, layer: Layer) -> None:
        from vivant.paint.cpu.images import paint_pixels
        from vivant.paint.kernels.shading.composite import composite, mix

        box, place, mask = layer.box, layer.place, self._coverage(layer)
        if layer.pass_through:
            pixels = target.raster[box[1] : box[3], box[0] : box[2]].copy()
            self.paint(RenderTarget(pixels), layer.source.items)
            mix(target.raster, pixels, box, layer.alpha, mask)
            return
        pixels, corner = self._render(layer.source, layer.recolor), (place.e, place.f)
        if layer.source.blur:
            frame = place @ Transform(pixels.shape[1], 0, 0, pixels.shape[0])
            if mask is None and layer.mode == "normal":
                paint_pixels(target, pixels, frame, box, layer.alpha)
                return
            cells, pixels, corner = pixels, blank(size_of(box)), box[:2]
            paint_pixels(RenderTarget(pixels), cells, relative_to(box, frame), box_of(pixels))
        raster, backdrop = target.with_backdrop()
        composite(raster, pixels, corner, box, layer.alpha, layer.mode, mask, backdrop)

    def _coverage(self, layer: Layer) -> NDArray[np.uint8] | None:
        """What its clip and its mask let through, for each pixel of its box."""
        clip = layer.clip
        inside = None if clip is None else coverage(clip, None, layer.transform, layer.box)
        if layer.mask is None:
            return inside
        alpha = self._render(layer.mask, None)[..., 3]
        if inside is None:
            return np.ascontiguousarray(alpha)
        return ((alpha.astype(np.uint16) * inside + 127) // 255).astype(np.uint8)

    def _render(self, source: RenderPass, recolor: Tint | Silhouette | None) -> Raster:
        if self._passes is None:
            self._passes = Cache(_SHARE_OF_MEMORY)
        pixels = self._passes.get((source, recolor))
        if pixels is None:
            fields = self._fields_in_steps
            target = RenderTarget(frame_to_fill(source.size, None), blank((source.size[0], 1)))
            self.paint(target, source.items)
            pixels = target.raster
            if source.blur:
                pixels = _blurred(pixels, source.blur)
            if recolor:
                from vivant.paint.kernels.shading.composite import apply_color

                apply_color(pixels, recolor.color, replaces=isinstance(recolor, Silhouette))
            if fields == self._fields_in_steps:  # Or else its pixels are of this step alone.
                weight = pixels.nbytes + sum(map(weight_of, source.pictures))
                self._passes.put((source, recolor), pixels, weight)
        return pixels


def is_path_crowd(item: Item) -> bool:
    return isinstance(item[0], Crowd) and isinstance(item[0].poses[0], Path)


def _paint_paths(target: RenderTarget, draws: Iterable[Draw], scissor: PixelBox) -> None:
    from vivant.paint.kernels.crowds.from_draws import crowd_of

    if crowd := crowd_of(draws):
        _paint_path_crowd(target, Draw(crowd, IDENTITY, scissor, batch="paths"))


def _paint_sprites(target: RenderTarget, draws: Iterable[Draw], scissor: PixelBox) -> None:
    from vivant.paint.cpu.images import paint_images

    paint_images(target, draws, scissor)


def _paint_path_crowd(target: RenderTarget, draw: Draw) -> None:
    from vivant.paint.kernels.crowds import fill_crowd

    crowd, transform, scissor, _, mode, batch = draw
    assert isinstance(crowd, Crowd)
    # The plan may cut a batch anywhere unless an alpha in it is faint, and no pixel may change.
    by_alpha = batch is not None
    raster, backdrop = target.with_backdrop(scissor)
    fill_crowd(
        raster,
        crowd,
        transform,
        clip=scissor,
        adds=mode == "add",
        backdrop=backdrop,
        by_alpha=by_alpha,
    )


def _blurred(pixels: Raster, spread: GridBlur) -> Raster:
    """From what was painted in detail, to a blurred pixel for each cell."""
    from vivant.paint.cpu.images import paint_pixels
    from vivant.paint.kernels.shading.blur import blur

    width, height = pixels.shape[1] // spread.detail[0], pixels.shape[0] // spread.detail[1]
    while pixels.shape[:2] != (height, width):
        # At exactly half the size, a bilinear sample is the mean of its square.
        size = max(width, pixels.shape[1] // 2), max(height, pixels.shape[0] // 2)
        pixels, larger = blank(size), pixels
        paint_pixels(
            RenderTarget(pixels), larger, Transform(size[0], 0, 0, size[1]), box_of(pixels)
        )
    return blur(pixels, *spread.sigmas)


def _paint_by_kernel(target: RenderTarget, node: Image | Mesh | Crowd | Echo, draw: Draw) -> None:
    from vivant.paint.cpu import images
    from vivant.paint.kernels.shading.composite import composite

    transform, scissor = draw.transform, draw.scissor
    match node:
        case Image():
            images.paint_image(target, node, draw)
        case Mesh():
            images.paint_textured_mesh(target.raster, node, transform, scissor)
        case Crowd(poses):
            sources = [pose for pose in poses if not isinstance(pose, Path)]
            images.paint_sprite_crowd(target, node, sources, transform, scissor)
        case Echo():
            offset = offset_of(node, transform)
            if node.alpha and math.hypot(*offset) < sum(scissor[2:]):
                composite(target.raster, target.raster.copy(), offset, scissor, node.alpha)
        case _:
            assert_never(node)
