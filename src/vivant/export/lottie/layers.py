"""Lottie's two kinds of content, shapes and layers, and how each is moved, faded and masked.

A shape group can only be moved and faded. Anything more takes a layer, and layers do not nest:
they follow the transforms of null layers, and a precomposition makes one of several. That clips
them to its own box, so ours are all the size of the canvas and never move. Their layers do.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeAlias

from vivant.export.lottie.properties import AT_REST, Json, early, still, switch
from vivant.export.tracks.channels import Presence
from vivant.picture.effects import BlendMode
from vivant.scene.stage import Size

PRECOMPOSITION, IMAGE, _NULL, SHAPES = 0, 2, 3, 4
_ALPHA_MATTE = 1
# Not every player isolates a precomposition, unless it fades. This fades it by one level.
_NEARLY_OPAQUE = still(99.7)
# In the order of their numbers.
_MODES: tuple[BlendMode, ...] = (
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
    "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color",
    "luminosity",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Layer:
    """`content` has its type, and what that needs. A precomposition of ours has `inner` layers."""

    content: Json
    inner: tuple[Layer, ...] = ()
    transforms: tuple[Json, ...] = ()  # from the innermost, which is its own, outwards
    opacity: Json | None = None
    matte: Layer | None = None
    mode: BlendMode = "normal"
    stretch: tuple[int, int] | None = None  # the frames at which it comes and goes

    @property
    def is_plain(self) -> bool:
        return self.matte is None and self.mode == "normal"


# A shape group or a layer. Lists of them go from back to front.
Item: TypeAlias = Json | Layer


def group(items: Sequence[Json], transform: Json | None = None) -> Json:
    """Of Lottie's graphic elements, from front to back."""
    return {"ty": "gr", "it": [*items, {"ty": "tr", **AT_REST, **(transform or {})}]}


def as_layers(items: Sequence[Item]) -> list[Layer]:
    layers: list[Layer] = []
    for _, alike in groupby(items, type):
        run = list(alike)
        shapes = [it for it in reversed(run) if not isinstance(it, Layer)]
        layers += [it for it in run if isinstance(it, Layer)]
        layers += [Layer({"ty": SHAPES, "shapes": shapes})] * bool(shapes)
    return layers


def transformed(items: Sequence[Item], transform: Json, opacity: Json | None = None) -> list[Item]:
    """Faded as one, and then moved."""
    if not (items and (transform or opacity)):
        return list(items)
    shapes = [it for it in reversed(items) if not isinstance(it, Layer)]
    # Most players fade each paint of a shape group by itself, and only a layer as one.
    fades_well = not opacity or _is_switch(opacity) or _has_one_paint(shapes)
    if len(shapes) == len(items) and fades_well and "x" not in transform.get("p", ()):
        own = transform | ({"o": opacity} if opacity else {})
        is_lone = len(shapes) == 1 and shapes[0]["it"][-1] == group([])["it"][-1]
        return [group(shapes[0]["it"][:-1] if is_lone else shapes, own)]
    layers = as_layers(items)
    if opacity:
        whole = layers[0] if len(layers) == 1 and not layers[0].opacity else _precomposed(layers)
        layers = [replace(whole, opacity=opacity)]
    return [_moved(layer, transform) if transform else layer for layer in layers]


def masked(items: Sequence[Item], mask: Sequence[Item]) -> list[Item]:
    if not (items and mask):
        return []
    matte = _as_one(mask)
    # Players differ on what a matte does while it is absent.
    matte = _precomposed([matte]) if matte.stretch else matte
    return [replace(_as_one(items), matte=matte)]


def blended(items: Sequence[Item], mode: BlendMode) -> list[Item]:
    if not items:
        return []
    layers = as_layers(items)
    is_lone = len(layers) == 1 and layers[0].mode == "normal"
    return [replace(layers[0] if is_lone else _precomposed(layers), mode=mode)]


def isolated(items: Sequence[Item]) -> list[Item]:
    return [replace(_precomposed(as_layers(items)), opacity=_NEARLY_OPAQUE)] if items else []


