"""Long runs of simple shapes and of letters as crowds, so that a plain loop paints quickly.

It needs NumPy alone, and so serves every painter of pixels.
"""

import math
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.color import Color
from vivant.picture.constructors.shapes import rect
from vivant.picture.effects import Blend, BlendMode, Opacity, Tint
from vivant.picture.nodes import Crowd, Group, Picture, Shape, Text
from vivant.picture.outlines import Outline, Oval, Rect, Segment
from vivant.picture.style import Stroke
from vivant.picture.text.glyphs import BrowserFont

# Fewer shapes than this are painted sooner one by one.
SHORTEST_RUN = 24
# A pose costs about as much to prepare as this many shapes do to paint.
_SHAPES_PER_POSE = 3
# A larger group is batched on its own, when its painter comes to it.
_LARGEST_GROUP = 8
# A stroke's proportions are rounded to this many bits, and more as it widens, so that strokes
# share poses. That moves a side by a sixty-fourth of a unit at most.
_PROPORTION_BITS = 6
# Far larger numbers would not fit a crowd's float32 scales.
_LARGEST_SCALE = 1e30

# The function that makes a pose, and its arguments.
_Recipe: TypeAlias = tuple[Callable[..., Path], tuple[Any, ...]]
_Rgba: TypeAlias = tuple[float, float, float, float]
# A member is packed in two halves. First come its centre, angle, scale across and down, pose and
# colour, and then the transform and the tint of the groups round it.
_pack, _MEMBER_BYTES = struct.Struct("10d").pack, 160
_UNTINTED = 1.0, 1.0, 1.0, 1.0
_UNMOVED = _pack(*IDENTITY, *_UNTINTED)
_DISC, _SQUARE = 0, 1
_PLAIN_POSES = Path.circle(), Path.rect(-1, -1, 2, 2)


def batch(children: Sequence[Picture], mode: BlendMode = "normal") -> Sequence[Picture]:
    """The same pictures in the same order, with each long run of simple shapes as one crowd.

    With a `mode`, the pictures are groups that blend by it, and so must each member of a crowd.
    """
    if len(children) < SHORTEST_RUN:
        return children
    batched: list[Picture] = []
    members: list[bytes] = []
    recipes: dict[_Recipe, int] = {}
    for index, child in enumerate(children):
        if type(child) is Group:
            packed = _moved(child, recipes, mode, IDENTITY, _UNTINTED)
        elif type(child) is Shape or (type(child) is Text and child.glyphs):
            packed = _members(child, recipes, _UNMOVED)
        else:
            packed = None
        if packed is not None:
            members.append(packed)
            continue
        if members:
            batched += _as_crowd(children[index - len(members) : index], members, recipes)
            members, recipes = [], {}
        batched.append(child)
    return [*batched, *_as_crowd(children[len(children) - len(members) :], members, recipes)]


def _as_crowd(
    run: Sequence[Picture], members: list[bytes], recipes: dict[_Recipe, int]
) -> Sequence[Picture]:
    if len(run) < max(SHORTEST_RUN, _SHAPES_PER_POSE * len(recipes)):
        return run
    table = np.frombuffer(b"".join(members), dtype=np.float64).reshape(-1, 20).T.copy()
    with np.errstate(all="ignore"):
        _place(table)
    if not np.abs(table[:10]).max(initial=0) < _LARGEST_SCALE:
        return run
    # In a fixed order, so that the next frame's poses are often the same and already prepared.
    used = sorted(recipes, key=_order)
    renumbered = np.argsort([_DISC, _SQUARE, *map(recipes.__getitem__, used)]).astype(np.int32)
    crowd = Crowd(
        poses=(*_PLAIN_POSES, *(make(*arguments) for make, arguments in used)),
        at=read_only(table[:2].T.copy()),
        angle=read_only(table[2].copy()),
        scale_by=read_only(table[3:5].astype(np.float32).T.copy()),
        pose=read_only(renumbered[table[5].astype(np.int32)]),
        color=read_only(table[6:10].astype(np.float32).T.copy()),
    )
    return [crowd]


