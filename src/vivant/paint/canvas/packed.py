"""Display lists as binary messages for the browser's painter. This runs in a page too.

A message is three little-endian uint32 (version, bytes of JSON, count of numbers) and a spare,
then a JSON status, then float64 numbers, then arrays. Each part starts on a multiple of 8 bytes.
The numbers spell out the plan, in the order that `unpack.js` reads it, and give an
array as its offset and length.

Paths, poses, images, texts and layers that stay the same are sent once. Each is given by its id,
which is negative where the definition follows. The packer alone decides what both sides forget.
"""

import json
from array import array
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar, assert_never, get_args

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.canvas.drawings import (
    size_at_scale,
    size_for_image,
    size_for_mesh,
    sizes_for_crowd,
)
from vivant.paint.canvas.fields import pack_field
from vivant.paint.canvas.held import Held
from vivant.paint.canvas.text import PROFILE
from vivant.paint.plan.boxes import PixelBox, overlap
from vivant.paint.plan.display_list import (
    Draw,
    Item,
    Layer,
    Leaf,
    RenderPass,
    compile_pictures,
)
from vivant.paint.plan.faint import FaintLayer, split_faint
from vivant.paint.plan.planner import Planner
from vivant.paint.plan.seams import is_box
from vivant.picture.assets import Bitmap, ImageFile, SvgImage
from vivant.picture.color import Color
from vivant.picture.effects import BlendMode, Silhouette, Tint
from vivant.picture.media import media
from vivant.picture.nodes import (
    Crowd,
    Drawing,
    Echo,
    Field,
    Image,
    Mesh,
    Picture,
    Shape,
    Source,
    Text,
)
from vivant.picture.outlines import Oval, Rect, Segment
from vivant.picture.style import Cap, Fill, Join, LinearGradient, Stroke
from vivant.picture.text.glyphs import BrowserFont, Lettering

VERSION = 4
_SHAPE, _TEXT, _IMAGE, _MESH, _CROWD, _ECHO, _LAYER, _FAINT_LAYER, _EXTENDED = range(0, 72, 8)
# Added to an item's kind, to say what follows it. Most items share all three with the last.
_NEW_TRANSFORM, _NEW_SCISSOR, _BLENDS = 1, 2, 4
_PATH, _OVAL, _RECT, _SEGMENT, _GLYPHS = range(5)
_NO_FILL, _COLOR, _LINEAR, _RADIAL = range(4)
_PIXELS, _ENCODED, _DRAWING, _KEPT, _EXTENSION = range(5)
_CODES = {name: code for kind in (BlendMode, Cap, Join) for code, name in enumerate(get_args(kind))}
_PADDINGS = [bytes(-n % 8) for n in range(8)]
_DISC = Path.circle()
# What a glyph of a text takes in the browser.
_GLYPH_BYTES = 512

_Sized: TypeAlias = tuple[Source, tuple[int, int]]
_Data: TypeAlias = NDArray[Any] | bytes
_Thing = TypeVar("_Thing")


class Files(Protocol):
    """Files in forms that a browser reads."""

    def image(self, source: ImageFile | SvgImage, size: tuple[int, int]) -> bytes:
        """Upright sRGB pixels, as PNG, WebP or JPEG. `size` is the pixels to draw SVG with."""
        ...


@dataclass(frozen=True, slots=True)
class KeptSteps:
    """What a `clear=False` scene adds to the paint that replaces its box in the picture."""

    steps: Sequence[Picture]
    background: Color | None  # what the paint starts as, and fades to
    fade: float  # the share of the paint that outlasts a step
    window: tuple[float, float, float, float]  # x, y, w, h of the scene's box, in pixels
    wipe: bool = False  # start from the background


def as_doubles(numbers: list[float]) -> bytes:
    return array("d", numbers).tobytes()


