"""Painting marks in order, and the groups among them that have a sheet of their own."""

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby

from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import outline_text
from vivant.paint.cpu.blurring import Patch, blur_patch
from vivant.paint.cpu.marks import Mark, marks_of
from vivant.paint.cpu.runs import plan
from vivant.paint.cpu.sheet import seen_from
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.images import blur, copy_of, frame_of, lay, paint_image, size_of
from vivant.paint.gpu.runs import as_crowds
from vivant.paint.gpu.shapes import paint_shapes
from vivant.paint.gpu.sheets import Sheet
from vivant.paint.plan.reach import BLUR_REACH, children_reach, offset_of, padded
from vivant.paint.raster import Window, area_of, moved, touched
from vivant.picture.color import WHITE
from vivant.picture.nodes import Crowd, Echo, Group, Image, Mesh, Picture, Shape, Text


def paint_marks(device: Device, sheet: Sheet, marks: Iterable[Mark], output: Window) -> None:
    """`output` is where the whole frame lies in the sheet's pixels. Echoes stay within it."""
    lowered = _outlined(as_crowds(marks))
    for are_shapes, alike in groupby(lowered, lambda mark: isinstance(mark.node, Shape)):
        if are_shapes:
            paint_shapes(device, sheet, alike)
        else:
            for mark in alike:
                _paint_mark(device, sheet, mark, output)


def _outlined(marks: Iterable[Mark]) -> Iterator[Mark]:
    """Those that may show, with text as shapes."""
    for mark in marks:
        if isinstance(mark.node, Text):
            yield from _outlined(marks_of([outline_text(mark.node)], mark.transform, mark.window))
        elif area_of(mark.window):
            yield mark


@contextmanager
def _sheet_of(
    device: Device,
    pictures: tuple[Picture, ...],
    transform: Transform,
    place: Window,
    output: Window,
) -> Iterator[Sheet]:
    """The pictures on a clear sheet that lies at `place`."""
    with device.sheets.borrow(size_of(place)) as sheet:
        marks = plan(pictures, seen_from(place, transform), sheet.whole)
        paint_marks(device, sheet, marks, moved(output, -place[0], -place[1]))
        yield sheet


def _paint_mark(device: Device, sheet: Sheet, mark: Mark, output: Window) -> None:
    match mark.node:
        case Group():
            _paint_group(device, sheet, mark.node, mark, output)
        case Image():
            paint_image(device, sheet, mark.node, mark)
        case Mesh():
            from vivant.paint.gpu.meshes import paint_mesh

            paint_mesh(device, sheet, mark.node, mark)
        case Crowd():
            from vivant.paint.gpu.crowds import paint_crowd

            paint_crowd(device, sheet, mark.node, mark)
        case Echo(_, alpha):
            offset = offset_of(mark.node, mark.transform)
            if alpha and math.hypot(*offset) < sum(sheet.size):
                with copy_of(device, sheet, sheet.whole) as copy:
                    lay(device, sheet, copy, frame_of(sheet.size, *offset), mark.window, alpha)


def _paint_group(device: Device, sheet: Sheet, group: Group, mark: Mark, output: Window) -> None:
    transform = mark.transform
    ink = padded(children_reach(group, transform), 1)
    box = touched(mark.window, padded(ink, BLUR_REACH * group.sigma * transform.stretch))
    if not area_of(box):
        return
    if group.sigma:
        patch = blur_patch(group, transform, box)
        back, place = patch.back, patch.cells
        contents = _blurred(device, group.children, patch)
    else:
        # What is echoed into the window may come from anywhere on the output.
        back, place = IDENTITY, touched(output, ink) if group.has_echo else box
        contents = _sheet_of(device, group.children, transform, place, output)
    if not area_of(place):
        return
    with contents as layer, ExitStack() as stack:
        mask = None
        if group.mask is not None:
            stencil = Shape(group.mask, WHITE, None)
            mask = stack.enter_context(_sheet_of(device, (stencil,), transform, box, box))
        frame = back @ frame_of(layer.size, *place[:2])
        lay(device, sheet, layer, frame, box, group.opacity, group.mode, mask)


@contextmanager
def _blurred(device: Device, pictures: tuple[Picture, ...], patch: Patch) -> Iterator[Sheet]:
    """As `_sheet_of`, in the cells of a blur's grid."""
    with (
        _sheet_of(device, pictures, patch.transform, patch.place, patch.output) as sharp,
        device.sheets.borrow(size_of(patch.cells)) as soft,
    ):
        blur(device, sharp, soft, patch.blur)
        yield soft
