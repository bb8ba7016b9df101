"""Every node, drawn straight through Skia, on any of its canvases."""

from functools import lru_cache
from typing import assert_never

import numpy as np
import skia

from vivant.geometry.path import Path
from vivant.paint.glyphs import outline_text
from vivant.paint.raster import Raster
from vivant.paint.skia_values import BLEND_MODES, to_skia_matrix, to_skia_paint, to_skia_path
from vivant.paint.sources import pixels_of
from vivant.picture.color import WHITE
from vivant.picture.nodes import Crowd, Echo, Group, Image, Mesh, Picture, Shape, Source, Text

SAMPLING = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)


def surface_over(raster: Raster) -> skia.Surface:
    return skia.Surface(raster, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)


def draw(canvas: skia.Canvas, picture: Picture) -> None:
    match picture:
        case Shape():
            path = to_skia_path(picture.path)
            for ink in (picture.fill, picture.stroke):
                if ink is not None:
                    canvas.drawPath(path, to_skia_paint(ink))
        case Text():
            draw(canvas, outline_text(picture))
        case Image(source, at, size):
            area = skia.Rect.MakeXYWH(*at, *size)
            canvas.drawImageRect(_image(source), area, SAMPLING, to_skia_paint(WHITE))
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
        if group.mask is not None:
            canvas.clipPath(to_skia_path(group.mask), doAntiAlias=True)
        if group.isolated:
            paint = skia.Paint(Alphaf=group.opacity, BlendMode=BLEND_MODES[group.mode])
            if group.sigma:
                paint.setImageFilter(skia.ImageFilters.Blur(group.sigma, group.sigma))
            canvas.saveLayer(None, paint)
        if not group.has_echo:
            for child in group.children:
                draw(canvas, child)
            return
        size = canvas.getBaseLayerSize()
        sheet = skia.Surface(size.width(), size.height())
        sheet.getCanvas().setMatrix(canvas.getTotalMatrix())
        for child in group.children:
            draw(sheet.getCanvas(), child)
        canvas.resetMatrix()
        canvas.drawImage(sheet.makeImageSnapshot(), 0, 0)


def _draw_mesh(canvas: skia.Canvas, mesh: Mesh) -> None:
    image, corners = _image(mesh.source), mesh.triangles.reshape(-1)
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
            canvas.drawImageRect(_image(figure), area, SAMPLING, paint)
        canvas.restore()


@lru_cache(maxsize=32)
def _image(source: Source) -> skia.Image:
    pixels = pixels_of(source, 8).copy()
    return skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
