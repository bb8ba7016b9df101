"""Faint paint: coats so thin that 8-bit channels would round most of each away."""

from dataclasses import replace
from typing import NamedTuple

from vivant.geometry.extent import padded
from vivant.paint.plan.boxes import PixelBox, area_of, relative_to, size_of, touched
from vivant.paint.plan.display_list import Draw, Item, Layer
from vivant.paint.plan.reach import reach
from vivant.picture.color import Color
from vivant.picture.effects import BlendMode
from vivant.picture.nodes import Field, Image, Shape, Text
from vivant.picture.style import Fill

# Rounding each blend stops 0.5 / alpha levels short of a colour, which from here up is under 3.
FAINT = 3 / 16


class FaintLayer(NamedTuple):
    """Paint `item` on a target that lies on `box`, and blend that at `alpha` without rounding.

    The target starts clear for the modes `normal` and `add`. For the others it starts as a copy of
    the box, the item blends with that, and the result is mixed back.
    """

    item: Item
    box: PixelBox
    alpha: float
    mode: BlendMode


def split_faint(items: list[Item]) -> list[Item | FaintLayer]:
    """For paint that builds up from step to step. Crowds see to their own faint members."""
    made: list[Item | FaintLayer] = []
    for item in items:
        if isinstance(item, Layer):
            made.append(_of_layer(item) if item.alpha < FAINT and not item.pass_through else item)
        elif item.batch == "paths":
            made.append(item)
        elif isinstance(node := item.node, Shape) and node.fill and node.stroke:
            fill, stroke = replace(node, stroke=None), replace(node, fill=None)
            parts = split_faint([item._replace(node=fill), item._replace(node=stroke)])
            made += parts if any(isinstance(each, FaintLayer) for each in parts) else [item]
        else:
            made += _of_draw(item)
    return made


def _of_layer(layer: Layer) -> FaintLayer:
    box, mode = layer.box, layer.mode
    effects = layer.effects._replace(opacity=1.0, mode="normal" if mode == "add" else mode)
    place, transform = relative_to(box, layer.place), relative_to(box, layer.transform)
    left, top, right, bottom = layer.ink
    ink = left - box[0], top - box[1], right - box[0], bottom - box[1]
    inner = Layer(layer.source, place, (0, 0, *size_of(box)), layer.mask, effects, transform, ink)
    return FaintLayer(inner, box, layer.alpha, mode)


def _of_draw(draw: Draw) -> list[Item | FaintLayer]:
    node, transform, scissor, alpha, mode, _ = draw
    if isinstance(node, Shape) and node.stroke:
        # A stroke that is thinner than a pixel is faint even in an opaque colour.
        peak, cover = _peak(node.stroke.fill), min(node.stroke.width * transform.stretch, 1.0)
    elif isinstance(node, Shape | Text) and node.fill:
        peak, cover = _peak(node.fill), 1.0
    elif isinstance(node, Image | Field):
        peak, cover = 1.0, 1.0
    else:
        return [draw]
    if not 0 < alpha * peak * cover < FAINT:
        return [draw]
    if isinstance(node, Shape) and node.stroke:
        node = replace(node, stroke=replace(node.stroke, fill=_divided(node.stroke.fill, peak)))
    elif isinstance(node, Shape | Text) and node.fill:
        node = replace(node, fill=_divided(node.fill, peak))
    box = touched(scissor, padded(reach(node, transform), 1))
    own_mode = "normal" if mode == "add" else mode
    inner = Draw(node, relative_to(box, transform), (0, 0, *size_of(box)), 1.0, own_mode)
    return [FaintLayer(inner, box, alpha * peak, mode)] if area_of(box) else []


def _peak(fill: Fill) -> float:
    return fill.a if isinstance(fill, Color) else max(color.a for color in fill.colors)


def _divided(fill: Fill, alpha: float) -> Fill:
    if isinstance(fill, Color):
        return fill._replace(a=1.0)
    return replace(fill, colors=tuple(each._replace(a=each.a / alpha) for each in fill.colors))
