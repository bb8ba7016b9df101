"""Photoshop's files, through psd-tools.

Each layer becomes an image, with its masks, effects and clipped layers painted into it by
psd-tools. Groups, opacity and the blend modes of CSS stay ours. Where a layer needs more of what
lies beneath it than a blend mode does, psd-tools also paints that much of the whole as one image.
"""

import logging
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import PIL.Image

from vivant import limits
from vivant.errors import VivantError, missing_extra
from vivant.geometry.box import Box
from vivant.geometry.extent import intersection
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.geometry.verbs import CLOSE, CUBIC, MOVE
from vivant.media.layers.pixels import keeping_latest, on_canvas, trimmed
from vivant.media.parts import NamedParts
from vivant.picture.artwork import NOTHING, Artwork, Part, together
from vivant.picture.assets import File
from vivant.picture.color import Color
from vivant.picture.effects import BLEND_MODES, BlendMode
from vivant.picture.nodes import Group, Picture, Shape

try:
    from psd_tools import PSDImage
    from psd_tools.api.layers import AdjustmentLayer
    from psd_tools.composite import composite_pil, reach
    from psd_tools.composite.adjustments import ADJUSTMENT_FUNC
    from psd_tools.constants import CompatibilityMode, Tag
except ImportError:
    raise missing_extra("A Photoshop file", "psd") from None

# It logs each part of a file that it skips. Those that show are in our one warning.
logging.getLogger("psd_tools").addHandler(logging.NullHandler())

# By psd-tools' names.
_MODES: dict[str, BlendMode] = {mode.upper().replace("-", "_"): mode for mode in BLEND_MODES}
_MODES |= {"LINEAR_DODGE": "add", "PASS_THROUGH": "normal"}
_DRAWN_EFFECTS = {
    "ColorOverlay",
    "GradientOverlay",
    "PatternOverlay",
    "Stroke",
    "DropShadow",
    "OuterGlow",
}
# With these, Photoshop's Fill is not an opacity.
_FILL_MATTERS = {"COLOR_BURN", "COLOR_DODGE", "DIFFERENCE"}
_ARTBOARD_TAGS = Tag.ARTBOARD_DATA1, Tag.ARTBOARD_DATA2, Tag.ARTBOARD_DATA3
_ARTBOARD_COLORS = {1: (1.0, 1.0, 1.0), 2: (0.0, 0.0, 0.0), 3: None}
_EVERY_LEVEL = [(0, 65535), (0, 65535)]


@keeping_latest
def read_psd(file: File) -> Artwork:
    try:
        limits.LAYER_BYTES.check(file.stamp[1])
        with warnings.catch_warnings(action="ignore"):
            reader = _Reader(PSDImage.open(file.path, max_alloc_bytes=limits.LAYER_BYTES.most))
            root = reader.page()
    except Exception as error:  # psd-tools raises every kind of error on damaged data.
        cause = str(error).rstrip(".") or "It is damaged"
        raise VivantError(f"Cannot read the PSD file {str(file.path)!r}. {cause:.200}.") from None
    return reader.parts.artwork(file, reader.size, root, reader.left_out)


