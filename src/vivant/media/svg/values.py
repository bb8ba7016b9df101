"""The small languages of SVG's attributes: lengths, transforms, view boxes and basic shapes."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from vivant.errors import VivantError
from vivant.geometry.angle import Turn
from vivant.geometry.box import Bounds, Box
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.svg.path_data import read_path
from vivant.picture.constructors.shapes import rect

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_QUANTITY = re.compile(rf"({NUMBER})\s*([a-zA-Z%]*)", re.ASCII)
_CALL = re.compile(r"[\s,]*(\w+)\s*\(([^()]*)\)[\s,]*")
LINK = re.compile(r"""url\(\s*(["']?)(.*?)\1\s*\)""", re.I | re.S)
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
# Far beyond any drawing, and small enough that products of a few stay finite.
LARGEST = 1e15
DEFAULT_FONT_SIZE = 16.0
# What browsers give a file with no size.
_DEFAULT_PAGE = Box(300.0, 150.0)
# In CSS pixels, or in degrees.
_UNITS = {
    "": 1,
    "px": 1,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "q": 96 / 101.6,
    "pt": 96 / 72,
    "pc": 16,
    "rem": DEFAULT_FONT_SIZE,
    "deg": 1,
    "grad": 0.9,
    "rad": 180 / math.pi,
    "turn": 360,
}
_ACROSS = {"x", "cx", "fx", "x1", "x2", "dx", "rx", "width"}
_DOWN = {"y", "cy", "fy", "y1", "y2", "dy", "ry", "height"}
SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}


def numbers(text: str, whole: float = 1.0, em: float = DEFAULT_FONT_SIZE) -> list[float]:
    """A list of quantities. A percentage is of `whole`."""
    units = {**_UNITS, "%": whole / 100, "em": em, "ex": em / 2}
    found = [(float(value), units.get(unit.lower())) for value, unit in _QUANTITY.findall(text)]
    if _QUANTITY.sub("", text).strip(", \t\r\n") or any(unit is None for _, unit in found):
        raise VivantError(f"{text[:40]!r} is not a number")
    return in_range(value * (unit or 0) for value, unit in found)


def leading_numbers(text: str) -> list[float]:
    """A list of plain numbers, as far as it is right."""
    valid = re.match(rf"(?:[\s,]*+(?>{NUMBER}))*+", text, re.ASCII)
    return in_range(map(float, re.findall(NUMBER, valid[0] if valid else "")))


def in_range(quantities: Iterable[float]) -> list[float]:
    listed = list(quantities)
    if not all(abs(each) <= LARGEST for each in listed):
        raise VivantError("a number is out of range")
    return listed


@lru_cache(maxsize=4096)
def number(text: str, whole: float = 1.0, em: float = DEFAULT_FONT_SIZE) -> float:
    """The first quantity, or 0 if there is none or the text is bad."""
    try:
        return next(iter(numbers(text, whole, em)), 0.0)
    except VivantError:
        return 0.0


def share(text: str) -> float:
    return min(max(number(text), 0.0), 1.0)


def length(style: Mapping[str, str], name: str, view: Box, default: str = "0") -> float:
    """An attribute in user units, where a percentage is of the viewport's matching side."""
    text = style.get(name, "auto")
    diagonal = math.hypot(*view) / math.sqrt(2)
    whole = view.width if name in _ACROSS else view.height if name in _DOWN else diagonal
    em = number(style.get("font-size", "1em")) if "e" in text else 0
    return number(default if text in ("auto", "") else text, whole, em)


def link(text: str) -> tuple[str, str] | None:
    """The address in `url(...)`, and whatever follows it."""
    match = LINK.match(text)
    return (match[2].strip(), text[match.end() :].strip()) if match else None


def write_transform(matrix: Transform) -> str:
    return f"matrix({' '.join(map(repr, matrix))})"


def origin(text: str, box: Bounds) -> tuple[float, float]:
    """The point that a `transform-origin` means."""
    words = [*text.split(), "center", "center"][:2]
    if words[0] in ("top", "bottom") or words[1] in ("left", "right"):
        words.reverse()
    x, y = (_SIDES.get(word, word) for word in words)
    return box.left + number(x, box.width), box.top + number(y, box.height)


@lru_cache(maxsize=4096)
def transform(text: str) -> Transform:
    total, at = IDENTITY, 0
    while call := _CALL.match(text, at):
        total, at = total @ _step(call[1].lower(), numbers(call[2])), call.end()
    if text[at:].strip() not in ("", "none") or "%" in text:
        raise VivantError(f"{text[:40]!r} is not a transform")
    return Transform(*in_range(total))


def _step(name: str, values: list[float]) -> Transform:
    match name, values:
        case "matrix", [_, _, _, _, _, _]:
            return Transform(*values)
        case "translate", [x, *rest] if len(rest) < 2:
            return Transform.move(x, sum(rest))
        case "scale", [x, *rest] if len(rest) < 2:
            return Transform.scale(x, values[-1])
        case "rotate", [angle, *center] if len(center) in (0, 2):
            return Transform.rotate(Turn.degrees(angle), center or (0, 0))
        case "translatex", [x]:
            return Transform.move(x, 0)
        case "translatey", [y]:
            return Transform.move(0, y)
        case "scalex", [k]:
            return Transform.scale(k, 1)
        case "scaley", [k]:
            return Transform.scale(1, k)
        case "skewx", [angle]:
            return Transform(c=math.tan(math.radians(angle)))
        case "skewy", [angle]:
            return Transform(b=math.tan(math.radians(angle)))
    raise VivantError(f"the transform {name[:20]}() is not understood")


def page_size(root: Mapping[str, str]) -> Box:
    """From `width` and `height`. The view box's shape gives any that is missing."""
    inner = view_box(root)
    natural = Box(*inner[2:]) if inner else _DEFAULT_PAGE
    width, height = (
        0.0 if "%" in root.get(side, "") else length(root, side, natural)
        for side in ("width", "height")
    )
    k = width / natural.width or height / natural.height or 1.0 if inner else 1.0
    size = Box(width or k * natural.width, height or k * natural.height)
    if not 1 / LARGEST < min(size) <= max(size) < LARGEST:
        raise VivantError(f"Its size is {size.width:g} x {size.height:g}.")
    return size


def view_box(style: Mapping[str, str]) -> tuple[float, float, float, float] | None:
    match leading_numbers(style.get("viewBox", "")):
        case [x, y, width, height] if min(width, height) > 0:
            return x, y, width, height
    return None


def fit(inner: tuple[float, float, float, float], outer: Box, aspect: str) -> Transform:
    """From a view box into a viewport, as `preserveAspectRatio` says."""
    x, y, width, height = inner
    kx, ky = outer.width / width, outer.height / height
    if "none" not in aspect:
        kx = ky = max(kx, ky) if "slice" in aspect else min(kx, ky)
    sx, sy = (0 if f"{a}Min" in aspect else 1 if f"{a}Max" in aspect else 0.5 for a in "xY")
    left, top = sx * (outer.width - kx * width), sy * (outer.height - ky * height)
    return Transform.move(left - kx * x, top - ky * y) @ Transform.scale(kx, ky)


def outline(tag: str, style: Mapping[str, str], view: Box) -> Path:
    """The path of one of `SHAPES`. It is empty where SVG draws nothing."""

    def get(*names: str) -> list[float]:
        return [length(style, name, view) for name in names]

    if tag == "path":
        return read_path(style.get("d", ""))
    if tag == "line":
        return Path.polyline([get("x1", "y1"), get("x2", "y2")])
    if tag in ("polyline", "polygon"):
        flat = leading_numbers(style.get("points", ""))
        points = list(zip(flat[::2], flat[1::2], strict=False))
        return Path.polyline(points if len(points) > 1 else [], closed=tag == "polygon")
    given = [name for name in ("rx", "ry") if style.get(name, "auto") != "auto"] or ["rx"]
    rx, ry = get("r", "r") if tag == "circle" else get(given[0], given[-1])
    if tag != "rect":
        return Path.ellipse(get("cx", "cy"), rx, ry) if min(rx, ry) > 0 else Path()
    x, y, width, height = get("x", "y", "width", "height")
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    if min(rx, ry) <= 0:
        return Path.rect(x, y, width, height) if min(width, height) > 0 else Path()
    unit_corners = rect(0, 0, width / rx, height / ry, radius=1).path
    return unit_corners.transformed(Transform(rx, 0, 0, ry, x, y))
