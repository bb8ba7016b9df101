"""OpenRaster, which Krita, GIMP and MyPaint save: a zip archive of PNG layers and their order."""

import zipfile
import zlib
from xml.etree.ElementTree import Element

import numpy as np
import PIL.Image

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.media.images import decode_bytes, opened
from vivant.media.layers.pixels import keeping_latest, on_canvas, trimmed
from vivant.media.parts import NamedParts
from vivant.media.svg.document import Reading, parse_xml
from vivant.media.svg.values import number, share
from vivant.picture.artwork import NOTHING, Artwork, Part, together
from vivant.picture.assets import Bitmap, File
from vivant.picture.effects import BLEND_MODES, BlendMode
from vivant.picture.nodes import Group, Image, Picture

_MODES: dict[str, BlendMode] = {f"svg:{mode}": mode for mode in BLEND_MODES}
_MODES |= {"svg:src-over": "normal", "svg:plus": "add"}
# These act on the alpha of what lies beneath.
_KEEP, _ERASE, _ATOP = "svg:dst-in", "svg:dst-out", "svg:src-atop"
# What a damaged or encrypted archive raises.
_DAMAGE = OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, UnicodeError


@keeping_latest
def read_openraster(file: File) -> Artwork:
    try:
        with zipfile.ZipFile(file.path) as archive:
            reader = _Reader(archive)
            root = reader.children(reader.root, 0)
    except (VivantError, *_DAMAGE) as error:
        cause = str(error).rstrip(".") or "It is cut short"
        raise VivantError(f"Cannot read the OpenRaster file {str(file.path)!r}. {cause}.") from None
    return reader.parts.artwork(file, reader.size, on_canvas(root, reader.size), reader.left_out)


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._budget = archive, Reading()
        self.parts, self.left_out = NamedParts(), dict[str, str]()
        image = parse_xml(self._read("stack.xml", limits.SVG_BYTES), self._budget)
        self.size = Box(number(image.get("w", "")), number(image.get("h", "")))
        if (root := image.find("stack")) is None or min(self.size) < 1:
            raise VivantError("It has no size, or no stack of layers.")
        self.root = root
        limits.IMAGE_PIXELS.check(self.size.width * self.size.height)
        limits.LAYERS.check(len(list(root.iter())))
        # Every header is read before any pixel is.
        for layer in root.iter("layer"):
            name = layer.get("src", "")
            self._budget.charge(limits.LAYER_BYTES, self._entry(name).file_size)
            with archive.open(name) as stream, opened(stream, name) as header:
                self._budget.charge(limits.LAYER_PIXELS, header.width * header.height)

    def children(self, stack: Element, depth: int) -> Part:
        """The file lists them from front to back."""
        limits.GROUP_DEPTH.check(depth)
        shown: list[Part] = []
        for element in reversed(stack):
            name, mode = (
                element.get("name", "").strip(),
                element.get("composite-op", "svg:src-over"),
            )
            begun = self.parts.begin([name])
            picture = self._content(element, depth)
            if (opacity := share(element.get("opacity", "1"))) < 1 and picture is not NOTHING:
                picture = picture.fade(opacity)
            if mode not in (*_MODES, _KEEP, _ERASE, _ATOP):
                self.left_out.setdefault(f"the blend mode {mode!r}", f"in {name!r}")
            elif _MODES.get(mode, "normal") != "normal" and picture is not NOTHING:
                picture = Group((picture,)).blend(_MODES[mode])
            elif mode == _ATOP:
                picture = picture.mask(together(shown).picture)
            self.parts.end(begun, Part(picture))
            if element.get("visibility") == "hidden":
                continue
            if mode in (_KEEP, _ERASE):
                stencil = picture if mode == _KEEP else self._inverse(picture, opacity, name)
                shown = [Part(Group((together(shown).picture,)).isolate().mask(stencil))]
            else:
                shown.append(Part(picture))
        return together(shown)

    def _content(self, element: Element, depth: int) -> Picture:
        if element.tag == "layer":
            name = element.get("src", "")
            pixels = decode_bytes(self._read(name, limits.LAYER_BYTES), name)
            return trimmed(pixels, number(element.get("x", "")), number(element.get("y", "")))
        if element.tag != "stack":
            self.left_out.setdefault(f"a <{element.tag}>", f"in {element.get('name', '')!r}")
            return NOTHING
        picture = self.children(element, depth + 1).picture
        blends = isinstance(picture, Group) and picture.blends
        return (
            Group((picture,)).isolate()
            if blends and element.get("isolation") != "auto"
            else picture
        )

    def _inverse(self, eraser: Picture, opacity: float, name: str) -> Picture:
        """Over the whole canvas: opaque where the eraser is clear."""
        width, height = map(round, self.size)
        self._budget.charge(limits.LAYER_PIXELS, width * height)
        pixels = np.full((height, width, 4), 255, np.uint8)
        image = (
            eraser.children[0]
            if opacity < 1 and isinstance(eraser, Group) and eraser.children
            else eraser
        )
        if isinstance(image, Image) and isinstance(image.source, Bitmap):
            alpha = PIL.Image.new("L", (width, height))
            # Pillow takes 32-bit places, and one this far off is off the canvas either way.
            x, y = (round(min(max(each, -1e9), 1e9)) for each in image.at)
            alpha.paste(PIL.Image.fromarray(image.source.pixels[..., 3]), (x, y))
            pixels[..., 3] = 255.5 - opacity * np.asarray(alpha)
        elif eraser is not NOTHING:
            self.left_out.setdefault("a group that erases", f"in {name!r}")
        return trimmed(pixels, 0, 0)

    def _entry(self, name: str) -> zipfile.ZipInfo:
        try:
            return self._archive.getinfo(name)
        except KeyError:
            raise VivantError(f"It holds no {name[:60]!r}.") from None

    def _read(self, name: str, limit: limits.Limit) -> bytes:
        limit.check(size := self._entry(name).file_size)
        with self._archive.open(name) as stream:
            return stream.read(size)  # Without a size, all is unpacked before the size is checked.
