"""A frame in terms of what Lottie has. It lacks blur, recolouring and the blend mode "add".

What needs one of those becomes an image, which can move and fade. If the image itself would change
from frame to frame, the animation is refused.
"""

from dataclasses import replace

import numpy as np

from vivant.export.lottie.likeness import looks_alike
from vivant.export.tracks import FEATURES, Recording
from vivant.geometry.extent import Extent, padded
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.lowering import compositing
from vivant.paint.plan.reach import reach
from vivant.paint.skia.trimming import brought_near
from vivant.paint.vector.blending import regrouped
from vivant.paint.vector.images import as_drawing, count_tints, fit_of, in_its_box
from vivant.paint.vector.lowering import Lowering, is_symbol
from vivant.paint.vector.recoloring import has_plain_ink, recolored
from vivant.paint.vector.visibility import has_inverse
from vivant.picture.color import Color
from vivant.picture.effects import BLUR_REACH, Blend, Blur, Effect, Tint
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Picture, Shape, Source, Text
from vivant.picture.operations.walk import holds_effect, walk
from vivant.picture.outlines import Oval, Rect

# Past this many tints of images in a crowd, one image of the whole is smaller.
_MOST_TINTS = 256
# In pixels. Players have 32 bits for a coordinate, and lose an outline that goes further.
_FURTHEST = 2.0**22


class LottieLowering:
    """A frame takes "screen" for "add" if it then `looks_alike`, to within `decibels`."""

    def __init__(self, recording: Recording, decibels: float) -> None:
        self._recording, self._decibels = recording, decibels
        self._window: Extent = (0, 0, *recording.size)

    def lower(self, picture: Picture) -> Group:
        lowering = self._recording.lowering
        lowered = lowering.lower(picture)
        if _has_mode(picture):
            lowered = _screened(lowered)
            # Without images, whose softer edges would count against it.
            size, visibility = self._recording.size, self._recording.visibility
            trial = Lowering(size, FEATURES, visibility, embeds=False).lower(picture)
            if not looks_alike(_screened(trial), picture, size, self._decibels):
                light, rest = _split(Group((picture,)))
                what = 'a glow, or a blend such as "add", where it or what lies beneath it changes'
                image = self._embedded((light,), (), what, IDENTITY, self._window)
                lowered = _screened(lowering.lower(Group((image, rest))))
        return self._group(lowered, IDENTITY, self._window)

    def _part(self, picture: Picture, to_pixels: Transform, window: Extent) -> Picture:
        match picture:
            case Shape() if max(map(abs, reach(picture, to_pixels))) > _FURTHEST:
                return _trimmed(picture, to_pixels, window)
            case Group():
                return self._group(picture, to_pixels, window)
            case Image(Drawing() as drawing) if picture.smooth and _stays_shapes(drawing):
                shapes = Group((in_its_box(drawing),), fit_of(picture))
                return self._group(shapes, to_pixels, window)
            case Crowd() if tints := count_tints(picture):
                if tints <= _MOST_TINTS:
                    return self._with_tinted_poses(picture)
                what = f"a crowd that moves and has over {_MOST_TINTS} tints of images"
                return self._embedded((picture,), (), what, to_pixels, window)
        return picture

    def _group(self, group: Group, to_pixels: Transform, window: Extent) -> Group:
        to_pixels = to_pixels @ group.transform
        to_pixels = to_pixels if has_inverse(to_pixels) else IDENTITY
        given = layer = compositing(group)
        if layer.mask is not None:
            layer = layer._replace(mask=self._part(layer.mask, to_pixels, window))
        children, recolor = layer.children, layer.recolor
        if layer.sigma or (recolor and not all(map(has_plain_ink, walk(Group(children))))):
            what = "a blur, soft shadow or glow" if layer.sigma else "a tint or shadow of images"
            filters = *[Blur(layer.sigma)] * bool(layer.sigma), *filter(None, [recolor])
            window = padded(window, BLUR_REACH * layer.sigma * to_pixels.stretch)
            made: tuple[Picture, ...] = (
                self._embedded(children, filters, f"{what} that changes", to_pixels, window),
            )
        else:
            parts = (recolored(it, recolor) for it in children) if recolor else children
            made = tuple(self._part(it, to_pixels, window) for it in parts)
        is_same = len(made) == len(children) and all(
            a is b for a, b in zip(made, children, strict=True)
        )
        if is_same and layer.mask is given.mask and not (layer.sigma or recolor):
            return group
        return regrouped(group, layer._replace(children=made, sigma=0.0, recolor=None))

    def _embedded(
        self,
        pictures: tuple[Picture, ...],
        filters: tuple[Effect, ...],
        what: str,
        to_pixels: Transform,
        window: Extent,
    ) -> Group:
        is_blurred = any(isinstance(it, Blur) for it in filters)
        content, place = _at_rest(Group(pictures), only_rigid=is_blurred)
        content = Group((content,), IDENTITY, filters)
        image = as_drawing(content, to_pixels @ place, window)
        self._recording.admission.admit_as_image(content, reach(image, to_pixels @ place), what)
        return Group(image.children, place)

    def _with_tinted_poses(self, crowd: Crowd) -> Crowd:
        rows = np.column_stack([crowd.pose, np.rint(255 * crowd.color[:, :3])]).astype(np.int64)
        kinds, numbers = np.unique(rows, axis=0, return_inverse=True)
        poses: list[Source] = []
        for pose, *levels in kinds.tolist():
            source = crowd.poses[pose]
            assert not isinstance(source, Path)
            if min(levels) < 255:
                tint = Tint(Color(*(level / 255 for level in levels)))
                tinted = Group((Image(source, (0.0, 0.0), source.size),), IDENTITY, (tint,))
                what = "images in a crowd whose tints change"
                box = 0, 0, source.size.width, source.size.height
                self._recording.admission.admit_as_image(tinted, box, what)
                source = Drawing(tinted, source.size)
            poses.append(source)
        color = np.ones_like(crowd.color)
        color[:, 3] = crowd.color[:, 3]
        return replace(crowd, poses=tuple(poses), pose=numbers.astype(np.int32), color=color)


