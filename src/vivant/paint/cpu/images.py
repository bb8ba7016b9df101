"""Images, sprites and meshes, set up for the texture kernel."""

import math
import struct
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.extent import mapped
from vivant.geometry.transform import Transform
from vivant.media.pixels import is_opaque_frame
from vivant.paint.cpu.shapes import paint_square_pixels
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.kernels.arrays import Longs
from vivant.paint.kernels.placements import PLACEMENT, with_placements
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.backdrop import backdrop_words
from vivant.paint.kernels.shading.composite import composite
from vivant.paint.kernels.shading.meshes import paint_mesh
from vivant.paint.kernels.shading.residuals import no_residuals
from vivant.paint.kernels.shading.textured import paint_sprites
from vivant.paint.mipmaps import mipmaps_for
from vivant.paint.plan.boxes import PixelBox, area_of, touched
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.faint import FAINT
from vivant.paint.plan.reach import reach
from vivant.paint.raster import Raster, box_of, opacity_of
from vivant.paint.sources import image_pixels, pixels_for
from vivant.picture.nodes import Crowd, Image, Mesh, Source

_UNIT_SQUARE = 0.0, 0.0, 1.0, 1.0
# Sampling a pixel costs about as much as compositing this many.
_SAMPLE_COST = 4
# An image whose far side is less than this many pixels from its natural place is only slid.
_UNSTRETCHED = 1e-3
# A sprite's size is rounded up to half octaves, this many each way from its own.
_STEPS = 40
_NO_RESIDUALS = np.zeros((0, 0), dtype=np.int64)
# After a draw's placement come its image's place and size, its alpha and the number of its source.
_pack = struct.Struct("6d").pack


def paint_image(target: RenderTarget, image: Image, draw: Draw) -> None:
    frame = _frame_of(image, draw.transform)
    box = touched(draw.scissor, mapped(_UNIT_SQUARE, frame))
    if area_of(box):
        pixels, is_smooth = image_pixels(image, frame)
        fills = box == target.box == box_of(pixels) and frame == (box[2], 0, 0, box[3], 0, 0)
        if fills and draw.alpha == 1 and is_opaque_frame(image.source):
            target.replace(pixels)
        elif is_smooth:
            paint_pixels(target, pixels, frame, box, draw.alpha)
        else:
            paint_square_pixels(target, pixels, frame, draw)


