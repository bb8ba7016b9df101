"""Textured triangles with smooth edges and no seams.

Each triangle adds its ink by the exact share of each pixel that it covers, so neighbours sum to
one coat. Where the shares pass 1 the mesh folds over itself, and a second, plain pass in order
is used instead.
"""

import numpy as np

from vivant.paint.cpu.marks import Mark
from vivant.paint.cpu.sheet import seen_from
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.images import paint_on_cpu, size_of
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.sheets import Sheet
from vivant.paint.kernels.shading.textured import measure_mesh
from vivant.paint.plan.reach import reach
from vivant.paint.raster import area_of, touched
from vivant.paint.skia.trimming import NEAR
from vivant.paint.sources import pixels_for
from vivant.picture.nodes import Mesh

_LAYOUT = "4f 4f 4f/i", "first", "second", "third"
# Ink, and the shares that it was added by.
_SUMS = (4, "f2"), (1, "f2")


def paint_mesh(device: Device, sheet: Sheet, mesh: Mesh, mark: Mark) -> None:
    extent = reach(mesh, mark.transform)
    box = touched(mark.window, extent)
    if not area_of(box) or not len(mesh.triangles):
        return
    if not all(abs(side) < NEAR for side in extent):
        paint_on_cpu(device, sheet, mark)
        return
    corners = seen_from(box, mark.transform).apply(mesh.vertices)
    pixels = pixels_for(mesh.source, *measure_mesh(corners, mesh.uv, mesh.triangles))
    if max(pixels.shape) > device.longest_side:
        paint_on_cpu(device, sheet, mark)
        return
    triangles = np.hstack([corners, mesh.uv])[mesh.triangles]
    if mesh.repeat:
        triangles[..., 2] -= np.floor(triangles[:, :1, 2])
    device.set_instances(triangles.clip(-NEAR, NEAR).astype(np.float32))
    texture, size = device.texture(pixels), size_of(box)
    with device.sheets.borrow(size, _SUMS) as sums, device.sheets.borrow(size) as in_order:
        for target, keeps in (sums, moderngl.ONE), (in_order, moderngl.ONE_MINUS_SRC_ALPHA):
            device.draw(
                "triangles",
                target.target,
                target.whole,
                layout=_LAYOUT,
                count=len(triangles),
                keeps=keeps,
                source=texture,
                wraps=bool(mesh.repeat),
                by_share=target is sums,
            )
        inks, shares = sums.textures
        device.draw(
            "mesh", sheet.target, box, box=box, inks=inks, shares=shares, in_order=in_order.texture
        )