def _place(table: Floats) -> None:
    """Put each member, which is a column, under its transform and tint."""
    (x, y, angle, across, down), (a, b, c, d, e, f) = table[:5], table[10:16]
    table[0], table[1] = a * x + c * y + e, b * x + d * y + f
    table[6:10] *= table[16:]
    if b.any() or (a != 1).any() or (d != 1).any():
        stretch, area = np.hypot(a, b), a * d - b * c
        table[2] = np.arctan2(b, a) + np.where(area < 0, -angle, angle)
        table[3], table[4] = across * stretch, down * area / stretch


def _order(recipe: _Recipe) -> tuple[int, tuple[Any, ...]]:
    """Letters stay as they came."""
    kind = (_capsule, _frame, _itself, _ring).index(recipe[0])
    return kind, () if recipe[0] is _itself else recipe[1]


def _itself(outline: Path) -> Path:
    return outline


def _members(picture: Picture, recipes: dict[_Recipe, int], place: bytes) -> bytes | None:
    """A leaf as packed members, or None if it cannot be one. New poses join `recipes`."""
    # This runs for every shape of every frame, so it tests types in the quickest way.
    if type(picture) is not Shape:
        return _letter(picture, recipes, place) if type(picture) is Text else None
    outline, fill = picture.outline, picture.fill
    if fill is None:
        inside = b""
    elif type(fill) is not Color:
        return None
    elif type(outline) is Oval:
        r, g, b, a = fill
        inside = _pack(outline.x, outline.y, 0.0, outline.rx, outline.ry, _DISC, r, g, b, a)
        inside += place
    elif type(outline) is Rect:
        across, down, (r, g, b, a) = outline.w * 0.5, outline.h * 0.5, fill
        inside = _pack(outline.x + across, outline.y + down, 0.0, across, down, _SQUARE, r, g, b, a)
        inside += place
    else:
        return None
    if picture.stroke is None:
        return inside
    edge = _stroked(outline, picture.stroke, recipes)
    return None if edge is None else inside + edge + place


def _letter(text: Text, recipes: dict[_Recipe, int], place: bytes) -> bytes | None:
    """One of a text's `letters`, if it is a single glyph in a plain colour."""
    glyphs, fill = text.glyphs, text.fill
    if glyphs is None or len(glyphs) != 1 or text.stroke or type(fill) is not Color:
        return None
    outline, colors, _, dx, dy, _ = glyphs[0]
    if colors is not None or type(text.font) is BrowserFont:
        return None
    pose = recipes.setdefault((_itself, (outline,)), len(_PLAIN_POSES) + len(recipes))
    k, (x, y), (r, g, b, a) = text.size, text.at, fill
    return _pack(x + k * dx, y + k * dy, 0.0, k, k, pose, r, g, b, a) + place


def _stroked(outline: Outline, stroke: Stroke, recipes: dict[_Recipe, int]) -> bytes | None:
    if stroke.dash or type(stroke.fill) is not Color:
        return None
    half, angle, pose = stroke.width / 2, 0.0, _SQUARE
    recipe: _Recipe | None = None
    if type(outline) is Segment:
        x, y = (outline.x0 + outline.x1) / 2, (outline.y0 + outline.y1) / 2
        dx, dy = outline.x1 - x, outline.y1 - y
        angle, down = math.atan2(dy, dx), half
        across = math.hypot(dx, dy) + (0 if stroke.cap == "butt" else half)
        if stroke.cap == "round":
            length = 1 / _proportion(half, across)
            recipe, across = (_capsule, (length,)), across / length
    elif type(outline) is Oval and outline.rx == outline.ry > 0:
        x, y, across, down = outline.x, outline.y, outline.rx, outline.ry
        recipe = _ring, (_proportion(half, across),)
    elif type(outline) is Rect and min(outline.w, outline.h) > 0 and _has_square_corners(stroke):
        across, down = outline.w / 2, outline.h / 2
        x, y = outline.x + across, outline.y + down
        recipe = _frame, (_proportion(half, across), _proportion(half, down))
    else:
        return None
    if recipe is not None:
        if not all(1 / _LARGEST_SCALE < each < _LARGEST_SCALE for each in recipe[1]):
            return None
        pose = recipes.setdefault(recipe, len(_PLAIN_POSES) + len(recipes))
    return _pack(x, y, angle, across, down, pose, *stroke.fill)


