"""Any group in terms of the few effects that every painter has. No painter reads `effects`."""

from functools import reduce
from typing import NamedTuple

from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.effects import (
    Blend,
    BlendMode,
    Blur,
    Clip,
    Effect,
    Isolate,
    Mask,
    Opacity,
    Silhouette,
    Tint,
)
from vivant.picture.nodes import Group, Picture, with_effect
from vivant.picture.outlines import Oval, to_path

# The order in which one layer takes its effects. Those in another order need nested layers.
_STAGES: dict[type[Effect], int] = {
    Blur: 0, Tint: 1, Silhouette: 1, Clip: 2, Mask: 3, Opacity: 4, Blend: 5
}  # fmt: skip
# Twice as fast as a named tuple's own constructor.
_new = tuple.__new__


class Compositing(NamedTuple):
    """The children, blurred, recoloured, limited by clip, mask and opacity, and then blended.

    All lengths are in the children's units. The colour of `recolor` is opaque.
    """

    children: tuple[Picture, ...]
    sigma: float = 0.0
    recolor: Tint | Silhouette | None = None
    clip_outline: Path | Oval | None = None
    mask: Picture | None = None
    opacity: float = 1.0
    mode: BlendMode = "normal"
    # The children must start on a clear layer.
    isolated: bool = False
    # The children must blend with the backdrop, and the result is mixed with the backdrop by clip,
    # mask and opacity. This is PDF's non-isolated group. With neither flag, either way serves.
    pass_through: bool = False

    @property
    def clip(self) -> Path | None:
        return None if self.clip_outline is None else to_path(self.clip_outline)


def compositing(group: Group) -> Compositing:
    """The effects that one layer can take. Earlier ones are left in `children`."""
    children, effects = group.children, group.effects
    if not effects:
        return Compositing(children, isolated=group.has_echo)
    if len(effects) == 1:  # As below, for the effects that come in thousands.
        only = effects[0]
        if type(only) is Opacity and not group.blends:
            return _new(
                Compositing,
                (children, 0.0, None, None, None, only.alpha, "normal", group.has_echo, False),
            )
        if type(only) is Blend:
            return _new(Compositing, (children, 0.0, None, None, None, 1.0, only.mode, True, False))
        if type(only) is Clip and not group.blends:
            return _new(
                Compositing,
                (children, 0.0, None, only.outline, None, 1.0, "normal", group.has_echo, False),
            )
    sigma, opacity, isolated = 0.0, 1.0, False
    recolor: Tint | Silhouette | None = None
    clip: Path | Oval | None = None
    mask: Picture | None = None
    mode: BlendMode = "normal"
    left, stage = len(effects), len(_STAGES)
    while left:
        effect = effects[left - 1]
        if isinstance(effect, Isolate):
            isolated = True
        elif _STAGES.get(type(effect), stage) >= stage:
            break
        elif isinstance(effect, Opacity):
            opacity *= effect.alpha
        elif isinstance(effect, Blend):
            mode, isolated = effect.mode, True
        elif isinstance(effect, Clip):
            clip = effect.outline
        elif isinstance(effect, Mask):
            mask = effect.picture
        elif isinstance(effect, Blur):
            sigma, isolated = effect.sigma, isolated or effect.sigma > 0.0
        elif isinstance(effect, Tint | Silhouette):
            opacity *= effect.color.a
            recolor = type(effect)(effect.color._replace(a=1.0))
            isolated = isolated or isinstance(effect, Silhouette)
        left, stage = left - 1, _STAGES.get(type(effect), stage)
    if left:
        children = _with_effects(children, effects[:left])
    elif group.has_echo:
        isolated = True
    if recolor is not None and not isolated:
        isolated = not all(map(_adds_or_covers, children))
    if isolated or not group.blends:
        return Compositing(children, sigma, recolor, clip, mask, opacity, mode, isolated)
    # Adding is linear, so each part can be tinted on its own and go on adding to the backdrop.
    if recolor is not None:
        children = _tinted(children, recolor)
    if opacity < 1.0 and _fade_one_by_one(children):
        children, opacity = tuple(child.fade(opacity) for child in children), 1.0
    is_limited = opacity < 1.0 or clip is not None or mask is not None
    return Compositing(children, 0.0, None, clip, mask, opacity, mode, False, is_limited)


