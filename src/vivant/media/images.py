"""Image files as people have them. The format is read from the content, never from the name."""

from __future__ import annotations

import io
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vivant import limits
from vivant.errors import VivantError, missing_extra
from vivant.geometry.arrays import read_only
from vivant.geometry.box import Box
from vivant.media.artwork import reader_for
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File, ImageFile
from vivant.picture.nodes import Drawing
from vivant.picture.video import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows more, but opens some of those by running other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP", "AVIF")
_ORIENTATION_TAG = 0x0112
# For each EXIF orientation: whether to swap the axes, then the steps down and across.
_UPRIGHTING = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}
# What Pillow raises on damaged data, format by format.
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    TypeError,
    OverflowError,
    RuntimeError,
    struct.error,
)


def open_image(file: File) -> ImageFile | Drawing:
    """A handle on the file with its upright size, from its header. Artwork gives a drawing."""
    return _drawing(reader(file)) if (reader := reader_for(file)) else _header(file)


_drawings: WeakKeyDictionary[Artwork, Drawing] = WeakKeyDictionary()


def _drawing(art: Artwork) -> Drawing:
    """The same one each time, which painters' caches find by its identity."""
    return _drawings.get(art) or _drawings.setdefault(art, Drawing(art.picture, art.size))


@lru_cache(maxsize=256)
def _header(file: File) -> ImageFile:
    name = str(file.path)
    with opened(file, name) as image:
        is_turned = _uprighting(image)[0]
        return ImageFile(file, Box(*image.size[:: -1 if is_turned else 1]))


def decode(file: File) -> NDArray[np.uint8]:
    """Upright (height, width, 4) sRGB pixels with straight alpha: the first frame, if several."""
    with opened(file, str(file.path)) as image:
        return upright_pixels(image)


def decode_bytes(
    content: bytes, name: str, charge: Callable[[int], None] = limits.IMAGE_PIXELS.check
) -> NDArray[np.uint8]:
    """As `decode`, for an image inside another file. `charge` is first told of its pixels."""
    with opened(content, name) as image:
        charge(image.width * image.height)
        return upright_pixels(image)


def upright_pixels(image: Image) -> NDArray[np.uint8]:
    """As `decode`, for the frame that an open image is at."""
    is_turned, down, across = _uprighting(image)
    _scale_clear_color(image)
    pixels = np.asarray(_in_srgb(_in_8_bits(image), image.info.get("icc_profile")))
    if (levels := _gamma_levels(image)) is not None:
        pixels = np.dstack([levels[pixels[..., :3]], pixels[..., 3]])
    upright = (pixels.swapaxes(0, 1) if is_turned else pixels)[::down, ::across]
    return read_only(np.ascontiguousarray(upright))


@contextmanager
def named(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error) or "It is damaged"
        raise VivantError(f"Cannot read the image {name!r}. {cause.rstrip('.')}.") from None


@contextmanager
def opened(source: File | bytes | IO[bytes], name: str) -> Iterator[Image]:
    import PIL.Image

    # Pillow's own guard starts at 89 megapixels, which cameras now pass.
    if (guard := PIL.Image.MAX_IMAGE_PIXELS) is not None:
        PIL.Image.MAX_IMAGE_PIXELS = max(guard, limits.IMAGE_PIXELS.most)
    with named(name), warnings.catch_warnings():
        # Pillow warns of damaged metadata that it then does without.
        warnings.simplefilter("ignore")
        try:
            # Given a name, Pillow maps some TIFFs into memory, and scrambles those that it turns.
            source = source.path.open("rb") if isinstance(source, File) else source
            stream = io.BytesIO(source) if isinstance(source, bytes) else source
            with stream, PIL.Image.open(stream, formats=_formats()) as image:
                limits.IMAGE_PIXELS.check(image.width * image.height)
                limits.IMAGE_SIDE.check(max(image.size))
                yield image
        except PIL.Image.DecompressionBombError:
            raise ValueError(
                f"Too many pixels in an image. The limit is {limits.IMAGE_PIXELS.most:,}"
            ) from None
        except PIL.UnidentifiedImageError:
            if name.lower().endswith(VIDEO_SUFFIXES):
                call = f"v.video({Path(name).name!r}).at(f.t)"
                raise ValueError(f"It is a video, so draw it with {call}") from None
            if name.lower().endswith((".heic", ".heif")) and "HEIF" not in _formats():
                raise ValueError(missing_extra("HEIC", "heic")) from None
            raise ValueError(
                "It is damaged, or is not PNG, JPEG, WebP, GIF, TIFF, BMP, AVIF, HEIC, SVG, PSD "
                "or OpenRaster"
            ) from None


