"""Textured triangles with smooth edges and no seams.

Each triangle adds its ink by the exact share of each pixel that it covers, so neighbours sum to
one ink. Where the shares pass 1 the mesh folds over itself, and a second, plain pass in order
is used instead.
"""

import numpy as np

from vivant.paint.gpu.atlas import atlas_of
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.images import paint_by_fallback
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.targets import RenderTarget
from vivant.paint.mipmaps import mipmaps_for
from vivant.paint.plan.boxes import NEAR, area_of, relative_to, size_of, touched
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.reach import reach
from vivant.picture.nodes import Mesh

_LAYOUT = "4f 4f 4f 4f/i", "first", "second", "third", "place"
# Ink, and the shares that it was added by.
_SUMS = (4, "f2"), (1, "f2")


def paint_mesh(device: Device, target: RenderTarget, mesh: Mesh, draw: Draw) -> None:
    extent = reach(mesh, draw.transform)
    box = touched(draw.scissor, extent)
    if not area_of(box) or not len(mesh.triangles):
        return
    if not all(abs(side) < NEAR for side in extent):
        paint_by_fallback(device, target, draw)
        return
    corners = relative_to(box, draw.transform).apply(mesh.vertices)
    copies, which = mipmaps_for(mesh, corners)
    atlas = atlas_of(device, copies)
    if atlas is None:
        paint_by_fallback(device, target, draw)
        return
    triangles = np.hstack([corners, mesh.uv])[mesh.triangles]
    if mesh.repeat:
        triangles[..., 2] -= np.floor(triangles[:, :1, 2])
    places = np.array([atlas.boxes[id(each)] for each in copies])[which]
    rows = np.hstack([triangles.clip(-NEAR, NEAR).reshape(-1, 12), places])
    device.set_instances(rows.astype(np.float32))
    texture, size = atlas.texture, size_of(box)
    with device.targets.borrow(size, _SUMS) as sums, device.targets.borrow(size) as in_order:
        for part, keeps in (sums, moderngl.ONE), (in_order, moderngl.ONE_MINUS_SRC_ALPHA):
            device.draw(
                "triangles",
                part.framebuffer,
                part.box,
                layout=_LAYOUT,
                count=len(triangles),
                keeps=keeps,
                source=texture,
                wraps=bool(mesh.repeat),
                by_share=part is sums,
            )
        inks, shares = sums.textures
        device.draw(
            "mesh",
            target.framebuffer,
            box,
            box=box,
            inks=inks,
            shares=shares,
            in_order=in_order.texture,
        )
