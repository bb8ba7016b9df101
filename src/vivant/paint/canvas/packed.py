"""Pictures as binary messages for the browser's painter. This runs in Pyodide too.

A message is three little-endian uint32 (version, bytes of JSON, count of numbers) and a spare,
then a JSON status, then float64 numbers, then arrays. Each part starts on a multiple of 8 bytes.
The numbers spell out the tree, in the order that `browser/unpack.js` reads it, and give an
array as its offset and length.

Paths, poses, images, fonts and groups that stay the same are sent once. Each is given by its id,
which is negative where the definition follows. The packer alone decides what both sides forget.
"""

import json
import struct
import zlib
from array import array
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, assert_never, get_args

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.path import Path
from vivant.paint.plan.lowering import Compositing, compositing, distributed
from vivant.paint.plan.shape_batches import batch
from vivant.picture.assets import Bitmap, File, FontFile, ImageFile
from vivant.picture.color import Color
from vivant.picture.effects import BlendMode
from vivant.picture.nodes import (
    LINE_HEIGHT,
    Align,
    Crowd,
    Drawing,
    Echo,
    Group,
    Image,
    Mesh,
    Picture,
    Shape,
    Source,
    Text,
)
from vivant.picture.outlines import Oval, Rect, Segment
from vivant.picture.style import Cap, Fill, Join, LinearGradient, Stroke

VERSION = 1
_SHAPE, _TEXT, _IMAGE, _MESH, _CROWD, _ECHO, _GROUP = range(7)
_PATH, _OVAL, _RECT, _SEGMENT = range(4)
_NO_FILL, _COLOR, _LINEAR, _RADIAL = range(4)
_PIXELS, _ENCODED, _DRAWING = range(3)
_PATHS, _SOURCES, _DISC = range(3)
_CODES = {
    name: code for kind in (Align, BlendMode, Cap, Join) for code, name in enumerate(get_args(kind))
}
_DISC_POSES = (Path.circle(),)

# What both sides keep beyond the needs of the latest frame.
MOST_KEPT = 512
MOST_KEPT_BYTES = 64 << 20

_Thing = TypeVar("_Thing")


class Files(Protocol):
    """Files in forms that a browser reads."""

    def image(self, file: File) -> bytes:
        """Upright sRGB pixels, as PNG or WebP."""
        ...

    def font(self, font: FontFile | str | None) -> bytes:
        """The data of what a `Text.font` means: empty for a family that the browser must find."""
        ...


@dataclass(frozen=True, slots=True)
class Strokes:
    """What a `clear=False` scene adds to the sheet that replaces its box in the picture."""

    steps: Sequence[Picture]
    background: Color | None  # what the sheet starts as, and fades to
    fade: float  # the share of the paint that outlasts a step
    window: tuple[float, float, float, float]  # x, y, w, h of the scene's box, in pixels
    wipe: bool = False  # start from a bare sheet


@dataclass(slots=True)
class _Sent:
    id: int
    thing: object  # held, since some keys are addresses
    size: int = 0
    frame: int = 0


