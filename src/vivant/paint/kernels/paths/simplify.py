"""Fewer edges for a boundary that has more detail than its size can show."""

from vivant.geometry.arrays import Point
from vivant.paint.kernels.arrays import Doubles
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.paths.layout import PACK

# Edges that become two at most. The search takes time as the square of this.
_LONGEST_CHAIN = 16


@stage
def simplify(packs: Doubles, first: int, last: int, unit: Point) -> int:
    """Replace chains of edges by two that enclose the same area. Give the new last edge + 1.

    `unit` takes each axis to units of the distance that an edge may move. Level and upright edges
    stay as they are, since a tilt would blur them, and no corner leaves the box of -1..1.
    """
    edge = used = first
    while edge < last:
        # A contour's edges come in order, but they may all point backwards.
        start = 2 if edge + 1 < last and _end(packs, edge, 0) == _end(packs, edge + 1, 2) else 0
        taken, corner = 1, (0.0, 0.0)
        for count in range(1, min(_LONGEST_CHAIN, last - edge) + 1):
            at, to = _end(packs, edge + count - 1, start), _end(packs, edge + count - 1, 2 - start)
            is_joined = count == 1 or at == _end(packs, edge + count - 2, 2 - start)
            if not is_joined or at[0] == to[0] or at[1] == to[1]:
                break
            if count > 2:
                fits, found = _corner_for(packs, edge, count, start, unit)
                if not fits:
                    break
                taken, corner = count, found
        at, to = _end(packs, edge, start), _end(packs, edge + taken - 1, 2 - start)
        if taken > 1:
            _write(packs, used, start, at, corner)
            used, at = used + 1, corner
        _write(packs, used, start, at, to)
        used, edge = used + 1, edge + taken
    return used


@stage
def _corner_for(
    packs: Doubles, edge: int, count: int, start: int, unit: Point
) -> tuple[bool, Point]:
    """Whether two edges can stand for a chain, and where they meet."""
    origin = _end(packs, edge, start)
    chord = _offset(_end(packs, edge + count - 1, 2 - start), origin, unit)
    length = chord[0] ** 2 + chord[1] ** 2
    area, height, peak, last = 0.0, -1.0, (0.0, 0.0), (0.0, 0.0)
    for n in range(edge, edge + count):
        point = _offset(_end(packs, n, 2 - start), origin, unit)
        area, last = area + _cross(last, point), point
        if abs(_cross(point, chord)) > height:
            height, peak = abs(_cross(point, chord)), point
    # The furthest corner moves square to the chord, until the triangle has the chain's area.
    shift = (area - _cross(peak, chord)) / length
    x, y = peak[0] + shift * chord[1], peak[1] - shift * chord[0]
    corner = origin[0] + x / unit[0], origin[1] + y / unit[1]
    fits = shift * shift * length <= 1 and max(abs(corner[0]), abs(corner[1])) <= 1
    for n in range(edge, edge + count - 1 if fits else edge):
        point = _offset(_end(packs, n, 2 - start), origin, unit)
        fits &= min(_gap(point, (0.0, 0.0), (x, y)), _gap(point, (x, y), chord)) <= 1
    return fits, corner


@stage
def _gap(point: Point, start: Point, end: Point) -> float:
    """The square of the distance to a segment."""
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    along = min(max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
    return (x - along * dx) ** 2 + (y - along * dy) ** 2


@stage
def _cross(a: Point, b: Point) -> float:
    return a[0] * b[1] - a[1] * b[0]


@stage
def _offset(point: Point, origin: Point, unit: Point) -> Point:
    return (point[0] - origin[0]) * unit[0], (point[1] - origin[1]) * unit[1]


@stage
def _end(packs: Doubles, edge: int, row: int) -> Point:
    return packs[edge // PACK, row, edge % PACK], packs[edge // PACK, row + 1, edge % PACK]


@stage
def _write(packs: Doubles, edge: int, start: int, at: Point, to: Point) -> None:
    for axis in range(2):
        packs[edge // PACK, start + axis, edge % PACK] = at[axis]
        packs[edge // PACK, 2 - start + axis, edge % PACK] = to[axis]