def _is_slanted(picture: Picture, transform: Transform) -> bool:
    """Whether it is a line under a scale that differs each way, which may shear it."""
    a, b, c, d, _, _ = transform
    is_line = type(picture) is Shape and type(picture.outline) is Segment
    return is_line and not abs(math.hypot(a, b) / math.hypot(c, d) - 1) < 1e-9


def _has_square_corners(stroke: Stroke) -> bool:
    return stroke.join == "miter" and stroke.miter_limit > math.sqrt(2)


def _proportion(half_width: float, size: float) -> float:
    fraction, exponent = math.frexp(min(max(half_width / size, 1e-99), 1e99))
    bits = _PROPORTION_BITS + min(max(math.frexp(half_width)[1], 0), 50)
    return math.ldexp(round(math.ldexp(fraction, bits)), exponent - bits)


def _moved(
    group: Group, recipes: dict[_Recipe, int], mode: BlendMode, transform: Transform, tint: _Rgba
) -> bytes | None:
    """A small group's members, where they can take on its transform, tint and opacity exactly."""
    children, opacity, its_mode = group.children, 1.0, "normal"
    red, green, blue, alpha = tint
    for effect in group.effects:
        if type(effect) is Opacity:
            opacity *= effect.alpha
        elif type(effect) is Blend:
            its_mode = effect.mode
        elif type(effect) is Tint:
            r, g, b, a = effect.color
            opacity, red, green, blue = opacity * a, red * r, green * g, blue * b
        else:
            return None
    # The parts of such a group would show through each other.
    is_alone = opacity < 1.0 or mode != "normal"
    if its_mode != mode or len(children) > (1 if is_alone else _LARGEST_GROUP):
        return None
    if group.transform is not IDENTITY:
        transform = group.transform if transform is IDENTITY else transform @ group.transform
    a, b, c, d, e, f = transform
    is_turned = a == d and b == -c and (a != 0.0 or b != 0.0)
    if not (is_turned or abs(a * c + b * d) < 1e-9 * abs(a * d - b * c)):
        return None  # A member cannot be sheared.
    own, alpha = b"", alpha * opacity
    for child in children:
        if type(child) is Group:
            packed = _moved(child, recipes, "normal", transform, (red, green, blue, alpha))
        elif not is_turned and _is_slanted(child, transform):
            return None
        else:
            packed = _members(child, recipes, _pack(a, b, c, d, e, f, red, green, blue, alpha))
        if packed is None:
            return None
        own += packed
    return None if is_alone and len(own) > _MEMBER_BYTES else own


@lru_cache(maxsize=2048)
def _capsule(half_length: float) -> Path:
    return rect(-half_length, -1, 2 * half_length, 2, radius=1).path


@lru_cache(maxsize=2048)
def _ring(half_width: float) -> Path:
    outer = Path.circle(r=1 + half_width)
    if half_width >= 1:
        return outer
    return Path.join(outer, Path.ellipse((0, 0), 1 - half_width, half_width - 1))


@lru_cache(maxsize=2048)
def _frame(across: float, down: float) -> Path:
    outer = Path.rect(-1 - across, -1 - down, 2 + 2 * across, 2 + 2 * down)
    if max(across, down) >= 1:
        return outer
    return Path.join(outer, Path.rect(across - 1, 1 - down, 2 - 2 * across, 2 * down - 2))
