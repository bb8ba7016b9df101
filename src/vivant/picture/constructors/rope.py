"""An image bent along a line. Points are complex numbers here, so that turning is a product."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, as_array, as_number, as_points
from vivant.picture.constructors.images import SourceLike, as_source, mesh
from vivant.picture.nodes import Mesh

_Line: TypeAlias = NDArray[np.complex128]

# A rib is three vertices: top, spine and bottom. These join one rib to the next.
_TRIANGLES = (0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5)
# Neighbouring ribs differ by this much at most, which strays 1/3000 of a bend's radius.
_WIDEST_TURN = math.radians(3)
# A scribble that would need more ribs than this gets coarser turns, up to ten times.
_USUAL_RIBS, _COARSEST = 2000, 10
# A tapering quad kinks its texture along the diagonal, so each narrows by this share at most.
_STEEPEST_TAPER = 1 / 32
# Straight stretches are cut into squares, so that a corner skews the texture only near itself.
_MOST_SQUARES = 16
# Points nearer than this share of the rope's length are one point, and give no direction.
_SAME_PLACE = 1e-7
# How many ribs before and after a fold to search for the place where the edge crosses itself.
_FOLD_REACH = 64
_ABOUT_TURN = 1e-6 - math.pi


def rope(
    source: SourceLike,
    points: ArrayLike,
    width: ArrayLike | None = None,
    *,
    taper: float = 0.0,
    repeat: bool = False,
    shift: float = 0.0,
    smooth: bool = True,
) -> Mesh:
    """An image bent through (n, 2) points, with its left edge on the first.

    `width` is one number or one a point, and is the image's height if not given. `taper` is the
    share of it that is lost by the last point. The image is stretched by arc length or, with
    `repeat`, tiled in its own proportions and slid along by `shift` tiles. Without `smooth` the
    rope runs straight from point to point. One with no length draws nothing.
    """
    pixels, xy = as_source(source), as_points("points", points)
    limits.PATH_POINTS.check(3 * len(xy))
    widths = as_array("width", pixels.size.height if width is None else width, np.float64)
    if widths.shape not in ((), (len(xy),)):
        raise VivantError(f"`width` must be one value or {len(xy)}, not shape {widths.shape}.")
    taper, shift = as_number("taper", taper), as_number("shift", shift)
    knots = xy[:, 0] + 1j * xy[:, 1]
    apart = _apart(knots)
    knots, widths = knots[apart], np.maximum(np.broadcast_to(widths, apart.shape)[apart], 0)
    if len(knots) < 2 or not widths.any():
        return mesh(pixels, [], [], np.empty((0, 3), dtype=np.int32))

    tile = widths.max() * pixels.size.width / pixels.size.height
    along = _arc_lengths(knots)
    widths = widths * np.maximum(1 - taper * along / along[-1], 0)
    widest = _turn_per_rib(knots)
    spine, widths = _sample(knots, widths, smooth, widest)
    rib, forward = _ribs(spine, 2 * widest)
    along = _arc_lengths(spine)[rib]
    across = 0.5j * forward * widths[rib]
    top, bottom = (_unfold(spine[rib] + side * across, forward) for side in (-1, 1))

    uv = np.empty((len(rib), 3, 2))
    uv[..., 0] = (along / tile - shift % 1 if repeat else along / along[-1])[:, None]
    uv[..., 1] = 0, 0.5, 1
    triangles = 3 * np.arange(len(rib) - 1)[:, None] + _TRIANGLES
    vertices = np.stack([top, spine[rib], bottom], axis=1).view(np.float64).reshape(-1, 2)
    return mesh(pixels, vertices, uv.reshape(-1, 2), triangles.reshape(-1, 3), repeat=repeat)


def _apart(line: _Line) -> NDArray[np.bool_]:
    """Which points have moved on from the one before."""
    gaps = np.abs(line[1:] - line[:-1])
    return np.concatenate([[True], gaps > _SAME_PLACE * gaps.sum()])[: len(line)]


def _arc_lengths(line: _Line) -> Floats:
    return np.concatenate([[0.0], np.abs(line[1:] - line[:-1]).cumsum()])


def _turn_per_rib(knots: _Line) -> float:
    chords = knots[1:] - knots[:-1]
    total = float(np.abs(np.angle(chords[1:] * chords[:-1].conj())).sum())
    return min(max(total / _USUAL_RIBS, _WIDEST_TURN), _COARSEST * _WIDEST_TURN)


def _split(counts: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For items with `counts` parts each: every part's item, and its number within that item."""
    limits.PATH_POINTS.check(3 * counts.sum(dtype=np.int64))
    item = np.repeat(np.arange(len(counts)), counts)
    return item, np.arange(len(item)) - (counts.cumsum() - counts)[item]


