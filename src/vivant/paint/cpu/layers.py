"""Painting marks, and the groups among them that have a sheet of their own."""

import math
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import TypeAlias, assert_never

from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import outline_text
from vivant.paint.cpu.blurring import Blur, blur_patch
from vivant.paint.cpu.marks import Mark, marks_of
from vivant.paint.cpu.runs import crowd_of, is_path_crowd, paint_crowd, plan
from vivant.paint.cpu.shapes import coverage, paint_shape
from vivant.paint.cpu.sheet import Sheet, seen_from
from vivant.paint.pdf.draw import draw_contents
from vivant.paint.plan.reach import BLUR_REACH, children_reach, offset_of, padded
from vivant.paint.plan.weights import weight_of
from vivant.paint.raster import Raster, Window, area_of, blank, full_window, moved, touched
from vivant.paint.skia.trimming import NEAR, is_near
from vivant.picture.nodes import Crowd, Echo, Group, Image, Mesh, Picture, Shape, Text

# The children, their transform to the sheet, the sheet's size, the output's place on it, the blur.
_Key: TypeAlias = tuple[tuple[Picture, ...], Transform, Window, Window, Blur | None]

# A dozen full sheets at 1080p, for each of the two frames that are remembered.
MOST_BYTES = 96 * 2**20
# Skia is through with a few shapes on fewer pixels than this before a kernel is set up.
SMALL_GROUP = 1 << 14
_FEW_SHAPES = 8


class Layers:
    """Paints marks. It keeps the sheets of one frame's groups for the next to use again."""

    def __init__(self) -> None:
        self._last: dict[_Key, Raster] = {}
        self._now: dict[_Key, Raster] = {}
        self.size_in_bytes = 0

    def next_frame(self) -> None:
        self._last, self._now, self.size_in_bytes = self._now, {}, 0

    def paint(self, sheet: Sheet, marks: Iterable[Mark]) -> None:
        for (run, window), alike in groupby(marks, attrgetter("run", "window")):
            if not area_of(window):
                continue
            if run == "paths":
                if crowd := crowd_of(list(alike)):
                    paint_crowd(sheet.raster, Mark(crowd, IDENTITY, window))
            elif run == "sprites":
                from vivant.paint.cpu.images import paint_images

                paint_images(sheet.raster, alike, window)
            else:
                for mark in alike:
                    self._paint_alone(sheet, mark)

    def _paint_alone(self, sheet: Sheet, mark: Mark) -> None:
        node, transform, window, alpha, _, _ = mark
        if isinstance(node, Shape):
            paint_shape(sheet, node, mark)
        elif isinstance(node, Group):
            self._paint_group(sheet, node, transform, window)
        elif isinstance(node, Text):
            self.paint(sheet, marks_of([outline_text(node)], transform, window))
        elif is_path_crowd(node):
            paint_crowd(sheet.raster, mark)
        else:
            _paint_by_kernel(sheet.raster, node, transform, window, alpha)

    def _paint_group(
        self, sheet: Sheet, group: Group, transform: Transform, window: Window
    ) -> None:
        ink = padded(children_reach(group, transform), 1)
        box = touched(window, padded(ink, BLUR_REACH * group.sigma * transform.stretch))
        if not area_of(box) or not (group.sigma or area_of(touched(sheet.frame, ink))):
            return
        if area_of(box) < SMALL_GROUP and _is_simple(group) and is_near(ink, transform):
            draw_contents(sheet.canvas(transform, box), group, None)
            return
        from vivant.paint.kernels.shading.composite import composite

        if not group.sigma:
            # What is echoed into the window may come from anywhere on the output.
            place = touched(sheet.frame, ink) if group.has_echo else box
            pixels = self._sheet(group, transform, place, sheet.frame, None)
        elif group.mask is None and group.mode == "normal":
            self._paint_blurred(sheet.raster, group, transform, box, group.opacity)
            return
        else:
            place, pixels = box, blank((box[2] - box[0], box[3] - box[1]))
            self._paint_blurred(pixels, group, seen_from(box, transform), full_window(pixels), 1.0)
        mask = None if group.mask is None else coverage(group.mask, None, transform, box)
        composite(sheet.raster, pixels, place[:2], box, group.opacity, group.mode, mask)

    def _paint_blurred(
        self, target: Raster, group: Group, transform: Transform, box: Window, alpha: float
    ) -> None:
        from vivant.paint.cpu.images import paint_pixels

        patch = blur_patch(group, transform, box)
        if area_of(patch.cells):
            pixels = self._sheet(group, patch.transform, patch.place, patch.output, patch.blur)
            frame = patch.back @ Transform(pixels.shape[1], 0, 0, pixels.shape[0], *patch.cells[:2])
            paint_pixels(target, pixels, frame, box, alpha)

    def _sheet(
        self, group: Group, transform: Transform, place: Window, frame: Window, blur: Blur | None
    ) -> Raster:
        """The children on a clear sheet that lies at `place`."""
        window, frame = moved(place, -place[0], -place[1]), moved(frame, -place[0], -place[1])
        transform = seen_from(place, transform)
        key = group.children, transform, window, frame, blur
        pixels = self._last.pop(key, None)
        if pixels is None:
            pixels = blank(window[2:])
            self.paint(Sheet(pixels, frame), plan(group.children, transform, window))
            pixels = blur.apply(pixels) if blur else pixels
        weight = pixels.nbytes + weight_of(group)
        if self.size_in_bytes + weight <= MOST_BYTES:
            self._now[key] = pixels
            self.size_in_bytes += weight
        return pixels


def _is_simple(group: Group) -> bool:
    if group.sigma or (group.mask is not None and max(map(abs, group.mask.bounds)) > NEAR):
        return False
    shapes = group.children
    return len(shapes) <= _FEW_SHAPES and all(isinstance(each, Shape) for each in shapes)


def _paint_by_kernel(
    target: Raster,
    node: Image | Mesh | Crowd | Echo,
    transform: Transform,
    window: Window,
    alpha: float,
) -> None:
    from vivant.paint.cpu import images
    from vivant.paint.kernels.shading.composite import composite

    match node:
        case Image():
            images.paint_image(target, node, transform, window, alpha)
        case Mesh():
            images.paint_textured_mesh(target, node, transform, window)
        case Crowd(poses):
            sources = [pose for pose in poses if not isinstance(pose, Path)]
            images.paint_sprite_crowd(target, node, sources, transform, window)
        case Echo():
            offset = offset_of(node, transform)
            if node.alpha and math.hypot(*offset) < sum(window[2:]):
                composite(target, target.copy(), offset, window, node.alpha)
        case _:
            assert_never(node)