def during(items: Sequence[Item], presence: Presence) -> list[Item]:
    if presence.is_one_stretch:
        return list(between(items, presence.span.start, presence.span.end))
    if not len(presence.turns):
        return list(items)
    # A fade of them all as one would keep them from blending with what lies beneath.
    runs = groupby(items, lambda it: isinstance(it, Layer) and it.mode != "normal")
    parts = [
        part for blends, run in runs for part in ([[it] for it in run] if blends else [[*run]])
    ]
    return [item for part in parts for item in _switched(part, switch(presence))]


def between(items: Sequence[Item], start: int, end: int) -> list[Layer]:
    layers = []
    for layer in as_layers(items):
        first, last = layer.stretch or (start, end)
        layers.append(replace(layer, stretch=(max(first, start), min(last, end))))
    return layers


def has_strokes(items: Sequence[Item]) -> bool:
    return any(
        has_strokes([*it.inner, *it.content.get("shapes", ())])
        if isinstance(it, Layer)
        else it["ty"] in ("st", "gs") or has_strokes(it.get("it", ()))
        for it in items
    )


def _is_switch(opacity: Json) -> bool:
    return bool(opacity["a"]) and all(
        "h" in key and key["s"][0] in (0, 100) for key in opacity["k"]
    )


def _has_one_paint(elements: Sequence[Json]) -> bool:
    inked = [it for it in elements if it["ty"] in ("gr", "fl", "st", "gf", "gs")]
    return len(inked) == 1 and ("it" not in inked[0] or _has_one_paint(inked[0]["it"]))


def _switched(items: list[Item], opacity: Json) -> list[Item]:
    if isinstance(layer := items[0], Layer) and layer.mode != "normal":
        return blended(transformed([replace(layer, mode="normal")], {}, opacity), layer.mode)
    return transformed(items, {}, opacity)


def _as_one(items: Sequence[Item]) -> Layer:
    layers = as_layers(items)
    return layers[0] if len(layers) == 1 and layers[0].is_plain else _precomposed(layers)


def _precomposed(layers: Sequence[Layer]) -> Layer:
    return Layer({"ty": PRECOMPOSITION}, tuple(layers))


def _moved(layer: Layer, transform: Json) -> Layer:
    matte = layer.matte and _moved(layer.matte, transform)
    if layer.inner:
        return replace(layer, inner=tuple(_moved(it, transform) for it in layer.inner), matte=matte)
    return replace(layer, transforms=(*layer.transforms, transform), matte=matte)


class Assembly:
    """Numbers the layers of each composition, and collects the assets."""

    def __init__(self, size: Size, count: int) -> None:
        self.assets: list[Json] = []
        self._size, self._count = size, count

    def add_asset(self, asset: Json) -> str:
        self.assets.append({"id": (name := str(len(self.assets))), **asset})
        return name

    def composition(self, items: Sequence[Item]) -> list[Json]:
        """Its layers, from front to back."""
        layers = as_layers(items)
        parts = [it for layer in reversed(layers) for it in (layer.matte, layer) if it]
        made: list[Json] = []
        nulls: dict[tuple[int, ...], Json] = {}
        for index, layer in enumerate(parts, start=1):
            made.append(self._layer(layer, index))
            if layer.matte:
                made[-2]["td"] = 1
                made[-1] |= {"tt": _ALPHA_MATTE, "tp": index - 1}
            child = made[-1]
            for depth in range(1, len(layer.transforms)):
                chain = tuple(map(id, layer.transforms[depth:]))
                if chain not in nulls:
                    null = Layer({"ty": _NULL}, (), layer.transforms[depth:])
                    nulls[chain] = self._layer(null, len(parts) + len(nulls) + 1)
                child["parent"], child = nulls[chain]["ind"], nulls[chain]
        return made + list(nulls.values())

    def _layer(self, layer: Layer, index: int) -> Json:
        start, end = layer.stretch or (0, self._count)
        # A player that stops at the end stands on the frame after the last.
        made = {"ty": layer.content["ty"], "ind": index, "st": 0, "ip": early(start)}
        made["op"] = end + 1 if end == self._count else early(end)
        made["ks"] = AT_REST | (layer.transforms or [{}])[0]
        made["ks"]["o"] = layer.opacity or AT_REST["o"]
        if layer.mode != "normal":
            made["bm"] = _MODES.index(layer.mode)
        if layer.inner:
            name = self.add_asset({"layers": self.composition(layer.inner)})
            made |= {"refId": name, "w": self._size[0], "h": self._size[1]}
        return made | layer.content
