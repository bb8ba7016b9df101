"""Any group in terms of the few effects that every painter has. No painter reads `effects`."""

from typing import NamedTuple

from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY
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

# The order in which one layer takes its effects. Those in another order need nested layers.
_STAGES: dict[type[Effect], int] = {
    Blur: 0, Tint: 1, Silhouette: 1, Clip: 2, Mask: 3, Opacity: 4, Blend: 5
}  # fmt: skip


class Compositing(NamedTuple):
    """The children, blurred, recoloured, limited by clip, mask and opacity, and then blended.

    All lengths are in the children's units. The colour of `recolor` is opaque.
    """

    children: tuple[Picture, ...]
    sigma: float = 0.0
    recolor: Tint | Silhouette | None = None
    clip: Path | None = None
    mask: Picture | None = None
    opacity: float = 1.0
    mode: BlendMode = "normal"
    # The children must start on a clear layer.
    isolated: bool = False
    # The children must blend with the backdrop, and the result is mixed with the backdrop by clip,
    # mask and opacity. This is PDF's non-isolated group. With neither flag, either way serves.
    pass_through: bool = False

    @property
    def needs_layer(self) -> bool:
        """Whether it is more than its children, one after another."""
        is_limited = self.opacity < 1.0 or self.clip is not None or self.mask is not None
        return is_limited or self.isolated or self.recolor is not None


def compositing(group: Group) -> Compositing:
    """The effects that one layer can take. Earlier ones are left in `children`."""
    children, effects = group.children, group.effects
    if not effects:
        return Compositing(children, isolated=group.has_echo)
    sigma, opacity, isolated = 0.0, 1.0, False
    recolor: Tint | Silhouette | None = None
    clip: Path | None = None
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
            clip = effect.path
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
    if isolated or not group.blends:
        return Compositing(children, sigma, recolor, clip, mask, opacity, mode, isolated)
    # The children blend with the backdrop, so they cannot be recoloured on a layer of their own.
    if recolor is not None:
        children = _on_each(children, recolor)
    if opacity < 1.0 and _fade_one_by_one(children):
        children, opacity = _on_each(children, Opacity(opacity)), 1.0
    is_limited = opacity < 1.0 or clip is not None or mask is not None
    return Compositing(children, 0.0, None, clip, mask, opacity, mode, False, is_limited)


def distributed(layer: Compositing) -> tuple[Picture, ...]:
    """A pass-through layer as children that each carry its clip, mask and opacity.

    It is for formats whose layers all isolate. It is exact for a clip, and wherever the parts
    that blend do not overlap others.
    """
    children = layer.children
    if layer.clip is not None:
        children = _on_each(children, Clip(layer.clip))
    if layer.mask is not None:
        children = _on_each(children, Mask(layer.mask))
    return tuple(_without_pass_through(_on_each(children, Opacity(layer.opacity))))


def _without_pass_through(pictures: tuple[Picture, ...]) -> list[Picture]:
    made: list[Picture] = []
    for picture in pictures:
        if isinstance(picture, Group) and (layer := compositing(picture)).pass_through:
            picture = Group(distributed(layer), picture.transform, (), picture.name)
        made.append(picture)
    return made


def _with_effects(
    children: tuple[Picture, ...], effects: tuple[Effect, ...]
) -> tuple[Picture, ...]:
    copies = effects[-1].copies
    if not copies:
        return (Group(children, IDENTITY, effects),)
    if len(effects) > 1:
        children = (Group(children, IDENTITY, effects[:-1]),)
    return tuple(Group(children, transform, own) for transform, own in copies)


def _on_each(children: tuple[Picture, ...], effect: Effect) -> tuple[Picture, ...]:
    """The effect on each child that blends, and on each run of the others as one."""
    made: list[Picture] = []
    start = 0
    for index, child in enumerate(children):
        if isinstance(child, Group) and child.blends:
            if start < index:
                made.append(Group(children[start:index], IDENTITY, (effect,)))
            made.append(with_effect(child, effect))
            start = index + 1
    if start < len(children):
        made.append(Group(children[start:], IDENTITY, (effect,)))
    return tuple(made)


def _fade_one_by_one(children: tuple[Picture, ...]) -> bool:
    """A lone child can take its group's opacity, and so can light that is only added."""
    return len(children) == 1 or all(map(_only_adds, children))


def _only_adds(picture: Picture) -> bool:
    if not isinstance(picture, Group) or not picture.blends:
        return False
    if picture.effects and isinstance(last := picture.effects[-1], Blend):
        return last.mode == "add"
    has_copies = any(effect.copies for effect in picture.effects)
    return not has_copies and all(map(_only_adds, picture.children))
