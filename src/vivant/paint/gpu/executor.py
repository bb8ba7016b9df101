"""Executes a display list on a render target."""

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import groupby
from typing import cast

from vivant.paint.gpu.batches import as_crowds
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.fields import paint_field
from vivant.paint.gpu.images import blur, composite, copy_of, frame_of, paint_image
from vivant.paint.gpu.shapes import paint_shapes
from vivant.paint.gpu.targets import RenderTarget
from vivant.paint.plan.boxes import relative_to, size_of
from vivant.paint.plan.display_list import Draw, Item, Layer, RenderPass
from vivant.paint.plan.draw_batches import RASTER_PROFILE, as_outlines
from vivant.paint.plan.fields import plan_field
from vivant.paint.plan.reach import offset_of
from vivant.picture.color import WHITE
from vivant.picture.nodes import Crowd, Echo, Field, Image, Mesh, Shape, Text


def paint_items(device: Device, target: RenderTarget, items: Iterable[Item]) -> None:
    lowered = _without_text(as_crowds(items))
    for are_shapes, alike in groupby(lowered, lambda item: isinstance(item[0], Shape)):
        if are_shapes:
            paint_shapes(device, target, cast(Iterable[Draw], alike))
            continue
        for item in alike:
            if isinstance(item, Layer):
                _paint_layer(device, target, item)
            else:
                _paint_draw(device, target, item)


def _without_text(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Draw) and isinstance(item.node, Text):
            yield from as_outlines(item.node, item)
        else:
            yield item


def _paint_draw(device: Device, target: RenderTarget, draw: Draw) -> None:
    match draw.node:
        case Image():
            paint_image(device, target, draw.node, draw)
        case Mesh():
            from vivant.paint.gpu.meshes import paint_mesh

            paint_mesh(device, target, draw.node, draw)
        case Crowd():
            from vivant.paint.gpu.crowds import paint_crowd

            paint_crowd(device, target, draw.node, draw)
        case Field():
            _paint_field(device, target, draw.node, draw)
        case Echo(_, alpha):
            offset = offset_of(draw.node, draw.transform)
            if alpha and math.hypot(*offset) < sum(target.size):
                with copy_of(device, target, target.box) as copy:
                    frame = frame_of(target.size, *offset)
                    composite(device, target, copy, frame, draw.scissor, alpha)


def _paint_field(device: Device, target: RenderTarget, field: Field, draw: Draw) -> None:
    if planned := plan_field(draw, RASTER_PROFILE):
        placement, source = planned
        with nullcontext() if source is None else _rendered(device, source) as under:
            paint_field(device, target, field, placement, draw.alpha, under)


def _paint_layer(device: Device, target: RenderTarget, layer: Layer) -> None:
    with ExitStack() as stack:
        if layer.pass_through:
            pixels = stack.enter_context(copy_of(device, target, layer.box))
            paint_items(device, pixels, layer.source.items)
        else:
            pixels = stack.enter_context(_rendered(device, layer.source))
        masks = [stack.enter_context(_rendered(device, layer.mask))] if layer.mask else []
        if layer.clip is not None:
            masks.append(inside := stack.enter_context(device.targets.borrow(size_of(layer.box))))
            shape, transform = (
                Shape(layer.clip, WHITE, None),
                relative_to(layer.box, layer.transform),
            )
            paint_shapes(device, inside, [Draw(shape, transform, inside.box)])
        frame = layer.place @ frame_of(pixels.size)
        mode = None if layer.pass_through else layer.mode
        composite(device, target, pixels, frame, layer.box, layer.alpha, mode, masks, layer.recolor)


@contextmanager
def _rendered(device: Device, source: RenderPass) -> Iterator[RenderTarget]:
    with device.targets.borrow(source.size) as sharp:
        paint_items(device, sharp, source.items)
        if source.blur is None:
            yield sharp
            return
        (width, height), (kx, ky) = source.size, source.blur.detail
        with device.targets.borrow((width // kx, height // ky)) as soft:
            blur(device, sharp, soft, source.blur)
            yield soft
