"""The simplest outlines. They cost far less to make than a Path, and painters can batch them."""

from typing import TypeAlias

from vivant.geometry.immutable import immutable
from vivant.geometry.path import Path


@immutable
class Oval:
    """Centre and radii, which are not negative."""

    x: float
    y: float
    rx: float
    ry: float


@immutable
class Rect:
    """Top left and size, which is not negative."""

    x: float
    y: float
    w: float
    h: float


@immutable
class Segment:
    x0: float
    y0: float
    x1: float
    y1: float


Outline: TypeAlias = Path | Oval | Rect | Segment


def to_path(outline: Outline) -> Path:
    match outline:
        case Path():
            return outline
        case Oval(x, y, rx, ry):
            return Path.ellipse((x, y), rx, ry)
        case Rect(x, y, w, h):
            return Path.rect(x, y, w, h)
        case Segment(x0, y0, x1, y1):
            return Path.polyline([(x0, y0), (x1, y1)])
