"""An image's pixels, without those that never show."""

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from vivant.paint.raster import Raster
from vivant.paint.vector.visibility import ALPHA, COLOR, HIDDEN, Levels


def without_hidden(
    raster: Raster, levels: Levels, density: float, bleed: int
) -> tuple[Raster, int, int]:
    """A premultiplied raster cut down to what shows, and the left and top of what is left.

    It has `density` pixels to a unit of its source. The outermost that show are repeated `bleed`
    pixels further or one more, so that no edge fades when it is sampled. The rest is clear. Where
    only alpha shows it is white, and under a blur it loses its detail.
    """
    if not levels.any():
        return raster, 0, 0
    height, width = raster.shape[:2]
    kept = np.full((2, height, width), HIDDEN, dtype=np.uint8)
    for plane in (ALPHA, COLOR):
        for level in _levels_in(levels[plane])[::-1]:
            cells = _resized(levels[plane] == level, width, height)
            kept[plane, cells] = level
    rows, columns = (np.flatnonzero((kept[ALPHA] < HIDDEN).any(axis=axis)) for axis in (1, 0))
    # A viewer shrinks an image by halving it. Cut at an odd pixel, every edge in it would soften.
    top, left = (max(it[0] - bleed, 0) // 2 * 2 for it in (rows, columns))
    bottom, right = ((it[-1] + bleed + 2) // 2 * 2 for it in (rows, columns))
    box, bleed = np.s_[top:bottom, left:right], bleed + 1
    kept, raster = kept[:, box[0], box[1]], raster[box]
    known = kept[ALPHA] < HIDDEN
    raster = raster * known[..., None]
    _bleed(raster, known, bleed)
    shown = np.zeros_like(raster)
    for level in _levels_in(kept):
        coarse = _low_pass(raster, 2**level * density) if level else raster
        np.copyto(
            shown,
            coarse[..., 3:],
            where=(kept[ALPHA] == level)[..., None] & (kept[COLOR] == HIDDEN)[..., None],
        )
        np.copyto(shown, coarse, where=(kept[COLOR] == level)[..., None])
        np.copyto(shown[..., 3], coarse[..., 3], where=kept[ALPHA] == level)
    np.minimum(shown, shown[..., 3:], out=shown)
    _bleed(shown, known, bleed)
    return shown, int(left), int(top)


def _levels_in(levels: Levels) -> list[int]:
    counts = np.bincount(levels.reshape(-1), minlength=HIDDEN + 1)
    return [int(level) for level in np.flatnonzero(counts[:HIDDEN])]


def _resized(cells: NDArray[np.bool_], width: int, height: int) -> NDArray[np.bool_]:
    """True for each pixel that any true cell touches."""
    for count in (height, width):
        sums = np.pad(cells.cumsum(axis=0, dtype=np.int16), ((1, 0), (0, 0)))
        edges = np.arange(count + 1) * len(cells)
        cells = (sums[-(-edges[1:] // count)] > sums[edges[:-1] // count]).T
    return cells


def _bleed(raster: Raster, known: NDArray[np.bool_], steps: int) -> None:
    """Repeat the known pixels outwards, in place."""
    pixels, known = raster.view(np.uint32)[..., 0], known.copy()
    ahead, behind = np.s_[1:], np.s_[:-1]
    for _ in range(steps):
        for values, flags in ((pixels, known), (pixels.T, known.T)):
            for source, target in ((ahead, behind), (behind, ahead)):
                is_new = flags[source] > flags[target]
                values[target][is_new] = values[source][is_new]
                flags[target] |= is_new


def _low_pass(raster: Raster, cell: float) -> Raster:
    """Without what is finer than `cell` pixels, which a blur of that deviation would take out."""
    if cell <= 1:
        return raster
    # Pillow must not weigh by alpha again, so it is told of four channels that mean nothing.
    image = PIL.Image.frombytes("CMYK", raster.shape[1::-1], raster.tobytes())
    size = max(round(image.width / cell), 1), max(round(image.height / cell), 1)
    lanczos = PIL.Image.Resampling.LANCZOS
    return np.array(image.resize(size, lanczos).resize(image.size, lanczos))
