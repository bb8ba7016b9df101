"""Which copy of its image each triangle of a mesh samples."""

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.paint.kernels.shading.textured import measure_triangles
from vivant.paint.raster import Raster
from vivant.paint.sources import pixels_for
from vivant.picture.nodes import Mesh

# A copy serves the triangles that show it at between these scales.
_LEAST_SCALE, _MOST_SCALE = 2 / 3, 2.0
# Octaves each way from the median triangle, which bounds the number of copies.
_MOST_OCTAVES = 8


def mipmaps_for(mesh: Mesh, corners: Floats) -> tuple[list[Raster], NDArray[np.int32]]:
    """The copies, and each triangle's index among them. `corners` are the vertices in pixels."""
    shown, which = np.empty((len(mesh.triangles), 2)), np.zeros(len(mesh.triangles), np.int32)
    mean, least, most = measure_triangles(corners, mesh.uv, mesh.triangles, shown)
    if not (least < _LEAST_SCALE or most > _MOST_SCALE):
        return [pixels_for(mesh.source, *mean)], which
    with np.errstate(all="ignore"):
        median = np.sort(shown, axis=0)[np.isfinite(shown[:, 0]).sum() // 2]
        # A few stretched triangles are not worth a drawing many times as large.
        scales = np.nan_to_num(np.minimum(shown, _MOST_SCALE * np.array(mean)) / median, nan=1)
        octaves = np.log2(np.where(scales < 1, scales / _LEAST_SCALE, scales))
    steps = np.floor(octaves.clip(-_MOST_OCTAVES, _MOST_OCTAVES))
    _, firsts, kinds = np.unique(steps @ (1, 4 * _MOST_OCTAVES), True, True)
    sizes = (median * 2 ** steps[firsts]).tolist()
    return [pixels_for(mesh.source, *size) for size in sizes], kinds.astype(np.int32)