class Packer:
    """Packs the frames for one painter, which must read every message, in order."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._numbers: list[float] = []
        self._arrays: list[bytes] = []
        self._array_bytes = 0
        self.forget()

    def forget(self) -> None:
        """Start again with a painter that holds nothing."""
        self._held, self._planner = Held(), Planner(PROFILE, clears_to_color=True)
        self._fresh = True

    def pack(
        self,
        picture: Picture | None,
        size: tuple[int, int],
        status: Mapping[str, object],
        kept: KeptSteps | None = None,
        insets: Sequence[Drawing] = (),
    ) -> bytes:
        """One message, for a picture in pixels. With none, the last one stays on the canvas."""
        self._numbers, self._arrays, self._array_bytes = [self._fresh, picture is not None], [], 0
        if picture is not None:
            self._held.next_frame()
            try:
                # Their paint is added to even where it does not show, so they precede the plan.
                self._numbers[1] += len(insets)
                for drawing in insets:
                    self._source(drawing, size)
                self._plan(picture, size)
                self._kept(kept, size)
            except BaseException:
                self.forget()  # It counts things as sent that never will be.
                raise
        dropped = self._held.drop()
        self._numbers += len(dropped), *dropped
        self._fresh = False
        text = json.dumps(status).encode()
        text += b" " * (-len(text) % 8)
        head = np.array([VERSION, len(text), len(self._numbers), 0], "<u4").tobytes()
        return b"".join([head, text, as_doubles(self._numbers), *self._arrays])

    def extension(
        self,
        file: str,
        numbers: Sequence[float] = (),
        data: Sequence[_Data] = (),
        sources: Sequence[Source] = (),
    ) -> None:
        """For a drawing's `external`: the script of this name in extensions/ gives its pixels.

        Spell `file` out, since that is how an export learns that a page needs it.
        """
        self._numbers.append(_EXTENSION)
        self.payload(file, numbers, data, sources)

    def payload(
        self,
        file: str,
        numbers: Sequence[float] = (),
        data: Sequence[_Data] = (),
        sources: Sequence[Source] = (),
        held: Sequence[tuple[Hashable, Callable[[], _Data]]] = (),
        passes: Sequence[RenderPass] = (),
    ) -> None:
        """What an extension is given. `held` is data that is made and sent once for its key."""
        self._string(file)
        self._numbers += len(numbers), *numbers, len(data)
        for each in data:
            self._array(each)
        self._numbers.append(len(sources))
        for source in sources:
            self._source(source, size_at_scale(source, 1.0))
        self._numbers.append(len(held))
        for key, make in held:
            self._once(key, make, lambda made: self._array(made()), isinstance(key, bytes))
        self._numbers.append(len(passes))
        for each_pass in passes:
            self._pass(each_pass, None)

    def kept_canvas(self, name: str, steps: KeptSteps, size: tuple[int, int]) -> None:
        """For a drawing's `external`: the browser's kept paint of this name, after `steps`."""
        self._numbers.append(_KEPT)
        self._string(name)
        self._kept(steps, size)

    def _plan(self, picture: Picture, size: tuple[int, int]) -> None:
        plan = self._planner.plan(picture, size)
        self._numbers += plan.reuses_backdrop, plan.clear_color is not None
        self._numbers += plan.clear_color or ()
        self._items(plan.backdrop)
        self._items(plan.items)

    def _kept(self, kept: KeptSteps | None, size: tuple[int, int]) -> None:
        self._numbers.append(kept is not None)
        if kept is None:
            return
        (x, y, width, height), viewport = kept.window, (0, 0, size[0], size[1])
        box = (
            round(x),
            round(y),
            max(round(x + width), round(x) + 1),
            max(round(y + height), round(y) + 1),
        )
        self._numbers += kept.wipe, kept.fade, *box, *(kept.background or (0, 0, 0, 0))
        self._numbers.append(len(kept.steps))
        for step in kept.steps:
            items = compile_pictures([step], IDENTITY, overlap(box, viewport), PROFILE, viewport)
            self._items(split_faint(items))

    def _once(
        self,
        key: Hashable,
        thing: _Thing,
        define: Callable[[_Thing], int | None],
        is_array: bool = False,
    ) -> None:
        """Give a thing's id, and define it if new. `define` may return its size in the browser."""
        if number := self._held.find(key):
            self._numbers.append(number)
            return
        number, before = self._held.new_id(), self._written()
        self._numbers.append(-number)
        self._held.add(key, number, define(thing) or self._written() - before, is_array)

    def _written(self) -> int:
        return 8 * len(self._numbers) + self._array_bytes

    def _array(self, values: _Data) -> None:
        data = values if isinstance(values, bytes) else values.tobytes()
        self._numbers += self._array_bytes, len(data)
        padding = _PADDINGS[len(data) % 8]
        self._arrays += data, padding
        self._array_bytes += len(data) + len(padding)

    def _string(self, text: str) -> None:
        self._array(text.encode(errors="replace"))

    def _items(self, items: Sequence[Item | FaintLayer]) -> None:
        numbers = self._numbers
        numbers.append(len(items))
        last_transform: Transform | None = None
        last_scissor: PixelBox | None = None
        for item in items:
            if isinstance(item, Draw):
                _, transform, scissor, alpha, mode, _ = item
            else:
                scissor, alpha, mode = item.box, item.alpha, item.mode
                transform = item.transform if isinstance(item, Layer) else IDENTITY
            head = len(numbers)
            numbers.append(0)
            if transform is not last_transform and transform != last_transform:
                numbers[head] += _NEW_TRANSFORM
                numbers += transform
            if scissor is not last_scissor and scissor != last_scissor:
                numbers[head] += _NEW_SCISSOR
                numbers += scissor
            if alpha != 1.0 or mode != "normal":
                numbers[head] += _BLENDS
                numbers += alpha, _CODES[mode]
            last_transform, last_scissor = transform, scissor
            if isinstance(item, Draw):
                numbers[head] += self._leaf(item.node, transform, item)
            elif isinstance(item, Layer):
                numbers[head] += _LAYER
                self._layer(item)
            else:
                numbers[head] += _FAINT_LAYER
                self._items([item.item])

    def _leaf(self, node: Leaf, transform: Transform, draw: Draw) -> int:
        """Write a leaf, and give its kind."""
        # Class patterns are slow in Pyodide, and shapes come in thousands.
        if isinstance(node, Shape):
            self._shape(node)
            return _SHAPE
        if isinstance(node, Crowd):
            self._crowd(node, transform)
            return _CROWD
        if isinstance(node, Text):
            return self._text(node)
        if isinstance(node, Image):
            self._numbers += *node.at, *node.size, node.smooth
            self._source(node.source, size_for_image(node, transform))
            return _IMAGE
        if isinstance(node, Mesh):
            self._numbers.append(node.repeat)
            self._source(node.source, size_for_mesh(node, transform))
            for values in (node.vertices, node.uv.astype(np.float32), node.triangles):
                self._array(values)
            return _MESH
        if isinstance(node, Echo):
            self._numbers += *node.offset, node.alpha
            return _ECHO
        if isinstance(node, Field):
            pack_field(self, node, draw)
            return _EXTENDED
        assert_never(node)

    def _layer(self, layer: Layer) -> None:
        self._numbers += *layer.place, layer.pass_through, layer.clip is not None
        if layer.clip is not None:
            self._path(layer.clip)
        self._numbers.append(layer.mask is not None)
        if layer.mask is not None:
            self._pass(layer.mask, None)
        if layer.pass_through:  # Its pixels depend on what lies beneath.
            self._numbers.append(0)
            self._define_pass(layer.source, None)
        else:
            self._pass(layer.source, layer.recolor)

    def _pass(self, source: RenderPass, recolor: Tint | Silhouette | None) -> None:
        number = self._held.id_of_pass(source, recolor)
        self._numbers.append(number)
        if number <= 0:
            self._define_pass(source, recolor)

    def _define_pass(self, source: RenderPass, recolor: Tint | Silhouette | None) -> None:
        self._numbers += *source.size, source.blur is not None
        if source.blur is not None:
            self._numbers += *source.blur.sigmas, *source.blur.detail
        self._numbers.append(recolor is not None)
        if recolor is not None:
            self._numbers += isinstance(recolor, Silhouette), *recolor.color
        self._items(source.items)

    def _shape(self, shape: Shape) -> None:
        outline = shape.outline
        if isinstance(outline, Oval):
            self._numbers += _OVAL, outline.x, outline.y, outline.rx, outline.ry
        elif isinstance(outline, Rect):
            self._numbers += _RECT, outline.x, outline.y, outline.w, outline.h
        elif isinstance(outline, Segment):
            self._numbers += _SEGMENT, outline.x0, outline.y0, outline.x1, outline.y1
        else:
            self._numbers.append(_PATH)
            self._path(outline)
        self._fill(shape.fill)
        self._stroke(shape.stroke)

    def _path(self, path: Path) -> None:
        self._once(path, path, self._define_path)

    def _define_path(self, path: Path) -> None:
        self._numbers += path.even_odd, 1 if is_box(path) else 2 * (path == _DISC)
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

    def _crowd(self, crowd: Crowd, transform: Transform) -> None:
        poses = crowd.poses
        self._numbers.append(isinstance(poses[0], Path))
        if isinstance(poses[0], Path):
            self._once(poses, poses, self._define_paths)
        else:
            sized = tuple(zip(poses, sizes_for_crowd(crowd, transform), strict=True))
            key = tuple([(self._held.key_of(source), size) for source, size in sized])
            self._once(key, sized, self._define_sources)
        self._stroke(crowd.stroke)
        for values in (crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color):
            self._array(values)

    def _define_paths(self, paths: tuple[Path, ...]) -> None:
        self._numbers.append(len(paths))
        for path in paths:
            self._path(path)

    def _define_sources(self, sized: tuple[_Sized, ...]) -> None:
        self._numbers.append(len(sized))
        for source, size in sized:
            self._source(source, size)

    def _source(self, source: Source, size: tuple[int, int]) -> None:
        """`size` is the pixels to paint a drawing with."""
        if isinstance(source, Drawing) and source.external:
            size = round(source.size.width), round(source.size.height)
        key = self._held.key_of(source), size
        self._once(key, (source, size), self._define_source, isinstance(source, Bitmap))

    def _define_source(self, sized: _Sized) -> int:
        source, (width, height) = sized
        self._numbers += source.size
        if isinstance(source, Drawing) and source.external:
            return source.external.pack(self) or 4 * width * height
        if isinstance(source, Drawing):
            self._numbers += _DRAWING, width, height
            fit = Transform(width / source.size.width, 0.0, 0.0, height / source.size.height)
            self._items(compile_pictures([source.picture], fit, (0, 0, width, height), PROFILE))
            return 4 * width * height
        if isinstance(source, Bitmap):
            self._numbers.append(_PIXELS)
            self._array(source.pixels)
        else:
            self._numbers.append(_ENCODED)
            self._array(self._files.image(source, (width, height)))
        return 4 * width * height or round(4 * source.size.width * source.size.height)

    def _text(self, text: Text) -> int:
        """As a shape that is made of its glyphs, unless the browser must draw it."""
        if isinstance(text.font, BrowserFont):
            self._numbers += *text.at, text.size, text.bounds.width
            self._string(text.string)
            self._string(text.font.family)
        else:
            self._numbers += _GLYPHS, *text.at, text.size
            self._once(text.lettering, text.lettering, self._define_glyphs)
        self._fill(text.fill)
        self._stroke(text.stroke)
        return _TEXT if isinstance(text.font, BrowserFont) else _SHAPE

    def _define_glyphs(self, lettering: Lettering) -> int:
        lines = media().typesetter.lines(lettering)
        self._numbers.append(sum([len(line.glyphs) for line in lines]))
        for line in lines:
            for glyph in line.glyphs:
                self._path(glyph.outline)
                self._numbers += line.left + glyph.x, line.baseline + glyph.y
        return _GLYPH_BYTES * (1 + len(lettering.string))