def paint_images(target: RenderTarget, draws: Iterable[Draw], scissor: PixelBox) -> None:
    """Paint a run of small images in one call."""
    rows, sources = list[bytes](), list[Source]()
    source = None
    for draw, placement in with_placements(draws):
        image = draw[0]
        if image.source is not source:
            sources.append(source := image.source)
        (x, y), size = image.at, image.size
        rows += placement, _pack(x, y, size[0], size[1], draw[3], len(sources) - 1)
    table = np.frombuffer(b"".join(rows)).reshape(len(rows) // 2, -1)
    (a, b, c, d, e, f), (x, y, w, h, alphas, which) = table.T[:6], table.T[PLACEMENT:]
    sprites, atlas = np.ones((13, len(table))), _Atlas()
    with np.errstate(all="ignore"):
        sprites[:6] = a * w, b * w, c * h, d * h, a * x + c * y + e, b * x + d * y + f
        # Rounded, so that images which differ only in their angle share one look-up.
        across, down = np.hypot(sprites[0:4:2], sprites[1:4:2]).round(9)
        cost = np.fmin((across + rgba.RUN) * down, area_of(scissor)).sum()
    # Neighbours often show one source at one size, and so share a texture.
    asked, is_new = np.array([which, across, down]), np.ones(len(table), dtype=np.bool_)
    is_new[1:] = (asked[:, 1:] != asked[:, :-1]).any(axis=0)
    textures = [atlas.place(sources[int(n)], w, h) for n, w, h in asked.T[is_new].tolist()]
    sprites[9], sprites[10:] = alphas, np.array(textures)[is_new.cumsum() - 1].T
    atlas.paint(target, np.ascontiguousarray(sprites.T), scissor, cost)


def _frame_of(image: Image, transform: Transform) -> Transform:
    """From the unit square to the image's place."""
    (a, b, c, d, e, f), (x, y), (w, h) = transform, image.at, image.size
    return Transform(a * w, b * w, c * h, d * h, a * x + c * y + e, b * x + d * y + f)


def paint_pixels(
    target: RenderTarget, pixels: Raster, frame: Transform, box: PixelBox, alpha: float = 1.0
) -> None:
    """`frame` takes the unit square to where the pixels go. `box` lies within the target."""
    if math.dist(frame[:4], (pixels.shape[1], 0, 0, pixels.shape[0])) < _UNSTRETCHED:
        raster, backdrop = target.with_backdrop()
        composite(raster, pixels, (frame.e, frame.f), box, alpha, backdrop=backdrop)
        return
    atlas = _Atlas()
    sprite = np.array([(*frame, 1, 1, 1, alpha, *atlas.add(pixels))], dtype=np.float64)
    atlas.paint(target, sprite, box, area_of(box))


def paint_sprite_crowd(
    target: RenderTarget,
    crowd: Crowd,
    sources: Sequence[Source],
    transform: Transform,
    scissor: PixelBox,
    residuals: Callable[[], Longs] | None = None,
) -> None:
    if not len(crowd.at):
        return
    sprites = np.empty((13, len(crowd.at)))
    sizes = np.array([source.size for source in sources], dtype=np.float64)[crowd.pose].T
    with np.errstate(all="ignore"):
        cos, sin = np.cos(crowd.angle), np.sin(crowd.angle)
        across, down = sizes * crowd.scale_by.T
        (x, y), (right, under, origin) = crowd.at.T, np.array(transform).reshape(3, 2, 1)
        sprites[0:2] = (right * cos + under * sin) * across
        sprites[2:4] = (under * cos - right * sin) * down
        sprites[4:6] = right * x + under * y + origin - (sprites[0:2] + sprites[2:4]) / 2
        shown = np.sqrt(sprites[0:4:2] ** 2 + sprites[1:4:2] ** 2)
        steps = np.fmin(np.fmax(np.ceil(2 * np.log2(shown / sizes) - 1e-4), -_STEPS), _STEPS)
        cost = np.fmin((shown + rgba.RUN).prod(axis=0), area_of(scissor)).sum()
    sprites[6:10] = crowd.color.T
    grid, atlas = (len(sources), 2 * _STEPS + 1, 2 * _STEPS + 1), _Atlas()
    numbers = np.ravel_multi_index((crowd.pose, *(steps + _STEPS).astype(np.intp)), grid)
    kinds, which = np.unique(numbers, return_inverse=True)
    textures = [
        atlas.place(sources[pose], *sources[pose].size * 2 ** ((np.array(step) - _STEPS) / 2))
        for pose, *step in zip(*np.unravel_index(kinds, grid), strict=True)
    ]
    sprites[10:13] = np.array(textures)[which].T
    carried = _NO_RESIDUALS
    if sprites[9].min(where=sprites[9] > 0, initial=1) * atlas.least_opacity() < FAINT:
        carried = residuals() if residuals else no_residuals(target.raster)
    atlas.paint(target, np.ascontiguousarray(sprites.T), scissor, cost, carried)


class _Atlas:
    """The textures that some sprites need, end to end."""

    def __init__(self) -> None:
        self._rows: list[Raster] = []
        self._used = 0
        self._asked: dict[tuple[int, float, float], tuple[int, int, int]] = {}
        # Each entry holds its pixels, so that no others can take their identity.
        self._places: dict[int, tuple[tuple[int, int, int], Raster]] = {}

    def place(self, source: Source, width: float, height: float) -> tuple[int, int, int]:
        """The start, width and height of the texture for a source that is shown this large."""
        key = object.__hash__(source), width, height
        if key not in self._asked:
            self._asked[key] = self.add(pixels_for(source, width, height))
        return self._asked[key]

    def add(self, pixels: Raster) -> tuple[int, int, int]:
        if (key := object.__hash__(pixels)) not in self._places:
            texels = _two_or_more(pixels)
            self._places[key] = (self._used, texels.shape[1], texels.shape[0]), pixels
            self._rows.append(texels.reshape(1, -1, 4))
            self._used += texels.size // 4
        return self._places[key][0]

    def least_opacity(self) -> float:
        """Of any texture, where that is most opaque."""
        return min(opacity_of(pixels) for _, pixels in self._places.values())

    def texels(self) -> Raster:
        return self._rows[0] if len(self._rows) == 1 else np.concatenate(self._rows, axis=1)

    def paint(
        self,
        target: RenderTarget,
        sprites: Floats,
        scissor: PixelBox,
        area: float,
        residuals: Longs = _NO_RESIDUALS,
    ) -> None:
        raster, backdrop = target.with_backdrop()
        cost = _SAMPLE_COST * area + (0 if backdrop is None else raster.size // 4)
        rasters = (
            rgba.words(raster),
            backdrop_words(raster, backdrop),
            rgba.source_words(self.texels()),
        )
        rgba.run_in_bands(paint_sprites, cost, *rasters, residuals, sprites, scissor)


def paint_textured_mesh(
    target: Raster, mesh: Mesh, transform: Transform, scissor: PixelBox
) -> None:
    box = touched(scissor, reach(mesh, transform))
    if not area_of(box) or not len(mesh.triangles):
        return
    with np.errstate(all="ignore"):
        geometry = transform.apply(mesh.vertices), mesh.uv, mesh.triangles
    (copies, which), atlas = mipmaps_for(mesh, geometry[0]), _Atlas()
    if mesh.repeat:
        copies = [np.concatenate([each, each[:, :1]], axis=1) for each in map(_two_or_more, copies)]
    textures = np.array([atlas.add(each) for each in copies], dtype=np.int32)[which]
    rasters = rgba.words(target), rgba.source_words(atlas.texels()), textures
    rgba.run_in_bands(paint_mesh, area_of(box), *rasters, *geometry, bool(mesh.repeat), box)


def _two_or_more(pixels: Raster) -> Raster:
    """Bilinear sampling reads two texels each way."""
    for axis in (0, 1):
        if pixels.shape[axis] == 1:
            pixels = pixels.repeat(2, axis)
    return pixels
