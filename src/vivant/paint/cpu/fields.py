"""Fields on a raster."""

import math

import numpy as np

from vivant.paint.raster import Raster
from vivant.picture.fields.evaluation import evaluate
from vivant.picture.fields.program import Placement
from vivant.picture.nodes import Field

_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


def paint_field(
    target: Raster, field: Field, placement: Placement, under: Raster | None, alpha: float
) -> None:
    (left, top, right, bottom), (a, b, c, d, e, f), edges, _, to_under = placement
    padded = np.pad(np.zeros((1, 1, 4)) if under is None else under / 255, ((1, 2), (1, 2), (0, 0)))

    def color_at(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        at = to_under.apply(np.stack(np.broadcast_arrays(x, y), axis=-1).astype(float)) + 0.5
        at = at.clip(0, (padded.shape[1] - 2, padded.shape[0] - 2))
        cell = np.nan_to_num(at).astype(int)
        i, j, u, v = cell[..., 0], cell[..., 1], (at - cell)[..., :1], (at - cell)[..., 1:]
        rows = [padded[j + n, i] * (1 - u) + padded[j + n, i + 1] * u for n in (0, 1)]
        return np.asarray(rows[0] * (1 - v) + rows[1] * v)

    for start in range(top, bottom, 16):
        j, i = np.mgrid[start : min(start + 16, bottom), left:right]
        x, y = a * (i + 0.5) + c * (j + 0.5) + e, b * (i + 0.5) + d * (j + 0.5) + f
        color = evaluate(field, x, y, color_at)
        color = np.where(np.isnan(color).any(axis=-1, keepdims=True), 0, color.clip(0, 1))
        share = color[..., 3] * alpha
        for at, low, high, step in (
            (x, *edges[::2], math.hypot(a, c)),
            (y, *edges[1::2], math.hypot(b, d)),
        ):
            share = share * (
                ((at - low) / step + 0.5).clip(0, 1) + ((high - at) / step + 0.5).clip(0, 1) - 1
            )
        color[..., 3], share = 1, share[..., None]
        part = target[start : start + len(j), left:right]
        part[:] = 255 * color * share + part * (1 - share) + _BAYER[j & 3, i & 3][..., None]
