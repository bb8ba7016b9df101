"""Pictures as the flat list of things to paint on one render target, in its pixels."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from vivant.geometry.extent import Extent, mapped, padded
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.blur_grid import GridBlur, blur_region
from vivant.paint.plan.boxes import (
    PixelBox,
    area_of,
    moved,
    relative_to,
    size_of,
    touched,
    whole_pixels,
)
from vivant.paint.plan.lowering import Compositing, compositing
from vivant.paint.plan.reach import children_reach, extent_of, reach
from vivant.paint.plan.seams import close_seams
from vivant.paint.plan.shape_batches import SHORTEST_RUN, batch
from vivant.picture.effects import BLUR_REACH, Blend, BlendMode, Silhouette, Tint
from vivant.picture.nodes import Crowd, Echo, Field, Group, Image, Mesh, Picture, Shape, Text

BatchKind: TypeAlias = Literal["paths", "sprites", "shapes"] | None
Leaf: TypeAlias = Shape | Text | Image | Mesh | Crowd | Field | Echo

# A transform that shrinks areas further may have no inverse in 64 bits.
_FLATTEST = 1e-200
_BOX_VERBS = Path.rect(0, 0, 1, 1).verbs.tobytes()
# Twice as fast as a named tuple's own constructor.
_new = tuple.__new__


class Profile(NamedTuple):
    """What a painter can take."""

    # Long runs of simple shapes come as crowds.
    batch_shapes: bool = True
    # With this, a text can take its group's opacity and blend mode, as a shape.
    outline_text: Callable[[Text], Picture] | None = None
    # The painter's own last pass, such as to set `batch` on the draws that are painted together.
    finish: Callable[[list[Item]], list[Item]] | None = None
    # Tiles that abut are snapped to whole pixels. Only a painter of pixels wants that.
    closes_seams: bool = True
    # A clip to whole pixels comes as a scissor. Without this, a scissor only says what is in view.
    scissors: bool = True
    # It may give a layer that is tagged with a batch, and that the plan then need not measure.
    quick_layer: Callable[[Compositing, Transform, PixelBox], Layer | None] | None = None
    # Whether a text can take its group's opacity as it is, letter by letter.
    fades_text: Callable[[Text], bool] | None = None


class Draw(NamedTuple):
    """A leaf, whose units `transform` takes to pixels. Nothing is painted outside `scissor`.

    Only a shape with one ink, an image, a field or a text that the profile fades has an `alpha`.
    Only such a shape, or a crowd whose members each add, has a `mode`. Neighbours with one `batch`
    and scissor make one call.
    """

    node: Leaf
    transform: Transform
    scissor: PixelBox
    alpha: float = 1.0
    mode: BlendMode = "normal"
    batch: BatchKind = None


class RenderPass(NamedTuple):
    """Pictures on an offscreen target of their own. Equal passes give equal pixels.

    `viewport` is where the whole output lies on that target, if echoes must stay within it.
    """

    pictures: tuple[Picture, ...]
    transform: Transform
    size: tuple[int, int]
    viewport: PixelBox
    blur: GridBlur | None
    profile: Profile

    @property
    def items(self) -> list[Item]:
        """Compiled when asked for, so a painter that has kept the pixels pays nothing."""
        scissor = 0, 0, self.size[0], self.size[1]
        return compile_pictures(self.pictures, self.transform, scissor, self.profile, self.viewport)


class Layer(NamedTuple):
    """A render pass, composited onto the target within `box` as `effects` says.

    `place` takes the pass's pixels, once blurred, to the target's. Without a blur it is a move by
    whole pixels, and a pass-through layer lies exactly on `box`. So does `mask`.
    """

    source: RenderPass
    place: Transform
    box: PixelBox
    mask: RenderPass | None
    effects: Compositing
    transform: Transform  # from the units of `effects` to the target's pixels
    ink: Extent  # of the children, before any blur
    batch: BatchKind = None

    @property
    def alpha(self) -> float:
        return self.effects.opacity

    @property
    def mode(self) -> BlendMode:
        return self.effects.mode

    @property
    def recolor(self) -> Tint | Silhouette | None:
        return self.effects.recolor

    @property
    def clip(self) -> Path | None:
        return self.effects.clip

    @property
    def pass_through(self) -> bool:
        return self.effects.pass_through


Item: TypeAlias = Draw | Layer


def compile_pictures(
    pictures: Sequence[Picture],
    transform: Transform,
    scissor: PixelBox,
    profile: Profile,
    viewport: PixelBox | None = None,
    last: Sequence[Item] = (),
) -> list[Item]:
    """The display list of sibling pictures. The viewport is the scissor, unless it is given.

    `last` is an earlier list for the same viewport, whose layers need not be measured again.
    """
    compiler = _Compiler(profile, viewport or scissor, last)
    compiler.add(pictures, transform, scissor)
    items = close_seams(compiler.items) if profile.closes_seams else compiler.items
    return profile.finish(items) if profile.finish else items


def compile_layer(
    effects: Compositing, transform: Transform, scissor: PixelBox, profile: Profile
) -> list[Item]:
    """A layer that has no echoes, measured. The list is empty if it is out of sight."""
    compiler = _Compiler(profile, scissor, ())
    compiler.add_layer(effects, transform, scissor, False)
    return compiler.items


def batch_of(item: Item) -> tuple[BatchKind, PixelBox]:
    """The key to group a list by, for painters that tag batches. Shapes need share no scissor."""
    is_scissored = type(item) is Draw and item.batch != "shapes"
    return item.batch, item[2] if is_scissored else (0, 0, 0, 0)


class _Compiler:
    def __init__(self, profile: Profile, viewport: PixelBox, last: Sequence[Item]) -> None:
        self.items: list[Item] = []
        self._profile, self._viewport, self._last = profile, viewport, last

    def add(
        self,
        pictures: Sequence[Picture],
        transform: Transform,
        scissor: PixelBox,
        may_blend: bool = True,
    ) -> None:
        if not (_shows_anything(transform) and area_of(scissor)):
            return
        if len(pictures) < SHORTEST_RUN or not self._profile.batch_shapes:
            self._add_each(pictures, transform, scissor, "normal")
        elif may_blend:
            for mode, alike in groupby(pictures, _crowd_mode):
                self._add_each(batch(list(alike), mode), transform, scissor, mode)
        else:
            self._add_each(batch(pictures), transform, scissor, "normal")

    def _add_each(
        self, pictures: Sequence[Picture], transform: Transform, scissor: PixelBox, mode: BlendMode
    ) -> None:
        for picture in pictures:
            if type(picture) is not Group:
                self.items.append(_new(Draw, (picture, transform, scissor, 1.0, mode, None)))
                continue
            inner = transform if picture.transform is IDENTITY else transform @ picture.transform
            if picture.effects or picture.has_echo:
                self._add_composited(picture, inner, scissor)
            else:
                self.add(picture.children, inner, scissor, picture.blends)

    def _add_composited(self, group: Group, transform: Transform, scissor: PixelBox) -> None:
        effects = compositing(group)
        if effects.opacity == 0:
            return
        clip = effects.clip_outline
        if type(clip) is Path and self._profile.scissors and _is_upright_box(clip, transform):
            exact = _shows_anything(transform) and whole_pixels(
                mapped(clip.bounds, transform), scissor
            )
            if exact:
                scissor, effects = exact, effects._replace(clip_outline=None)
        children, sigma, recolor, clip, mask, opacity, mode, isolated, _ = effects
        has_echo = group.has_echo and children is group.children
        if not (sigma or has_echo) and recolor is None and clip is None and mask is None:
            if opacity == 1 and mode == "normal" and not (isolated and _any_blends(children)):
                self.add(children, transform, scissor)
                return
            if len(children) == 1 and self._fold(children[0], transform, scissor, opacity, mode):
                return
        if _shows_anything(transform):
            quick = self._profile.quick_layer
            if quick is not None and (layer := quick(effects, transform, scissor)) is not None:
                self.items.append(layer)
            else:
                self.add_layer(effects, transform, scissor, has_echo)

    def _fold(
        self, child: Picture, transform: Transform, scissor: PixelBox, alpha: float, mode: BlendMode
    ) -> bool:
        """Opacity folding: one ink cannot overlap itself, so it needs no layer to fade or blend."""
        if type(child) is Group and not child.effects and len(child.children) == 1:
            transform, child = transform @ child.transform, child.children[0]
        fades, fades_text = isinstance(child, Image | Field), self._profile.fades_text
        if type(child) is Text and self._profile.outline_text:
            fades = mode == "normal" and fades_text is not None and fades_text(child)
            child = child if fades else self._profile.outline_text(child)
        is_one_ink = type(child) is Shape and (child.fill is None or child.stroke is None)
        if not (is_one_ink or (fades and mode == "normal")):
            return False
        if _shows_anything(transform) and area_of(scissor):
            self.items.append(_new(Draw, (child, transform, scissor, alpha, mode, None)))
        return True

    def add_layer(
        self, effects: Compositing, transform: Transform, scissor: PixelBox, has_echo: bool
    ) -> None:
        children, sigma, mask = effects.children, effects.sigma, None
        if effects.clip_outline is not None:
            scissor = touched(scissor, mapped(extent_of(effects.clip_outline), transform))
        old = self._last_layer(children, transform)
        if old is None:
            ink = padded(children_reach(children, transform), 1)
        else:
            # With the very same children, each later comparison of the two is quick.
            ink, effects = old.ink, effects._replace(children=old.effects.children)
            children = effects.children
        box = touched(scissor, padded(ink, BLUR_REACH * sigma * transform.stretch))
        if effects.mask is not None:
            box = touched(box, padded(reach(effects.mask, transform), 1))
            mask = self._pass((effects.mask,), transform, box, self._viewport, None)
        if not area_of(box):
            return
        if old is not None and old.box == box and old.effects.sigma == sigma:
            source, place, region = old.source, old.place, box
        elif sigma:
            grid = blur_region(children, padded(ink, -1), sigma, transform, box)
            blur, back, cells, into, region, viewport = grid
            source = self._pass(children, into, region, viewport, blur)
            place = back @ Transform(1.0, 0.0, 0.0, 1.0, cells[0], cells[1])
        else:
            # What is echoed into the box may come from anywhere on the output.
            region = touched(self._viewport, ink) if has_echo else box
            source = self._pass(children, transform, region, self._viewport, None)
            place = Transform(1.0, 0.0, 0.0, 1.0, region[0], region[1])
        if area_of(region):
            self.items.append(Layer(source, place, box, mask, effects, transform, ink))

    def _last_layer(self, children: tuple[Picture, ...], transform: Transform) -> Layer | None:
        """The layer at this place in the last list, if it had these children in this position."""
        index = len(self.items)
        if index < len(self._last) and type(old := self._last[index]) is Layer and not old.batch:
            return old if old.transform == transform and old.effects.children == children else None
        return None

    def _pass(
        self,
        pictures: tuple[Picture, ...],
        transform: Transform,
        region: PixelBox,
        viewport: PixelBox,
        blur: GridBlur | None,
    ) -> RenderPass:
        # Only echoes need the viewport. Without it, a pass that moves by whole pixels stays equal.
        shown = viewport if any(map(_holds_echoes, pictures)) else region
        viewport, transform = moved(shown, -region[0], -region[1]), relative_to(region, transform)
        return RenderPass(pictures, transform, size_of(region), viewport, blur, self._profile)


def _crowd_mode(picture: Picture) -> BlendMode:
    """The members of a crowd can add light, as well as cover."""
    if type(picture) is Group and picture.effects:
        last = picture.effects[-1]
        return "add" if type(last) is Blend and last.mode == "add" else "normal"
    return "normal"


def _shows_anything(transform: Transform) -> bool:
    a, b, c, d, e, f = transform
    return _FLATTEST < abs(a * d - b * c) < math.inf and math.isfinite(e + f)


def _holds_echoes(picture: Picture) -> bool:
    return picture.holds_echoes if type(picture) is Group else type(picture) is Echo


def _any_blends(pictures: Sequence[Picture]) -> bool:
    return any(type(picture) is Group and picture.blends for picture in pictures)


def _is_upright_box(path: Path, transform: Transform) -> bool:
    if not (transform.b == transform.c == 0 and path.verbs.tobytes() == _BOX_VERBS):
        return False
    left, top, right, bottom = path.bounds
    return bool(
        path.points.tolist() == [[left, top], [right, top], [right, bottom], [left, bottom]]
    )