def _sample(knots: _Line, widths: Floats, smooth: bool, widest: float) -> tuple[_Line, Floats]:
    """Points on a centripetal Catmull-Rom curve, the kind that makes no loops, and their widths."""
    chords = knots[1:] - knots[:-1]
    leave, arrive = chords.copy(), chords.copy()
    if smooth and len(chords) > 1:
        time = np.sqrt(np.abs(chords))
        speed = chords / time
        through = (speed[:-1] * time[1:] + speed[1:] * time[:-1]) / (time[:-1] + time[1:])
        leave[1:], arrive[:-1] = through * time[1:], through * time[:-1]
        # The ends do not bend, as those of a real rope do not.
        leave[0], arrive[-1] = 1.5 * chords[0] - arrive[0] / 2, 1.5 * chords[-1] - leave[-1] / 2
    waist = 3 * chords - leave - arrive
    turn = np.abs(np.angle(waist * leave.conj())) + np.abs(np.angle(arrive * waist.conj()))
    growth = widths[1:] - widths[:-1]
    narrowing = np.abs(growth) / widths.max() if growth.any() else 0
    wanted = np.maximum(turn / widest, narrowing / _STEEPEST_TAPER)
    if not smooth and len(chords) > 1:
        wanted = np.maximum(wanted, np.minimum(np.abs(chords) / widths.max(), _MOST_SQUARES))
    steps = wanted.astype(np.intp) + 1
    span, step = _split(steps)
    t = step / steps[span]
    offset = t * (leave[span] + t * ((waist - leave)[span] + t * (chords - waist)[span]))
    spine = np.append(knots[span] + offset, knots[-1])
    apart = _apart(spine)
    return spine[apart], np.append(widths[span] + t * growth[span], widths[-1])[apart]


def _ribs(spine: _Line, widest: float) -> tuple[NDArray[np.intp], _Line]:
    """Each rib's point on the spine and its direction. A corner gets a fan, as a round join."""
    chords = spine[1:] - spine[:-1]
    before, after = np.append(chords[0], chords), np.append(chords, chords[-1])
    turn = np.angle(after * before.conj())
    # Where it doubles straight back, rounding must not choose the side to go round.
    turn[turn < _ABOUT_TURN] = math.pi
    is_corner = np.abs(turn) > widest
    gaps = np.where(is_corner, np.abs(turn) // widest + 1, 0).astype(np.intp)
    rib, number = _split(gaps + 1)
    share = np.where(is_corner[rib], number / np.maximum(gaps[rib], 1), 0.5)
    return rib, np.exp(1j * (np.angle(before)[rib] + share * turn[rib]))


def _unfold(edge: _Line, forward: _Line) -> _Line:
    """Inside a tight bend the edge runs back over itself. Gather that loop into its crossing."""
    backward = ((edge[1:] - edge[:-1]) * forward[1:].conj()).real < 0
    if not backward.any():
        return edge
    folds = np.flatnonzero(np.diff(backward, prepend=False, append=False)).reshape(-1, 2)
    done = 0
    for first, last in folds.tolist():
        if first < done:
            continue
        start = max(first - _FOLD_REACH, 0)
        coming, going = edge[start : first + 1, None], edge[None, last : last + _FOLD_REACH]
        a, b = coming[1:] - coming[:-1], going[:, 1:] - going[:, :-1]
        gap = going[:, :-1] - coming[:-1]
        with np.errstate(all="ignore"):
            s, t = ((gap.conj() * each).imag / (a.conj() * b).imag for each in (b, a))
        i, j = np.nonzero((s >= 0) & (s <= 1) & (t >= 0) & (t <= 1))
        if len(i):
            nearest = np.argmin(j - i)
            row, column = i[nearest], j[nearest]
            done = last + column
            edge[start + row + 1 : done + 1] = coming[row, 0] + s[row, column] * a[row, 0]
    return edge
