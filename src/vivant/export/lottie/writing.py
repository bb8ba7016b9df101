"""Tracks as Lottie's shapes and layers."""

from dataclasses import dataclass, replace

import numpy as np

from vivant.export.lottie.crowds import CrowdWriter
from vivant.export.lottie.images import Images
from vivant.export.lottie.layers import (
    Assembly,
    Item,
    blended,
    during,
    has_strokes,
    isolated,
    masked,
    transformed,
)
from vivant.export.lottie.properties import opacity, transform
from vivant.export.lottie.shapes import shape, unpainted
from vivant.export.tracks import Recording
from vivant.export.tracks.channels import Span
from vivant.export.tracks.identity import layer_of
from vivant.export.tracks.recording import Changes, Children, Track
from vivant.paint.vector.images import fit_of
from vivant.paint.vector.text import in_standard_units, lettering_of, shown_glyphs, standard_text
from vivant.paint.vector.visibility import HIDDEN
from vivant.picture.color import WHITE
from vivant.picture.nodes import Group, Image, Picture, Shape, Text
from vivant.picture.text.typesetter import drawn


@dataclass(frozen=True, slots=True)
class Writer:
    """Each `scale` is the most pixels that one of a thing's own units ever covers."""

    recording: Recording
    fps: float
    assembly: Assembly
    images: Images

    def write(self, track: Track, span: Span, scale: float) -> list[Item]:
        changes = track.in_full()
        span = span if track.changes else span.part(slice(1))
        match changes.first:
            case Group():
                return self._group(changes.first, changes, span, scale)
            case Text():
                return self._text(changes.first, changes, span, scale)
            case Image():
                return self._image(changes.first, changes, span, scale)
        fields = {name: history.at(span.frames) for name, history in changes.fields.items()}
        if changes.members:
            parts = self.fps, self.assembly, self.images
            return CrowdWriter(changes.members, span, fields["stroke"], *parts).write(scale)
        return shape(span, fields["outline"], fields["fill"], fields["stroke"], scale)

    def _group(self, group: Group, changes: Changes, span: Span, scale: float) -> list[Item]:
        layer = layer_of(group)
        transforms, alphas, clips = (
            changes.fields[name].at(span.frames) for name in ("transform", "opacity", "clip")
        )
        if not any(alphas):
            return []
        place, leaps, scale = transform(span, transforms, changes.carried(), scale)
        items = self._children(changes.children, span, scale)
        if layer.isolated:
            items = isolated(items)
        if (layer.clip is not None or layer.mask is not None) and has_strokes(items):
            # lottie-web cuts what has a matte to the box of its paths, without their strokes.
            items.insert(0, unpainted(changes.extent))
        if layer.clip is not None:
            count = len(clips)
            items = masked(items, shape(span, clips, [WHITE] * count, [None] * count, scale))
        if layer.mask is not None:
            items = masked(items, self._children(changes.mask, span, scale))
        items = transformed(items, place, opacity(span, np.array(alphas), leaps))
        return items if layer.mode == "normal" else blended(items, layer.mode)

    def _children(self, children: Children, span: Span, scale: float) -> list[Item]:
        items: list[Item] = []
        for presence, _, tracks in children.together(span):
            parts = [item for track in tracks for item in self.write(track, presence.span, scale)]
            items += during(parts, presence)
        return items

    def _text(self, text: Text, changes: Changes, span: Span, scale: float) -> list[Item]:
        """The outlines of those glyphs that ever show."""
        texts = [replace(text, **fields) for fields in changes.at(span.frames)]
        places = [lettering_of(it)[1] for it in texts]
        place, _, scale = transform(span, places, changes.carried(), scale)
        fills, strokes = zip(*map(in_standard_units, texts), strict=True)
        lettering, standard = text.lettering, standard_text(text.lettering)
        lines = shown_glyphs(lettering, self.recording.visibility.of_glyphs(lettering) < HIDDEN)
        glyphs = drawn(lines, standard)
        is_list = isinstance(glyphs, Group) and glyphs == Group(glyphs.children)
        items: list[Item] = []
        for part in glyphs.children if isinstance(glyphs, Group) and is_list else [glyphs]:
            if isinstance(part, Shape) and part.fill is standard.fill:
                items += shape(span, [part.outline] * len(texts), fills, strokes, scale)
            else:
                items += self._still(part, span, scale)
        return transformed(items, place)

    def _image(self, image: Image, changes: Changes, span: Span, scale: float) -> list[Item]:
        images = [replace(image, **fields) for fields in changes.at(span.frames)]
        place, _, scale = transform(span, list(map(fit_of, images)), changes.carried(), scale)
        numbers = {source: n for n, source in enumerate(dict.fromkeys(it.source for it in images))}
        shown, items = np.array([numbers[it.source] for it in images]), []
        for source, number in numbers.items():
            if presence := span.presence(shown == number):
                items += during(self.images.layer(source, scale, image.smooth), presence)
        return transformed(items, place)

    def _still(self, picture: Picture, span: Span, scale: float) -> list[Item]:
        return self.write(Track(picture, 0, self.recording.admission), span, scale)
