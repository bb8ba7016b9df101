"""Our values as Skia's, and the geometry that only Skia can work out."""

import re
import struct

import numpy as np

from vivant.caching import cached
from vivant.geometry.arrays import read_only
from vivant.geometry.path import Path, unchecked_path
from vivant.geometry.transform import Transform
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB, QUAD
from vivant.paint.plan.weights import weight_of
from vivant.paint.skia.library import skia
from vivant.picture.color import Color
from vivant.picture.style import Fill, LinearGradient, RadialGradient, Stroke

BLEND_MODES = {
    "normal": skia.BlendMode.kSrcOver,
    "add": skia.BlendMode.kPlus,
    "multiply": skia.BlendMode.kMultiply,
    "screen": skia.BlendMode.kScreen,
    "overlay": skia.BlendMode.kOverlay,
    "darken": skia.BlendMode.kDarken,
    "lighten": skia.BlendMode.kLighten,
    "difference": skia.BlendMode.kDifference,
    "color-dodge": skia.BlendMode.kColorDodge,
    "color-burn": skia.BlendMode.kColorBurn,
    "hard-light": skia.BlendMode.kHardLight,
    "soft-light": skia.BlendMode.kSoftLight,
    "exclusion": skia.BlendMode.kExclusion,
    "hue": skia.BlendMode.kHue,
    "saturation": skia.BlendMode.kSaturation,
    "color": skia.BlendMode.kColor,
    "luminosity": skia.BlendMode.kLuminosity,
}
_CAPS = {
    "butt": skia.Paint.kButt_Cap,
    "round": skia.Paint.kRound_Cap,
    "square": skia.Paint.kSquare_Cap,
}
_JOINS = {
    "miter": skia.Paint.kMiter_Join,
    "round": skia.Paint.kRound_Join,
    "bevel": skia.Paint.kBevel_Join,
}
_VERBS = {
    skia.Path.kMove_Verb: MOVE,
    skia.Path.kLine_Verb: LINE,
    skia.Path.kQuad_Verb: QUAD,
    skia.Path.kCubic_Verb: CUBIC,
    skia.Path.kClose_Verb: CLOSE,
}
_TO_SKIA_VERBS = bytes.maketrans(bytes(_VERBS.values()), bytes(map(int, _VERBS)))
_FROM_SKIA_VERBS = bytes.maketrans(
    bytes(map(int, [*_VERBS, skia.Path.kConic_Verb])), bytes([*_VERBS.values(), CUBIC])
)
# The version of Skia's stored form of a path: four counts, then points, weights and verbs.
_STORED_VERSION = 5
# That form needs a move after each close, which Skia's pens put in where it is missing.
_DRAWS_ON_AFTER_CLOSE = re.compile(rb"\x05[^\x00]")
_FURTHEST = 1e30


def to_skia_path(path: Path) -> skia.Path:
    """Through Skia's stored form, which takes a whole path in one call."""
    verbs, points = path.verbs.tobytes().translate(_TO_SKIA_VERBS), path.points
    if max(map(abs, path.bounds)) > _FURTHEST:
        points = points.clip(-_FURTHEST, _FURTHEST)
    head = struct.pack("=4i", _STORED_VERSION | path.even_odd << 8, len(points), 0, len(verbs))
    built = skia.Path()
    stored = b"".join((head, points.astype("f4").tobytes(), verbs, bytes(-len(verbs) % 4)))
    if _DRAWS_ON_AFTER_CLOSE.search(verbs) or not built.readFromMemory(stored):
        built.setFillType(skia.PathFillType(int(path.even_odd)))
        pens = built.moveTo, built.lineTo, built.quadTo, built.cubicTo, built.close
        for verb, values in path.segments():
            pens[verb](*values)
    return built


def from_skia_path(path: skia.Path) -> Path:
    """Through the stored form too. Its conics, which are arcs, become cubics."""
    stored = bytes(path.serialize())
    _, point_count, conic_count, verb_count = struct.unpack_from("=4i", stored)
    numbers = np.frombuffer(stored, "f4", 2 * point_count + conic_count, 16).astype(np.float64)
    points, weights = numbers[: 2 * point_count].reshape(-1, 2), numbers[2 * point_count :]
    verbs = np.frombuffer(stored, np.uint8, verb_count, 16 + 4 * len(numbers))
    is_conic = verbs == int(skia.Path.kConic_Verb)
    verbs = np.frombuffer(verbs.tobytes().translate(_FROM_SKIA_VERBS), np.uint8)
    if conic_count:
        controls = np.cumsum(POINTS_OF_VERB[verbs] - is_conic)[is_conic] - 2
        pull, middle = (4 * weights / (3 + 3 * weights))[:, None], points[controls]
        first, second = (
            end + pull * (middle - end) for end in points[[controls - 1, controls + 1]]
        )
        points[controls] = second
        points = np.insert(points, controls, first, axis=0)
    # The outline of a stroke may have several times the points that a user's path can.
    even_odd = path.getFillType() == skia.PathFillType.kEvenOdd
    return unchecked_path(verbs, read_only(points), even_odd)


@cached(lambda outline: 2 * weight_of(outline), share=1 / 16)
def stroke_outline(path: Path, stroke: Stroke) -> Path:
    """The area that `stroke` covers along `path`, fine enough to be scaled up a hundredfold."""
    return stroke_outline_at(path, stroke, 100 / min(stroke.width, 1.0))


def stroke_outline_at(path: Path, stroke: Stroke, scale: float) -> Path:
    """The same, for showing at `scale` pixels to a unit."""
    outline = skia.Path()
    to_skia_paint(stroke).getFillPath(to_skia_path(path), outline, None, scale)
    return from_skia_path(outline)


def to_skia_matrix(transform: Transform) -> skia.Matrix:
    a, b, c, d, e, f = transform
    return skia.Matrix.MakeAll(a, c, e, b, d, f, 0, 0, 1)


def to_skia_paint(ink: Fill | Stroke, alpha: float = 1.0) -> skia.Paint:
    paint = skia.Paint()
    paint.setAntiAlias(True)
    if isinstance(ink, Stroke):
        paint.setStyle(skia.Paint.kStroke_Style)
        paint.setStrokeWidth(ink.width)
        if ink.cap != "butt" or ink.join != "miter":
            paint.setStrokeCap(_CAPS[ink.cap])
            paint.setStrokeJoin(_JOINS[ink.join])
        paint.setStrokeMiter(ink.miter_limit)
        if ink.dash:
            # Under a deep zoom they may pass what 32 bits hold, and then Skia makes no effect.
            lengths = [min(length, _FURTHEST) for length in ink.dash]
            if dashes := skia.DashPathEffect.Make(lengths, min(ink.dash_offset, _FURTHEST)):
                paint.setPathEffect(dashes)
        ink = ink.fill
    if isinstance(ink, Color):
        paint.setColor4f(skia.Color4f(ink.r, ink.g, ink.b, ink.a * alpha))
        return paint
    colors = [skia.Color4f(*color).toColor() for color in ink.colors]
    match ink:
        case LinearGradient(start, end):
            shader = skia.GradientShader.MakeLinear([start, end], colors, list(ink.stops))
        case RadialGradient(center, radius):
            shader = skia.GradientShader.MakeRadial(center, radius, colors, list(ink.stops))
    if shader:  # Skia makes none from numbers that 32 bits cannot hold.
        paint.setShader(shader)
    paint.setAlphaf(alpha if shader else 0)
    return paint
