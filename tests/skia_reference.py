"""Every node drawn straight through Skia, with no plan: a reference, and a peer to time."""

from typing import assert_never

import numpy as np

from vivant.caching import cached
from vivant.geometry.extent import padded
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY
from vivant.media.fonts.glyphs import outline_text
from vivant.paint.plan.boxes import NEAR
from vivant.paint.plan.lowering import Compositing, compositing
from vivant.paint.plan.reach import children_reach
from vivant.paint.raster import Raster
from vivant.paint.skia.drawing import draw_outline
from vivant.paint.skia.library import skia
from vivant.paint.skia.values import BLEND_MODES, to_skia_matrix, to_skia_paint, to_skia_path
from vivant.paint.sources import pixels_for
from vivant.picture.color import WHITE
from vivant.picture.effects import BLUR_REACH
from vivant.picture.nodes import Crowd, Echo, Group, Image, Mesh, Picture, Shape, Source, Text

SAMPLING = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)


def draw(canvas: skia.Canvas, picture: Picture) -> None:
    match picture:
        case Shape():
            for ink in (picture.fill, picture.stroke):
                if ink is not None:
                    draw_outline(canvas, picture.outline, ink, to_skia_paint(ink))
        case Text():
            draw(canvas, outline_text(picture))
        case Image(source, at, size):
            image, area = _image(canvas, source, *size), skia.Rect.MakeXYWH(*at, *size)
            canvas.drawImageRect(image, area, SAMPLING, to_skia_paint(WHITE))
        case Mesh():
            _draw_mesh(canvas, picture)
        case Crowd():
            _draw_crowd(canvas, picture)
        case Echo(offset, alpha):
            matrix, sheet = canvas.getTotalMatrix(), canvas.getSurface().makeImageSnapshot()
            with skia.AutoCanvasRestore(canvas):
                canvas.resetMatrix()
                canvas.drawImage(
                    sheet, *matrix.mapVector(*offset), SAMPLING, skia.Paint(Alphaf=alpha)
                )
        case Group():
            _draw_group(canvas, picture)
        case _:
            assert_never(picture)


def _draw_group(canvas: skia.Canvas, group: Group) -> None:
    with skia.AutoCanvasRestore(canvas):
        canvas.concat(to_skia_matrix(group.transform))
        area, layer = None, compositing(group)
        if layer != Compositing(layer.children):
            pixel = 1 / max(canvas.getTotalMatrix().getMinScale(), 1e-9)
            ink = padded(
                children_reach(layer.children, IDENTITY), 2 * pixel + BLUR_REACH * layer.sigma
            )
            area = skia.Rect(*ink) if max(map(abs, ink)) < NEAR * pixel else None
        draw_contents(canvas, group, area)


def draw_contents(canvas: skia.Canvas, group: Group, area: skia.Rect | None) -> None:
    """A group but for its transform. Its sheet covers `area`, or else the canvas's clip."""
    depth, layer = canvas.save(), compositing(group)
    if layer.clip is not None:
        canvas.clipPath(to_skia_path(layer.clip), skia.ClipOp.kIntersect, True)
    if layer != Compositing(layer.children):
        paint = skia.Paint()
        paint.setAlphaf(layer.opacity)
        paint.setBlendMode(BLEND_MODES[layer.mode])
        if layer.sigma:
            paint.setImageFilter(skia.ImageFilters.Blur(layer.sigma, layer.sigma))
        canvas.saveLayer(area, paint)
    if group.has_echo:
        size = canvas.getBaseLayerSize()
        sheet = skia.Surface(size.width(), size.height())
        sheet.getCanvas().setMatrix(canvas.getTotalMatrix())
        for child in layer.children:
            draw(sheet.getCanvas(), child)
        canvas.resetMatrix()
        canvas.drawImage(sheet.makeImageSnapshot(), 0, 0)
    else:
        for child in layer.children:
            draw(canvas, child)
    canvas.restoreToCount(depth)


def _draw_mesh(canvas: skia.Canvas, mesh: Mesh) -> None:
    image, corners = _image(canvas, mesh.source, *mesh.source.size), mesh.triangles.reshape(-1)
    texels = mesh.uv * (image.width(), image.height())
    xy, uv = ([skia.Point(*p) for p in each[corners].tolist()] for each in (mesh.vertices, texels))
    across = skia.TileMode.kRepeat if mesh.repeat else skia.TileMode.kClamp
    paint = skia.Paint(Shader=image.makeShader(across, skia.TileMode.kClamp, SAMPLING))
    if xy:
        canvas.drawVertices(skia.Vertices(skia.Vertices.kTriangles_VertexMode, xy, uv), paint)


def _draw_crowd(canvas: skia.Canvas, crowd: Crowd) -> None:
    poses = [to_skia_path(each) if isinstance(each, Path) else each for each in crowd.poses]
    paint = to_skia_paint(crowd.stroke or WHITE)
    columns = crowd.at, np.degrees(crowd.angle) % 360, crowd.scale_by, crowd.pose, crowd.color
    for at, angle, scale, pose, color in zip(*(each.tolist() for each in columns), strict=True):
        canvas.save()
        canvas.translate(*at)
        canvas.rotate(angle)
        canvas.scale(*scale)
        if isinstance(figure := poses[pose], skia.Path):
            paint.setColor4f(skia.Color4f(*color))
            canvas.drawPath(figure, paint)
        else:
            tint = skia.ColorFilters.Blend(skia.Color4f(*color).toColor(), skia.BlendMode.kModulate)
            paint.setColorFilter(tint)
            w, h = figure.size
            area = skia.Rect.MakeXYWH(-w / 2, -h / 2, w, h)
            canvas.drawImageRect(_image(canvas, figure, w, h), area, SAMPLING, paint)
        canvas.restore()


def _image(canvas: skia.Canvas, source: Source, width: float, height: float) -> skia.Image:
    """For a source that is shown this large in the canvas's present units."""
    k = max(canvas.getTotalMatrix().getMaxScale(), 0)
    return _wrapped(pixels_for(source, k * width, k * height))[0]


# An entry holds its array, so no other array can take its id.
@cached(lambda entry: 3 * entry[1].nbytes, share=1 / 2, key=id)
def _wrapped(pixels: Raster) -> tuple[skia.Image, Raster]:
    return skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType), pixels