class _Reader:
    def __init__(self, document: Any) -> None:
        self._document, self.size = document, Box(*document.size)
        self.parts, self.left_out = NamedParts(), dict[str, str]()
        self._pixels = 0
        limits.IMAGE_PIXELS.check(document.width * document.height)
        limits.LAYERS.check(len(layers := list(document.descendants())))
        areas = [each.width * each.height for each in layers if not each.is_group()]
        limits.IMAGE_PIXELS.check(max(areas, default=0))
        limits.LAYER_PIXELS.check(sum(areas))
        if any(each.is_group() and each.low_level.clipping for each in layers):
            # Photoshop cannot clip a group, so this is the file of an editor that can.
            document.compatibility_mode = CompatibilityMode.CLIP_STUDIO_PAINT
        # Only then do our painters mix colours as Photoshop does.
        self._is_rgb = document.color_mode.name in ("RGB", "GRAYSCALE") and document.depth < 32

    def page(self) -> Part:
        document = self._document
        if not len(document):
            return Part(_picture(document.topil(), 0, 0))
        if document.color_mode.name not in ("RGB", "GRAYSCALE", "CMYK"):
            self.left_out[f"blending in {document.color_mode.name.title()}"] = "in every layer"
        return on_canvas(self._children(document, [], 0), self.size)

    def _children(self, group: Any, adjustments: list[Any], depth: int) -> Part:
        """`adjustments` are those above the group, which change all that is in it."""
        limits.GROUP_DEPTH.check(depth)
        layers = list(group)
        parts: list[Part] = []
        base: Picture = NOTHING
        above = [*(each for it in layers for each in _adjustments(it)), *adjustments]
        for layer in layers:
            above = above[len([*_adjustments(layer)]) :]
            begun = self.parts.begin([layer.name.strip("\0 ")])
            self._note(layer)
            part = self._part(layer, above, depth)
            if not layer.clipping:
                base = part.picture
            elif part.picture is not NOTHING:
                part = Part(part.picture.mask(base), part.outlines)
            self.parts.end(begun, part)
            parts.append(part if layer.visible and not layer.clipping else Part())
        flat = max((n + 1 for n, it in enumerate(layers) if self._needs_backdrop(it)), default=0)
        if flat:
            shown = [
                each for it in layers[:flat] if it.visible and not it.clipping for each in _unit(it)
            ]
            picture = self._painted(group, shown, adjustments, self._document.viewbox)
            parts[:flat] = [Part(picture, together(parts[:flat]).outlines)]
        return together(parts)

    def _part(self, layer: Any, adjustments: list[Any], depth: int) -> Part:
        if isinstance(layer, AdjustmentLayer):
            return Part()
        inner = self._children(layer, adjustments, depth + 1) if layer.is_group() else None
        opacity = layer.opacity / 255 * layer.fill_opacity / 255
        is_plain = not (_effects(layer) or layer.has_clip_layers() or layer.has_vector_mask())
        if layer.kind == "artboard" and inner is not None:
            picture = _artboard(layer, inner.picture)
        elif inner is not None and is_plain and _is_simple(layer.mask):
            picture = inner.picture
            if isinstance(picture, Group) and picture.blends and _mode(layer) != "PASS_THROUGH":
                picture = Group((picture,)).isolate()
            picture = _masked(picture, layer.mask)
        elif is_plain and layer.has_pixels() and not (adjustments or layer.has_mask()):
            picture = _picture(layer.topil(), layer.left, layer.top)
        else:
            box = self._reach(layer)
            picture, opacity = self._painted(None, _unit(layer), adjustments, box), 1.0
        if picture is not NOTHING:
            picture = picture.fade(opacity) if opacity < 1 else picture
            if (mode := _MODES.get(_mode(layer), "normal")) != "normal":
                picture = Group((picture,)).blend(mode)
        return Part(picture, _outlines(layer, self.size) if inner is None else inner.outlines)

    def _reach(self, layer: Any) -> Any:
        """A box round its paint and its effects, as far as a canvas's length off the canvas."""
        boxes = np.array([reach.effect_reach(each) for each in _unit(layer)] + [layer.bbox])
        boxes = boxes[(boxes[:, 2] > boxes[:, 0]) & (boxes[:, 3] > boxes[:, 1])]
        if not len(boxes):
            return self._document.viewbox
        width, height = self._document.size
        whole = *boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()
        return intersection(whole, (-width, -height, 2 * width, 2 * height))

    def _painted(self, group: Any, layers: list[Any], adjustments: list[Any], box: Any) -> Picture:
        """These layers alone: as children of the group, or as the first and what it holds."""
        left, top, right, bottom = box
        if left >= right or top >= bottom:
            return NOTHING
        self._pixels += (right - left) * (bottom - top)
        limits.LAYER_PIXELS.check(self._pixels)
        start = layers[0] if group is None else group
        if adjustments:
            shown = [*layers, *(each for it in adjustments for each in _unit(it))]
            layers = [*shown, *(each for it in shown for each in _ancestors(it))]
        kept, was_clipped = set(map(id, layers)), group is None and start.clipping
        if was_clipped:  # psd-tools paints a clipped layer only with its base.
            start.low_level.clipping = type(start.low_level.clipping)(0)
        image = composite_pil(
            self._document if adjustments else start,
            color=1.0,
            alpha=0.0,
            viewport=box,
            layer_filter=lambda layer: id(layer) in kept,
            # Otherwise it takes the vector mask of a layer of pixels to be in those already.
            force=any(
                it.kind == "pixel" and it.has_vector_mask() and not it.has_mask() for it in layers
            ),
            as_layer=group is None and not adjustments,
        )
        if was_clipped:
            start.low_level.clipping = type(start.low_level.clipping)(1)
        return _picture(image, left, top)

    def _needs_backdrop(self, layer: Any) -> bool:
        """Whether painting it alone, and blending that, would give another picture."""
        if not layer.visible or layer.clipping:
            return False
        mode, effects = _mode(layer), _effects(layer)
        is_blended = mode not in ("NORMAL", "PASS_THROUGH")
        if layer.kind == "artboard":
            return False
        if mode == "PASS_THROUGH" and any(map(self._needs_backdrop, layer)):
            return True
        is_painted = (
            effects
            or layer.has_clip_layers()
            or layer.has_vector_mask()
            or not _is_simple(layer.mask)
        )
        return bool(
            isinstance(layer, AdjustmentLayer)
            or not self._is_rgb
            or mode not in _MODES
            or mode == "LINEAR_DODGE"  # It is "add" only over what is opaque.
            or layer.tagged_blocks.get_data(Tag.KNOCKOUT_SETTING, 0)
            or (mode in _FILL_MATTERS and layer.fill_opacity < 255)
            or (is_blended and (effects or layer.has_clip_layers()))
            or (
                mode == "PASS_THROUGH"
                and is_painted
                and any(_mode(it) not in ("NORMAL", mode) for it in layer.descendants())
            )
            or not all(map(_covers, effects))
        )

    def _note(self, layer: Any) -> None:
        for what in _unmet(layer, self._document.color_mode.name):
            self.left_out.setdefault(what, f"in {layer.name!r}")