def distributed(layer: Compositing) -> tuple[Picture, ...]:
    """A pass-through layer as children that each carry its clip, mask and opacity.

    It is for formats whose layers all isolate. It is exact for a clip, and wherever the parts
    that blend do not overlap others. A pass-through group among them stays one.
    """
    return _limited(layer, IDENTITY, layer)


def _limits_of(layer: Compositing) -> tuple[Effect, ...]:
    clip = () if layer.clip is None else (Clip(layer.clip),)
    mask = () if layer.mask is None else (Mask(layer.mask),)
    return *clip, *mask, Opacity(layer.opacity)


def _limited(layer: Compositing, transform: Transform, limits: Compositing) -> tuple[Picture, ...]:
    """Its children under the clip, mask and opacity of `limits`, placed in those units."""
    made: list[Picture] = []
    for part, inner in _runs(layer.children):
        part = part if transform is IDENTITY else part.transformed(transform)
        if inner is None or inner.isolated:
            made.append(reduce(with_effect, _limits_of(limits), part))
        elif not inner.pass_through:
            made.append(Group(_limited(inner, part.transform, limits), IDENTITY, (), part.name))
        else:
            parts = _limited(
                inner, part.transform, Compositing((), clip_outline=limits.clip_outline)
            )
            made.append(Group(parts, IDENTITY, _merged(inner, part.transform, limits), part.name))
    return tuple(made)


def _merged(inner: Compositing, transform: Transform, outer: Compositing) -> tuple[Effect, ...]:
    """A layer's own limits in the outer units, with the mask and opacity of the outer layer."""
    clip = None if inner.clip is None else inner.clip.transformed(transform)
    mask = outer.mask
    if inner.mask is not None:
        own = inner.mask.transformed(transform)
        mask = own if mask is None else own.isolate().mask(mask)
    return _limits_of(
        Compositing((), clip_outline=clip, mask=mask, opacity=inner.opacity * outer.opacity)
    )


def _tinted(children: tuple[Picture, ...], tint: Effect) -> tuple[Picture, ...]:
    made: list[Picture] = []
    for part, layer in _runs(children):
        if layer is None or layer.isolated:
            made.append(with_effect(part, tint))
        else:
            inner = _tinted(layer.children, tint)
            made.append(Group(inner, part.transform, _limits_of(layer), part.name))
    return tuple(made)


def _runs(children: tuple[Picture, ...]) -> list[tuple[Group, Compositing | None]]:
    """Each child that blends, with its compositing, and each run of the others as one group."""
    runs: list[tuple[Group, Compositing | None]] = []
    start = 0
    for index, child in enumerate(children):
        if isinstance(child, Group) and child.blends:
            if start < index:
                runs.append((Group(children[start:index]), None))
            layer = compositing(child)
            only_covers = layer.isolated and layer.mode == "normal"  # A tint has isolated it.
            runs.append((child.isolate(), None) if only_covers else (child, layer))
            start = index + 1
    if start < len(children):
        runs.append((Group(children[start:]), None))
    return runs


def _with_effects(
    children: tuple[Picture, ...], effects: tuple[Effect, ...]
) -> tuple[Picture, ...]:
    copies = effects[-1].copies
    if not copies:
        return (Group(children, IDENTITY, effects),)
    if len(effects) > 1:
        children = (Group(children, IDENTITY, effects[:-1]),)
    return tuple(Group(children, transform, own) for transform, own in copies)


def _fade_one_by_one(children: tuple[Picture, ...]) -> bool:
    """A lone child can take its group's opacity, and so can light that is only added."""
    return len(children) == 1 or all(map(_only_adds, children))


def _adds_or_covers(picture: Picture) -> bool:
    if not isinstance(picture, Group) or not picture.blends:
        return True
    layer = compositing(picture)
    if layer.isolated:
        return layer.mode in ("normal", "add")
    return all(map(_adds_or_covers, layer.children))


def _only_adds(picture: Picture) -> bool:
    if not isinstance(picture, Group) or not picture.blends:
        return False
    if picture.effects and isinstance(last := picture.effects[-1], Blend):
        return last.mode == "add"
    has_copies = any(effect.copies for effect in picture.effects)
    return not has_copies and all(map(_only_adds, picture.children))
