"""The CPU painter's part in the plan: long runs of shapes and layers for the shape kernel."""

from itertools import groupby
from operator import itemgetter
from typing import Any, cast

from vivant.geometry.extent import mapped
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.cpu import shapes
from vivant.paint.plan import draw_batches
from vivant.paint.plan.boxes import PixelBox, area_of, touched
from vivant.paint.plan.display_list import Draw, Item, Layer, RenderPass, compile_layer
from vivant.paint.plan.draw_batches import POINTS_PER_PATH, RASTER_PROFILE, tag_batches
from vivant.paint.plan.lowering import Compositing
from vivant.paint.plan.reach import children_reach, extent_of
from vivant.paint.skia.drawing import is_long
from vivant.picture.color import Color
from vivant.picture.nodes import Crowd, Shape
from vivant.picture.outlines import Oval

# A layer with more shapes than this is worth keeping from frame to frame.
_MOST_SHAPES = 8
# Skia spends as long on a small layer as on this many shapes.
_SHAPES_PER_LAYER = 4
# Skia is through with fewer shapes than this before the kernel is set up.
_SHORTEST_BESIDE_CROWD = 5
# There, a shape counts as one more for each this many pixels of its box.
_PIXELS_PER_SHAPE = 1 << 14
# In pixels: the deviation of a blur that the kernel takes, and the side of what it blurs.
_WIDEST_BLUR, _LARGEST_BLURRED = 8, 160
_NOTHING = Shape(Path(), None, None)
_new = tuple.__new__


def _is_undashed(node: Any) -> bool:
    """Whether it is a shape that the shape kernel can paint."""
    return type(node) is Shape and (node.stroke is None or not node.stroke.dash)


def _is_flat(shape: Any) -> bool:
    inks = shape.fill, shape.stroke and shape.stroke.fill
    return all(ink is None or type(ink) is Color for ink in inks)


def _unmeasured(effects: Compositing, transform: Transform, scissor: PixelBox) -> Layer | None:
    """A layer of a few shapes, as large as its scissor. The kernel finds its own bounds."""
    children: Any = effects.children
    if effects.mask or effects.pass_through or len(children) > _MOST_SHAPES:
        return None
    angular = 0
    for child in children:
        if not _is_undashed(child) or (type(child.outline) is Path and is_long(child.outline)):
            return None
        angular += type(child.outline) is not Oval
    if angular > 1 and shapes.may_have_seams(children, transform):
        return None
    if effects.sigma and not _is_small_blur(effects, transform):
        return None
    source = _new(RenderPass, (children, transform, scissor[2:], scissor, None, CPU_PROFILE))
    return _new(Layer, (source, IDENTITY, scissor, None, effects, transform, scissor, "shapes"))


def _is_small_blur(effects: Compositing, transform: Transform) -> bool:
    """Any other is worth a coarser grid, or keeping from frame to frame."""
    stretch = transform.stretch
    if (
        not effects.sigma * stretch <= _WIDEST_BLUR
        or abs(transform.determinant) < 0.999 * stretch * stretch
    ):
        return False
    left, top, right, bottom = children_reach(effects.children, transform)
    return max(right - left, bottom - top) < _LARGEST_BLURRED


def _finish(items: list[Item]) -> list[Item]:
    made: list[Item] = []
    # A short run is not worth the loading of Numba to a plain still, but a crowd loads it anyway.
    has_crowd = Crowd in map(type, map(itemgetter(0), items))
    for is_taken, alike in groupby(tag_batches(items), _kernel_takes):
        run = list(alike)
        if is_taken and not _is_long(run, has_crowd):
            measured = [_measured(item) if type(item) is Layer else item for item in run]
            if not any(map(_is_large_layer, measured)):
                run, is_taken = measured, False
        made += map(_tagged, run) if is_taken else run
    return made


def _kernel_takes(item: Item) -> bool:
    if item.batch:
        return item.batch == "shapes"
    return _is_undashed(item[0]) and (item.mode in ("normal", "add") or _is_flat(item[0]))


def _is_long(run: list[Item], has_crowd: bool) -> bool:
    worth, shortest = 0, _SHORTEST_BESIDE_CROWD if has_crowd else draw_batches.SHORTEST_RUN
    for item in run:
        if type(item) is Layer:
            worth += _SHAPES_PER_LAYER
        else:
            outline = cast(Shape, item[0]).outline
            worth += 1 + (len(outline.points) // POINTS_PER_PATH if type(outline) is Path else 0)
            if has_crowd:
                box = touched(item[2], mapped(extent_of(outline), item.transform))
                worth += area_of(box) // _PIXELS_PER_SHAPE
        if worth >= shortest:
            return True
    return False


def _is_large_layer(item: Item) -> bool:
    return (
        type(item) is Layer and not item.effects.sigma and area_of(item.box) >= shapes.SMALL_LAYER
    )


def _measured(layer: Layer) -> Item:
    """One out of sight keeps its place, by which the next frame finds the layers after it."""
    items = compile_layer(layer.effects, layer.transform, layer.box, MEASURING_PROFILE)
    return items[0] if items else Draw(_NOTHING, IDENTITY, layer.box)


def _tagged(item: Item) -> Item:
    return item if item.batch else _new(Draw, (*item[:-1], "shapes"))


MEASURING_PROFILE = RASTER_PROFILE._replace(finish=_finish)
CPU_PROFILE = MEASURING_PROFILE._replace(quick_layer=_unmeasured)
