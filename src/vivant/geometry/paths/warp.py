"""Outlines bent by any function of points, and fitted again with cubics."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, as_array
from vivant.geometry.paths.cubics import POWERS, Cubics, Indices, evaluate, runs
from vivant.geometry.verbs import CUBIC, LINE
from vivant.limits import PATH_POINTS

Warp: TypeAlias = Callable[[Floats], ArrayLike]

# Both are shares of the artwork's size. A gentle warp needs no finer pieces than the first gives,
# so its path keeps the same verbs from frame to frame, and an animated SVG can tween it.
_LONGEST_PIECE, _TOLERANCE = 1 / 8, 2e-4
# Each round doubles the pieces of a segment that strays. A warp that tears never settles.
_MOST_ROUNDS = 7
# A piece is fitted through its points at thirds, and checked at three more. Those are spaced
# unevenly, so that no ripple can pass through them all unseen.
_FITTED, _CHECKED = np.arange(4) / 3, np.array([0.13, 0.47, 0.85])
_SAMPLED = np.concatenate([_FITTED[1:], _CHECKED])
_TO_CONTROLS = np.array([[6, 0, 0, 0], [-5, 18, -9, 2], [2, -9, 18, -5], [0, 0, 0, 6]]) / 6
_TO_CHECKED = _CHECKED[:, None] ** np.arange(4) @ POWERS


def warped(cubics: Cubics, warp: Warp, size: float) -> tuple[Cubics, Indices]:
    """The bent outline, and how many rows each row became. All of it comes from one call."""
    if not callable(warp):
        kind = type(warp).__name__
        raise VivantError(f"`warp` takes a function of (n, 2) points, not {kind}.")
    verbs, controls = cubics
    is_drawn = (verbs == LINE) | (verbs == CUBIC)
    sides = controls[:, 1:] - controls[:, :-1]
    lengths = np.hypot(sides[..., 0], sides[..., 1]).sum(axis=1)
    # The cap is for what reaches far outside the artwork, as a clip may.
    counts = np.minimum(lengths / (_LONGEST_PIECE * size or 1.0), 64).astype(np.int64) + 1
    if not len(verbs):
        return cubics, counts
    for tries_left in range(_MOST_ROUNDS, -1, -1):
        PATH_POINTS.check(3 * int(counts.sum()))
        rows, places = runs(counts)
        t = (places[:, None] + _SAMPLED) / counts[rows][:, None]
        points = evaluate(controls[np.repeat(rows, len(_SAMPLED))], t.reshape(-1))
        moved = _moved(warp, points).reshape(len(rows), len(_SAMPLED), 2)
        starts = moved[np.arange(len(rows)) - is_drawn[rows], 2]
        fitted = _TO_CONTROLS @ np.concatenate([starts[:, None], moved[:, :3]], axis=1)
        errors = np.abs(_TO_CHECKED @ fitted - moved[:, 3:]).max(axis=(1, 2))
        strays = rows[(errors > _TOLERANCE * size) & is_drawn[rows]]
        if not (len(strays) and tries_left and size) or 6 * len(rows) > PATH_POINTS.most:
            break
        counts[strays] = 2 * counts[strays]
    return Cubics(np.where(is_drawn, CUBIC, verbs).astype(np.uint8)[rows], fitted), counts


def _moved(warp: Warp, points: Floats) -> Floats:
    count = len(points)
    given = warp(points)
    if given is None:
        raise VivantError("`warp`'s function gave nothing. End it with `return points`.")
    moved = as_array("fn(points)", given, np.float64)
    if moved.shape != (count, 2):
        raise VivantError(f"`warp`'s function must give shape {(count, 2)}, not {moved.shape}.")
    return moved