def _unmet(layer: Any, colors: str) -> Iterator[str]:
    for effect in _effects(layer):
        kind = type(effect).__name__
        if kind not in _DRAWN_EFFECTS or (kind == "OuterGlow" and not reach.is_solid_glow(effect)):
            yield f"the effect {kind}"
        elif kind == "Stroke" and effect.fill_type.name == "GRADIENT":
            yield "the exact gradient of a stroke"
        elif layer.clipping:
            yield "the exact blending of a clipped layer's effects"
    if isinstance(layer, AdjustmentLayer) and (
        layer.kind not in ADJUSTMENT_FUNC or (layer.kind, colors) == ("threshold", "CMYK")
    ):
        yield f"the adjustment {layer.kind!r}"
    given = layer.has_vector_mask() and layer.has_mask() and layer.mask.parameters
    if given and given.vector_mask_density is not None:
        yield "the exact density of a vector mask"
    if _mode(layer) == "DISSOLVE":
        yield "the blend mode 'dissolve'"
    elif _mode(layer) not in _MODES:
        yield f"the blend mode {_mode(layer).lower()!r}, where its layer is drawn by name"
    ranges = layer.low_level.blending_ranges
    if any(
        each not in (None, [], _EVERY_LEVEL)
        for each in (ranges.composite_ranges, *(ranges.channel_ranges or ()))
    ):
        yield "Blend If"
    if layer.tagged_blocks.get_data(Tag.CHANNEL_BLENDING_RESTRICTIONS_SETTING):
        yield "blending in some channels only"