@cache
def _formats() -> tuple[str, ...]:
    try:
        import pillow_heif
    except ImportError:
        return _FORMATS
    pillow_heif.register_heif_opener()
    return *_FORMATS, "HEIF"


def _uprighting(image: Image) -> tuple[bool, int, int]:
    import PIL.Image

    # Pillow turns a TIFF by itself. For a PNG it would decode everything, to look for a late
    # EXIF chunk that browsers ignore, so ask only for what the header holds.
    exif = {} if image.format == "TIFF" else PIL.Image.Image.getexif(image)
    return _UPRIGHTING.get(exif.get(_ORIENTATION_TAG, 1), (False, 1, 1))


def _scale_clear_color(image: Image) -> None:
    """Pillow scales a PNG's samples to 8 bits, but not the colour that stands for clear."""
    clear, tiles = image.info.get("transparency"), getattr(image, "tile", None)
    if image.format != "PNG" or clear is None or not tiles:
        return
    if step := {"L;2": 85, "L;4": 17}.get(tiles[0].args):
        image.info["transparency"] = clear * step if clear * step < 256 else clear
    elif tiles[0].args == "RGB;16B":
        image.info["transparency"] = tuple(each >> 8 for each in clear)


def _gamma_levels(image: Image) -> NDArray[np.uint8] | None:
    """From a PNG's levels to sRGB's, if its gamma is all that describes them."""
    gamma = image.info.get("gamma")
    # As in browsers, one near 1 / 2.2 means sRGB.
    if not gamma or image.info.keys() & {"srgb", "icc_profile"} or abs(2.2 * gamma - 1) < 0.05:
        return None
    light = np.linspace(0, 1, 256) ** (1 / gamma)
    level = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(255 * level + 0.5, dtype=np.uint8)


def _in_8_bits(image: Image) -> Image:
    """Pillow clips deep grey at 255 where it should scale."""
    import PIL.Image

    if image.mode != "F" and not image.mode.startswith("I"):
        return image
    levels = np.asarray(image)
    white = 1.0 if image.mode == "F" else 65535.0
    grey = np.clip(np.nan_to_num(levels * np.float32(255 / white)) + 0.5, 0, 255).astype(np.uint8)
    if (clear := image.info.get("transparency")) is None:
        return PIL.Image.fromarray(grey)
    return PIL.Image.fromarray(np.dstack([grey, (levels != clear) * np.uint8(255)]))


def _in_srgb(image: Image, profile: bytes | None) -> Image:
    """RGBA. As in browsers, a profile that is damaged or of another colour model is left out."""
    if not profile and image.mode != "LAB":
        return image.convert("RGBA")
    from PIL import ImageCms

    if image.mode == "LAB":
        return image.convert("RGB").convert("RGBA")
    rgba = image.convert("RGBA")
    inks = {"CMYK": image, "L": image, "LA": rgba.getchannel(0)}.get(image.mode, rgba)
    try:
        space = ImageCms.ImageCmsProfile(io.BytesIO(profile or b""))
        srgb = ImageCms.createProfile("sRGB")
        shown = ImageCms.buildTransform(space, srgb, inks.mode, "RGBA").apply(inks)
    except (OSError, ImageCms.PyCMSError):
        return rgba
    shown.putalpha(rgba.getchannel("A"))
    return shown
