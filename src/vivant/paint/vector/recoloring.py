"""A tint or a silhouette as new colours for fills and strokes, for formats that have no filters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vivant.geometry.path import Path
from vivant.paint.plan.lowering import compositing
from vivant.paint.vector.blending import regrouped
from vivant.paint.vector.text import has_colors
from vivant.picture.color import Color
from vivant.picture.effects import Silhouette, Tint
from vivant.picture.nodes import Crowd, Group, Picture, Shape, Text
from vivant.picture.style import Fill


def has_plain_ink(node: Picture) -> bool:
    """Whether recolouring its fills and strokes recolours it."""
    match node:
        case Group():
            layer = compositing(node)
            return not (node.blends or layer.sigma or any(it.copies for it in node.effects))
        case Text():
            return not has_colors(node)
        case Crowd():
            return isinstance(node.poses[0], Path)
    return isinstance(node, Shape)


def recolored(picture: Picture, recolor: Tint | Silhouette) -> Picture:
    """For a picture all of whose nodes have plain ink."""
    match picture:
        case Shape(fill=fill, stroke=pen) | Text(fill=fill, stroke=pen):
            pen = pen and replace(pen, fill=recolored_fill(pen.fill, [recolor]))
            return replace(picture, fill=fill and recolored_fill(fill, [recolor]), stroke=pen)
        case Crowd():
            color = picture.color.copy()
            color[:, :3] = (color[:, :3] if isinstance(recolor, Tint) else 1) * np.array(
                recolor.color[:3]
            )
            return replace(picture, color=color)
    assert isinstance(picture, Group)
    layer = compositing(picture)
    children = layer.children
    for each in filter(None, (layer.recolor, recolor)):
        children = tuple(recolored(child, each) for child in children)
    return regrouped(picture, layer._replace(children=children, recolor=None))


def recolored_color(color: Color, recolors: Sequence[Tint | Silhouette]) -> Color:
    r, g, b, a = color
    for recolor in recolors:
        red, green, blue, _ = recolor.color
        r, g, b = (
            (r * red, g * green, b * blue) if isinstance(recolor, Tint) else (red, green, blue)
        )
    return Color(r, g, b, a)


def recolored_fill(fill: Fill, recolors: Sequence[Tint | Silhouette]) -> Fill:
    if isinstance(fill, Color):
        return recolored_color(fill, recolors)
    return replace(fill, colors=tuple(recolored_color(color, recolors) for color in fill.colors))