class Packer:
    """Packs the frames for one painter, which must read every message, in order."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._frame = 0
        self._numbers: list[float] = []
        self._arrays = bytearray()
        self.forget()

    def forget(self) -> None:
        """Start again with a painter that holds nothing."""
        self._sent: OrderedDict[Hashable, _Sent] = OrderedDict()
        self._sent_bytes = self._last_id = 0
        self._met: dict[int, tuple[object, int]] = {}
        self._met_before: dict[int, tuple[object, int]] = {}
        self._fresh = True

    def pack(
        self,
        picture: Picture | None,
        status: Mapping[str, object],
        kept: Strokes | None = None,
    ) -> bytes:
        """One message. With no picture, the painter leaves the last one standing."""
        self._numbers, self._arrays = [self._fresh, picture is not None], bytearray()
        if picture is not None:
            self._frame += 1
            self._met_before, self._met = self._met, {}
            try:
                self._picture(picture)
                self._kept(kept)
            except BaseException:
                self.forget()  # It counts things as sent that never will be.
                raise
        dropped = self._drop_oldest()
        self._numbers += len(dropped), *dropped
        self._fresh = False
        text = json.dumps(status).encode()
        text += b" " * (-len(text) % 8)
        head = struct.pack("<4I", VERSION, len(text), len(self._numbers), 0)
        return b"".join([head, text, array("d", self._numbers), self._arrays])

    def _kept(self, kept: Strokes | None) -> None:
        self._numbers.append(kept is not None)
        if kept is not None:
            self._numbers += kept.wipe, kept.fade, *kept.window, *(kept.background or (0, 0, 0, 0))
            self._pictures(kept.steps)

    def _drop_oldest(self) -> list[int]:
        dropped = []
        while len(self._sent) > MOST_KEPT or self._sent_bytes > MOST_KEPT_BYTES:
            if next(iter(self._sent.values())).frame == self._frame:
                break
            _, sent = self._sent.popitem(last=False)
            self._sent_bytes -= sent.size
            dropped.append(sent.id)
        return dropped

    def _once(self, key: Hashable, thing: _Thing, define: Callable[[_Thing], int | None]) -> None:
        """Give a thing's id, and define it if new. `define` may return its size in the browser."""
        if sent := self._sent.get(key):
            self._sent.move_to_end(key)
            self._numbers.append(sent.id)
        else:
            self._last_id += 1
            sent = _Sent(self._last_id, thing)
            self._numbers.append(-sent.id)
            before = self._written()
            sent.size = define(thing) or self._written() - before
            self._sent[key] = sent
            self._sent_bytes += sent.size
        sent.frame = self._frame

    def _written(self) -> int:
        return 8 * len(self._numbers) + len(self._arrays)

    def _array(self, values: NDArray[Any] | bytes) -> None:
        data = values if isinstance(values, bytes) else values.tobytes()
        self._numbers += len(self._arrays), len(data)
        self._arrays += data
        self._arrays += bytes(-len(data) % 8)

    def _string(self, text: str) -> None:
        self._array(text.encode(errors="replace"))

    def _pictures(self, pictures: Sequence[Picture]) -> None:
        self._numbers.append(len(pictures))
        for picture in pictures:
            self._picture(picture)

    def _picture(self, node: Picture) -> None:
        # Class patterns are slow in Pyodide, and shapes come in thousands.
        if isinstance(node, Shape):
            self._shape(node)
        elif isinstance(node, Group):
            self._group(node)
        elif isinstance(node, Crowd):
            self._crowd(node)
        elif isinstance(node, Text):
            self._text(node)
        elif isinstance(node, Image):
            self._numbers += _IMAGE, *node.at, *node.size
            self._source(node.source)
        elif isinstance(node, Mesh):
            self._numbers += _MESH, node.repeat
            self._source(node.source)
            for values in (node.vertices, node.uv.astype(np.float32), node.triangles):
                self._array(values)
        elif isinstance(node, Echo):
            self._numbers += _ECHO, *node.offset, node.alpha
        else:
            assert_never(node)

    def _shape(self, shape: Shape) -> None:
        outline = shape.outline
        if isinstance(outline, Oval):
            self._numbers += _SHAPE, _OVAL, outline.x, outline.y, outline.rx, outline.ry
        elif isinstance(outline, Rect):
            self._numbers += _SHAPE, _RECT, outline.x, outline.y, outline.w, outline.h
        elif isinstance(outline, Segment):
            self._numbers += _SHAPE, _SEGMENT, outline.x0, outline.y0, outline.x1, outline.y1
        else:
            self._numbers += _SHAPE, _PATH
            self._path(outline)
        self._fill(shape.fill)
        self._stroke(shape.stroke)

    def _path(self, path: Path) -> None:
        self._once(path, path, self._define_path)

    def _define_path(self, path: Path) -> None:
        self._numbers.append(path.even_odd)
        self._array(path.verbs)
        self._array(path.points)

    def _fill(self, fill: Fill | None) -> None:
        if fill is None:
            self._numbers.append(_NO_FILL)
        elif isinstance(fill, Color):
            self._numbers += _COLOR, *fill
        else:
            if isinstance(fill, LinearGradient):
                self._numbers += _LINEAR, *fill.start, *fill.end, len(fill.stops)
            else:
                self._numbers += _RADIAL, *fill.center, fill.radius, 0, len(fill.stops)
            for stop, color in zip(fill.stops, fill.colors, strict=True):
                self._numbers += stop, *color

    def _stroke(self, pen: Stroke | None) -> None:
        self._fill(pen.fill if pen else None)
        if pen:
            self._numbers += pen.width, _CODES[pen.cap], _CODES[pen.join], pen.miter_limit
            self._numbers += pen.dash_offset, len(pen.dash), *pen.dash

    def _group(self, group: Group) -> None:
        layer = compositing(group)
        if layer.pass_through:
            layer = Compositing(distributed(layer))
        self._numbers += _GROUP, *group.transform, layer.opacity, _CODES[layer.mode], layer.sigma
        self._numbers.append(layer.clip is not None)
        if layer.clip is not None:
            self._path(layer.clip)
        children = layer.children
        if children:
            self._met[id(children)] = children, 0
            if id(children) in self._met_before:
                self._once(id(children), children, self._children)
                return
        self._numbers.append(0)
        self._children(children)

    def _children(self, children: tuple[Picture, ...]) -> None:
        self._pictures(batch(children))

    def _crowd(self, crowd: Crowd) -> None:
        self._numbers.append(_CROWD)
        self._once(crowd.poses, crowd.poses, self._define_poses)
        self._stroke(crowd.stroke)
        for values in (crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color):
            self._array(values)

    def _define_poses(self, poses: tuple[Path, ...] | tuple[Source, ...]) -> None:
        form = _PATHS if isinstance(poses[0], Path) else _SOURCES
        self._numbers += _DISC if poses == _DISC_POSES else form, len(poses)
        for pose in poses:
            if isinstance(pose, Path):
                self._path(pose)
            else:
                self._source(pose)

    def _source(self, source: Source) -> None:
        key: Hashable = source
        if isinstance(source, Bitmap):
            # Its own hash reads few pixels, so frames of a film would all collide.
            met = self._met.get(id(source)) or self._met_before.get(id(source))
            self._met[id(source)] = met = met or (source, zlib.crc32(source.pixels.tobytes()))
            key = met[1], source
        self._once(key, source, self._define_source)

    def _define_source(self, source: Source) -> int:
        self._numbers += source.size
        match source:
            case Bitmap(pixels):
                self._numbers.append(_PIXELS)
                self._array(pixels)
            case ImageFile(file):
                self._numbers.append(_ENCODED)
                self._array(self._files.image(file))
            case Drawing(picture):
                self._numbers.append(_DRAWING)
                self._picture(picture)
        return round(4 * source.size.width * source.size.height)

    def _text(self, text: Text) -> None:
        self._numbers += _TEXT, *text.at, text.size, LINE_HEIGHT, _CODES[text.align]
        self._string("\n".join(text.string.expandtabs(4).splitlines()))
        self._fill(text.fill)
        fonts = (None,) if text.font is None else (text.font, None)
        self._numbers.append(len(fonts))
        for font in fonts:
            self._once((Text, font), font, self._define_font)

    def _define_font(self, font: FontFile | str | None) -> None:
        self._string(font if isinstance(font, str) else "")
        self._array(self._files.font(font))
