"""The end of a kernel: a strip of colours, dithered and blended onto the target."""

from typing import Any

from vivant.paint.kernels.fields.vectors import INT, INTS, LANES, Code, Vector

# An alpha from here up rounds to opaque.
_OPAQUE = 1 - 2.0**-14
# It rounds to 0, and a bound of exactly 0 would take one more instruction.
_DARKEST = 2.0**-20


def blend(
    place: Any, source: Any, count: Any, color: list[Vector], cover: Vector, bias: Vector
) -> None:
    """Straight RGBA over `count` pixels from `source`, put at `place`. Any NaN makes it clear."""
    code, (r, g, b, a) = cover.code, color
    share = (a.clamped(0, 1) * cover).where(r.compared("ord", g) & b.compared("ord", a), 0)
    rgb = [each.at_least(_DARKEST).at_most(1) for each in (r, g, b)]
    is_whole = code.icmp_signed("==", count, INT(LANES))
    is_plain = code.and_(code.not_((share < _OPAQUE).any()), is_whole)
    is_copied = code.icmp_unsigned("!=", source, place)
    with code.if_else(is_plain, likely=True) as (covering, blending):
        with covering:
            pixels = _packed([each * 255 + bias for each in rgb]) | 0xFF000000
            code.store(pixels.value, place, align=4)
        with blending, code.if_then(code.or_((share > 0).any(), is_copied)):
            # A masked store is slow on some processors, so a short strip goes by way of a copy.
            copy = code.variable(INTS)
            with code.if_then(code.not_(is_whole), likely=False):
                _copy(code, source, copy, count)
            old = Vector(code, code.read(code.select(is_whole, source, copy), 0, INTS))
            rest, share = 1 - share, share * 255
            added = [*[each * share + bias for each in rgb], share + bias]
            levels = [(old >> 8 * n & 0xFF).to_floats() * rest + added[n] for n in range(4)]
            code.store(_packed(levels).value, code.select(is_whole, place, copy), align=4)
            with code.if_then(code.not_(is_whole), likely=False):
                _copy(code, copy, place, count)


def _copy(code: Code, source: Any, target: Any, count: Any) -> None:
    with code.loop(INT(0), count) as n:
        code.store(code.read(source, n, INT), code.address(target, n), align=4)


def _packed(levels: list[Vector]) -> Vector:
    pixels = levels[0].to_ints()
    for n in range(1, len(levels)):
        pixels |= levels[n].to_ints() << 8 * n
    return pixels