def _trimmed(shape: Shape, to_pixels: Transform, window: Extent) -> Picture:
    """What looks the same within the window, in small numbers."""
    if not len(shape.path.points):
        return shape
    left, top, right, bottom = map(round, window)
    parts = Shape(shape.outline, shape.fill, None), Shape(shape.outline, None, shape.stroke)
    inked = (it for it in parts if it.fill or it.stroke)
    near = (brought_near(it, to_pixels, (left, top, right, bottom)) for it in inked)
    return Group(tuple(Group((it,), to_pixels.inverse() @ place) for it, place in near))


def _has_mode(picture: Picture) -> bool:
    return holds_effect(picture, Blend, drawings=False)


def _stays_shapes(drawing: Drawing) -> bool:
    return is_symbol(drawing, FEATURES) and not holds_effect(drawing.picture, Blend)


def _screened(group: Group) -> Group:
    """With "screen" wherever it has "add"."""
    layer = compositing(group)
    children = tuple(_screened(it) if isinstance(it, Group) else it for it in layer.children)
    mask = _screened(layer.mask) if isinstance(layer.mask, Group) else layer.mask
    is_same = all(a is b for a, b in zip(children, layer.children, strict=True))
    if is_same and mask is layer.mask and layer.mode != "add":
        return group
    mode = "screen" if layer.mode == "add" else layer.mode
    return regrouped(group, layer._replace(children=children, mask=mask, mode=mode))


def _split(group: Group) -> tuple[Group, Group]:
    """All up to the last part that holds a blend, and all after it."""
    children = group.children
    last = max(n for n, it in enumerate(children) if _has_mode(it))
    child, after = children[last], children[last + 1 :]
    if isinstance(child, Group) and not (child.effects or child.has_echo):
        child, rest = _split(child)
        after = rest, *after
    return Group((*children[:last], child), group.transform), Group(after, group.transform)


def _at_rest(picture: Picture, *, only_rigid: bool) -> tuple[Picture, Transform]:
    """The picture without the transform that carries all of it, and that transform.

    It can then move with no new image. A blur can be moved, turned and mirrored, but not scaled.
    """
    place = IDENTITY
    while isinstance(picture, Group):
        a, b, c, d, _, _ = own = picture.transform
        is_rigid = max(abs(a * a + b * b - 1), abs(c * c + d * d - 1), abs(a * c + b * d)) < 1e-9
        if not (is_rigid if only_rigid else has_inverse(own)):
            return picture, place
        place @= own
        if picture.effects or len(picture.children) != 1:
            return Group(picture.children, IDENTITY, picture.effects), place
        picture = picture.children[0]
    if isinstance(picture, Shape | Text):
        inks = picture.fill, picture.stroke and picture.stroke.fill
        if not all(it is None or isinstance(it, Color) for it in inks):
            return picture, place
    match picture:
        case Shape(Oval(x, y) | Rect(x, y) as outline):
            picture = replace(picture, outline=replace(outline, x=0.0, y=0.0))
        case Text(at=(x, y)) | Image(at=(x, y)):
            picture = replace(picture, at=(0.0, 0.0))
        case _:
            x = y = 0.0
    return picture, place @ Transform.move(x, y)
