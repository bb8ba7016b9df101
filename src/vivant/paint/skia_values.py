"""Our values as Skia's, and the geometry that only Skia can work out."""

from functools import lru_cache

import skia

from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, QUAD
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


def to_skia_path(path: Path) -> skia.Path:
    built = skia.Path()
    pens = built.moveTo, built.lineTo, built.quadTo, built.cubicTo, built.close
    for verb, values in path.segments():
        pens[verb](*values)
    if path.even_odd:
        built.setFillType(skia.PathFillType.kEvenOdd)
    return built


def from_skia_path(path: skia.Path) -> Path:
    verbs, points = [], []
    walker = skia.Path.Iter(path, False)
    while (step := walker.next())[0] != skia.Path.kDone_Verb:
        verb, on = step
        if verb == skia.Path.kConic_Verb:
            pieces = skia.Path.ConvertConicToQuads(*on, walker.conicWeight(), 2)[1:]
            verbs += [QUAD] * (len(pieces) // 2)
            points += pieces
        else:
            verbs.append(_VERBS[verb])
            points += {MOVE: on[:1], CLOSE: []}.get(verbs[-1], on[1:])
    even_odd = path.getFillType() == skia.PathFillType.kEvenOdd
    return Path(verbs, [(point.fX, point.fY) for point in points], even_odd)


@lru_cache(maxsize=1024)
def stroke_outline(path: Path, stroke: Stroke) -> Path:
    """The area that `stroke` covers along `path`, to be filled."""
    outline = skia.Path()
    # Fine enough for the outline to be scaled up a hundredfold, whatever its units.
    precision = 100 / min(stroke.width, 1.0)
    to_skia_paint(stroke).getFillPath(to_skia_path(path), outline, None, precision)
    return from_skia_path(outline)


def to_skia_matrix(transform: Transform) -> skia.Matrix:
    a, b, c, d, e, f = transform
    return skia.Matrix.MakeAll(a, c, e, b, d, f, 0, 0, 1)


def to_skia_paint(ink: Fill | Stroke) -> skia.Paint:
    paint = skia.Paint()
    paint.setAntiAlias(True)
    if isinstance(ink, Stroke):
        paint.setStyle(skia.Paint.kStroke_Style)
        paint.setStrokeWidth(ink.width)
        paint.setStrokeCap(_CAPS[ink.cap])
        paint.setStrokeJoin(_JOINS[ink.join])
        paint.setStrokeMiter(ink.miter_limit)
        if ink.dash:
            paint.setPathEffect(skia.DashPathEffect.Make(list(ink.dash), ink.dash_offset))
        ink = ink.fill
    if isinstance(ink, Color):
        paint.setColor4f(skia.Color4f(*ink))
        return paint
    colors = [skia.Color4f(*color).toColor() for color in ink.colors]
    match ink:
        case LinearGradient(start, end):
            shader = skia.GradientShader.MakeLinear([start, end], colors, list(ink.stops))
        case RadialGradient(center, radius):
            shader = skia.GradientShader.MakeRadial(center, radius, colors, list(ink.stops))
    paint.setShader(shader)
    return paint