def _picture(image: PIL.Image.Image | None, left: int, top: int) -> Picture:
    return NOTHING if image is None else trimmed(np.asarray(image.convert("RGBA")), left, top)


def _artboard(layer: Any, content: Picture) -> Picture:
    frame = Path.rect(layer.left, layer.top, layer.width, layer.height)
    # psd-tools names the three presets in another order than Photoshop's own previews show.
    data: Any = next(filter(None, map(layer.tagged_blocks.get_data, _ARTBOARD_TAGS)), {})
    color = _ARTBOARD_COLORS.get(
        int(data.get(b"artboardBackgroundType", 3)), layer.background.color
    )
    return Group((Shape(frame, color and Color(*color), None), content)).isolate().clip(frame)


def _mode(layer: Any) -> str:
    return str(layer.blend_mode.name)


def _effects(layer: Any) -> list[Any]:
    return list(layer.effects.active)


def _covers(effect: Any) -> bool:
    """Whether it is painted with no regard to what lies beneath its layer."""
    if type(effect).__name__ not in ("DropShadow", "OuterGlow", "Stroke"):
        return True
    return _mode(effect) == "NORMAL"


def _unit(layer: Any) -> list[Any]:
    """A layer, and all that is visible in it or clipped to it."""
    inner: Iterable[Any] = (each for each in layer if not each.clipping) if layer.is_group() else ()
    clipped = () if layer.clipping else layer.clip_layers
    return [layer, *(each for it in (*inner, *clipped) if it.visible for each in _unit(it))]


def _ancestors(layer: Any) -> Iterator[Any]:
    while (layer := layer.parent) is not None:
        yield layer


def _adjustments(layer: Any) -> Iterator[Any]:
    """Those that it is or holds, and that change what lies beneath it."""
    if layer.visible and not layer.clipping:
        if isinstance(layer, AdjustmentLayer):
            yield layer
        elif _mode(layer) == "PASS_THROUGH" and layer.kind != "artboard":
            yield from (each for it in layer for each in _adjustments(it))


def _is_simple(mask: Any) -> bool:
    """Whether a group's mask is plain pixels, with no feather or density."""
    return mask is None or mask.disabled or not mask.parameters


def _masked(picture: Picture, mask: Any) -> Picture:
    if mask is None or mask.disabled or picture is NOTHING:
        return picture
    left, top, right, bottom = map(round, picture.bounds)
    limits.IMAGE_PIXELS.check(max((right - left) * (bottom - top), mask.width * mask.height))
    alpha = PIL.Image.new("L", (right - left, bottom - top), mask.background_color)
    if (own := mask.topil()) is not None:
        alpha.paste(own, (mask.left - left, mask.top - top))
    return picture.mask(
        _picture(PIL.Image.merge("LA", [alpha.point([255] * 256), alpha]), left, top)
    )


def _outlines(layer: Any, size: Box) -> tuple[tuple[Path, Transform], ...]:
    """Of a shape layer whose paths only add up. A later contour of one path has no operation."""
    contours = layer.vector_mask.paths if layer.kind == "shape" and layer.vector_mask else []
    if any(each.operation not in (1, -1) for each in contours):
        return ()
    paths: list[Path] = []
    for contour in filter(len, contours):
        knots = [(each.preceding, each.anchor, each.leaving) for each in contour]
        ring = np.array(knots)[..., ::-1].reshape(-1, 2) * size
        points = np.vstack([ring[1:], ring[:2]]) if contour.is_closed() else ring[1:-1]
        path = Path([MOVE, *[CUBIC] * (len(points) // 3), *[CLOSE] * contour.is_closed()], points)
        is_more = contour.operation == -1 and paths
        paths.append(Path.join(paths.pop(), path, even_odd=True) if is_more else path)
    return tuple((path, IDENTITY) for path in paths)
