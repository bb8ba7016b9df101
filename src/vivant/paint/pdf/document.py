"""PDF, through Skia. A pixel of the picture is a point on the page."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import outline_text
from vivant.paint.pdf.draw import SAMPLING, draw
from vivant.paint.pdf.text import write_unseen_text
from vivant.paint.plan.lowering import compositing
from vivant.paint.plan.reach import reach
from vivant.paint.skia.library import skia
from vivant.paint.skia.trimming import brought_near, is_near
from vivant.paint.skia.values import BLEND_MODES, to_skia_matrix, to_skia_path
from vivant.paint.vector.images import (
    as_image,
    count_tints,
    encode,
    in_its_box,
    is_pixels_only,
    lower,
)
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Picture, Shape, Source, Text
from vivant.scene.stage import Size

# Skia makes a translucent gradient a tile as large as the page, and viewers show a line of the
# next tile along its edge. So the page is drawn this much larger all round, and then trimmed.
_BLEED = 2


def to_pdf(picture: Picture, size: Size, *, metadata: str | None = None) -> bytes:
    """One page of a picture whose units are pixels. `metadata` goes in the Keywords."""
    page = _Page(Bounds(0, 0, *size))
    expressible = page.prepare(Group((picture,)), IDENTITY)
    stream = skia.DynamicMemoryWStream()
    document = skia.PDF.MakeDocument(stream, Creator="Vivant", Keywords=metadata or "")
    width, height = (side + 2 * _BLEED for side in size)
    try:
        canvas = document.beginPage(width, height)
        canvas.translate(_BLEED, _BLEED)
        page.draw(canvas, expressible)
        write_unseen_text(canvas, picture)
        document.endPage()
        document.close()
    except BaseException:
        # A document left open writes to its stream when it is freed, and does not keep that alive.
        document.abort()
        raise
    whole = b"/MediaBox [0 0 %d %d]" % (width, height)
    trimmed = b"/MediaBox [%d %d %d %d]" % (_BLEED, _BLEED, width - _BLEED, height - _BLEED)
    # It keeps its length, since a PDF finds its parts by their offsets.
    return trimmed.ljust(len(whole)).join(bytes(stream.detachAsData()).rsplit(whole, 1))


def _needs_pixels(picture: Picture) -> bool:
    is_blurred = isinstance(picture, Group) and compositing(picture).sigma > 0
    return is_blurred or is_pixels_only(picture) or count_tints(picture) > 0


def _is_huge(shape: Shape, to_pixels: Transform) -> bool:
    return to_pixels.determinant != 0 and not is_near(reach(shape, to_pixels), to_pixels)


class _Page:
    def __init__(self, window: Bounds) -> None:
        self._window = window
        self._largest: dict[Source, float] = defaultdict(float)
        self._images: dict[Source, skia.Image] = {}

    def prepare(self, sheet: Group, to_pixels: Transform) -> Picture:
        """A group that starts on a clear sheet, in terms of what PDF has."""
        lowered = lower(sheet, to_pixels, self._window, _needs_pixels)
        return self._simplified(lowered, to_pixels, is_sheet=True)

    def draw(self, canvas: skia.Canvas, picture: Picture) -> None:
        match picture:
            case Group():
                with skia.AutoCanvasRestore(canvas):
                    canvas.concat(to_skia_matrix(picture.transform))
                    layer = compositing(picture)
                    if layer.clip is not None:
                        canvas.clipPath(to_skia_path(layer.clip), doAntiAlias=True)
                    if layer.needs_layer:
                        mode = BLEND_MODES[layer.mode]
                        canvas.saveLayer(None, skia.Paint(Alphaf=layer.opacity, BlendMode=mode))
                    for child in layer.children:
                        self.draw(canvas, child)
            case Image(source, at, size):
                canvas.drawImageRect(self._image(source), skia.Rect.MakeXYWH(*at, *size), SAMPLING)
            case Crowd() if not isinstance(picture.poses[0], Path):
                self._draw_sprites(canvas, picture)
            case _:
                draw(canvas, picture)

    def _draw_sprites(self, canvas: skia.Canvas, crowd: Crowd) -> None:
        columns = crowd.at, np.degrees(crowd.angle) % 360, crowd.scale_by, crowd.pose, crowd.color
        for at, angle, scale, pose, color in zip(*(each.tolist() for each in columns), strict=True):
            source = crowd.poses[pose]
            width, height = source.size
            area = skia.Rect.MakeXYWH(-width / 2, -height / 2, width, height)
            with skia.AutoCanvasRestore(canvas):
                canvas.translate(*at)
                canvas.rotate(angle)
                canvas.scale(*scale)
                canvas.drawImageRect(
                    self._image(source), area, SAMPLING, skia.Paint(Alphaf=color[3])
                )

    def _image(self, source: Source) -> skia.Image:
        """Skia writes each of its images once, and passes a JPEG through as it is."""
        if source not in self._images:
            data, _ = encode(source, self._largest[source], enlarge=True)
            self._images[source] = skia.Image.MakeFromEncoded(skia.Data.MakeWithCopy(data))
        return self._images[source]

    def _simplified(
        self, picture: Picture, to_pixels: Transform, is_sheet: bool = False
    ) -> Picture:
        """Without text, drawings or added light. It notes how large each image shows."""
        match picture:
            case Shape() if _is_huge(picture, to_pixels):
                return self._trimmed(picture, to_pixels)
            case Text():
                return self._simplified(outline_text(picture), to_pixels)
            case Image(Drawing() as drawing, (x, y), (width, height)):
                fit = Transform(width / drawing.size[0], 0, 0, height / drawing.size[1], x, y)
                return self.prepare(in_its_box(drawing).transformed(fit), to_pixels)
            case Image(source, _, size):
                self._shows(source, to_pixels.stretch * max(np.divide(size, source.size)))
            case Crowd():
                largest = to_pixels.stretch * float(np.abs(picture.scale_by).max(initial=0))
                for pose in picture.poses:
                    if not isinstance(pose, Path):
                        self._shows(pose, largest)
            case Group(children):
                inside = to_pixels @ picture.transform
                if is_sheet or compositing(picture).needs_layer:
                    children = self._without_addition(Group(children), inside)
                children = tuple(self._simplified(child, inside) for child in children)
                return replace(picture, children=children)
        return picture

    def _trimmed(self, shape: Shape, to_pixels: Transform) -> Group:
        """A huge shape, in numbers that a PDF holds."""
        window = 0, 0, round(self._window.right), round(self._window.bottom)
        inks = replace(shape, stroke=None), replace(shape, fill=None)
        near = [brought_near(ink, to_pixels, window) for ink in inks if ink.fill or ink.stroke]
        return Group(tuple(Group((part,), to_pixels.inverse() @ back) for part, back in near))

    def _shows(self, source: Source, scale: float) -> None:
        self._largest[source] = max(self._largest[source], scale)

    def _without_addition(self, sheet: Group, to_pixels: Transform) -> tuple[Picture, ...]:
        """PDF has no "add". Where light is added, an image of the sum covers what lies beneath."""
        halves = _split_after_addition(sheet)
        if halves is None:
            return sheet.children
        before, after = halves
        patch = as_image(before, to_pixels, self._window, stencil=_sifted(before, light=True))
        for image in patch.children:
            assert isinstance(image, Image) and isinstance(image.source, Bitmap)
            if not np.isin(image.source.pixels[..., 3], (0, 255)).all():
                # What lies beneath would show through, and so count twice.
                return as_image(before, to_pixels, self._window), after
        return _sifted(before, light=False), patch, after


def _split_after_addition(group: Group) -> tuple[Group, Group] | None:
    """What is painted up to the last thing that adds to this sheet, and the rest."""
    for index in reversed(range(len(group.children))):
        child = group.children[index]
        if not isinstance(child, Group) or (
            compositing(child).needs_layer and compositing(child).mode != "add"
        ):
            continue
        if (
            halves := (child, Group(()))
            if compositing(child).mode == "add"
            else _split_after_addition(child)
        ):
            before = *group.children[:index], halves[0]
            after = halves[1], *group.children[index + 1 :]
            return replace(group, children=before), replace(group, children=after)
    return None


def _sifted(group: Group, *, light: bool) -> Group:
    """Only what adds to this sheet, or only the rest."""
    kept: list[Picture] = []
    for child in group.children:
        if isinstance(child, Group) and not compositing(child).needs_layer:
            kept.append(_sifted(child, light=light))
        elif light == (isinstance(child, Group) and compositing(child).mode == "add"):
            kept.append(child)
    return replace(group, children=tuple(kept))
