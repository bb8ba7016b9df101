"""Tracks as markup. Each frame is described as a still would be, and what differs is played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from vivant.export.animated_svg.crowd_writing import CrowdWriter
from vivant.export.animated_svg.outline_writing import play_outline, play_region
from vivant.export.animated_svg.tags import SHARE, Tag, bundled, colors, placing_of
from vivant.export.animated_svg.timing import Timing, numbers_in
from vivant.export.tracks.channels import RADIUS, WIDTH, Flags, leeway_of
from vivant.export.tracks.identity import layer_of
from vivant.export.tracks.outlines import morphs
from vivant.export.tracks.recording import Changes, Children, Track
from vivant.export.tracks.transforms import follow
from vivant.export.tracks.user_space import UNBOUNDED, UserSpace
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.svg.document import Document
from vivant.paint.svg.elements import (
    ISOLATED,
    SHARES,
    Content,
    Element,
    Outlines,
    as_one_layer,
    describe,
    label_element,
    layer_element,
)
from vivant.paint.svg.notation import spell, tagged
from vivant.paint.vector.text import lettering_of
from vivant.picture.color import Color
from vivant.picture.nodes import Group, Source, Text

# A longer outline that holds still is defined once, for the still picture to share.
_FEW_POINTS = 24
_NO_REGION = Bounds(0, 0, 0, 0)
_PLACES = {"x", "y", "cx", "cy", "x1", "y1", "x2", "y2"}
_FINER = {"stroke-width": WIDTH, "stdDeviation": WIDTH, "r": RADIUS, "rx": RADIUS, "ry": RADIUS}
_NEVER_NEGATIVE = {*_FINER, "width", "height", "stroke-dasharray"}


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes things that show in the span of `timing`. Each `scale` is as in `Document`.

    With `as_labels`, a text is written as its string, and not as its outlines.
    """

    document: Document
    timing: Timing
    space: UserSpace
    as_labels: bool = False

    def write(self, track: Track, scale: float) -> str:
        if track.changes is None and not self.as_labels:
            return self.document.write(track.picture, scale)
        changes = track.in_full()
        states = changes.at(self.timing.span.frames)
        return self._element([self._described(changes, it) for it in states], scale, changes)

    def _described(self, changes: Changes, fields: dict[str, Any]) -> Element:
        """With no children of its own, though those of its values may have some."""
        first: Any = changes.first
        if not isinstance(first, Group):
            node = replace(first, **fields)
            is_label = self.as_labels and isinstance(node, Text)
            return label_element(*lettering_of(node)) if is_label else describe(node)
        transform, fields["clip_outline"] = fields.pop("transform"), fields.pop("clip")
        layer = layer_of(first)._replace(children=(), **fields)
        element = layer_element(
            layer, transform, (), (), Content(changes.extent, changes.holds_blur)
        )
        if layer.isolated:
            element.values["style"] = ISOLATED
        return element

    def _element(self, series: Sequence[Element], scale: float, changes: Changes) -> str:
        """For an element as it is in each frame. `changes` are those of the thing it is part of."""
        timing, span, first = self.timing, self.timing.span, series[0]
        tag, placement, leaps = Tag(first.tag), None, span.gaps
        space = UNBOUNDED if "filter" in first.values else self.space
        values: dict[str, list[Any]] = {
            name: [it.values[name] for it in series] for name in first.values
        }
        if transforms := values.pop("transform", None):
            placement, inside = follow(span, transforms, changes.carried(), scale)
            if placement is None:
                tag.attributes += self.document.attribute("transform", transforms[0], scale)
            leaps, scale = leaps if placement is None else placement.leaps, inside
            space = space.inside(span.frames, transforms)
        inner = self if space is self.space else replace(self, space=space)
        if paths := values.pop("d", None):
            leaps = leaps | self._outline(tag, paths, values, scale)
        # A thing that jumps does so in all its attributes at once.
        if places := [_numbers(values[name]) for name in values if name in _PLACES]:
            leaps = leaps | span.leaps(np.hstack(places), scale)
        for name, own in values.items():
            if name == "style" and tag.name == "g":
                tag.style = self.document.attribute(name, own[0], scale)
            elif isinstance(own[0], Element):
                address = self.document.define(inner._element(own, scale, changes))
                tag.attributes += f' {name}="{address}"'
            else:
                self._attribute(tag, name, own, leaps, scale)
        own_tracks = len(tag.content)
        for parts in zip(*(it.children for it in series), strict=True):
            tag.content += inner._element(parts, scale, changes)
        if changes.members:
            CrowdWriter(self.document, timing, changes.members, scale).write(tag, space)
        if inside_it := {"g": changes.children, "mask": changes.mask}.get(first.tag):
            tag.content += bundled(timing, list(inner._children(inside_it, scale)))
        if "mask" in values:
            tag.content = tag.content[:own_tracks] + as_one_layer(tag.content[own_tracks:])
        if first.label:
            if not (label := self.document.label(first.label)):
                return ""
            tag.content += label
        is_plain = not (tag.attributes or tag.style or placement or tag.is_animated)
        if first.tag == "g" and (is_plain or not tag.content):
            return tag.content
        return tag.placed(placing_of(timing, placement))

    def _children(self, children: Children, scale: float) -> Iterator[tuple[str, Flags]]:
        """Neighbours that come and go together share what hides them."""
        for presence, is_present, tracks in children.together(self.timing.span):
            timing, hidden, shows = self.timing.during(presence)
            writer, markup = replace(self, timing=timing), ""
            for is_still, run in groupby(tracks, key=lambda it: it.changes is None):
                if is_still and not self.as_labels:
                    markup += self.document.share([track.picture for track in run], scale)
                else:
                    markup += "".join(writer.write(track, scale) for track in run)
            yield tagged("g", hidden, shows + markup) if shows and markup else markup, is_present

    def _outline(
        self, tag: Tag, paths: list[Path], values: dict[str, list[Any]], scale: float
    ) -> Flags:
        """Returns where it jumps. Gradients among the other `values` are put into its units."""
        span = self.timing.span
        if _is_still(paths):
            is_long = len(paths[0].points) > _FEW_POINTS
            tag.name = "use" if is_long else tag.name
            tag.attributes += self.document.attribute("href" if is_long else "d", paths[0], scale)
            return span.gaps
        if "stroke" in values:
            runs, leaps = morphs(span, paths, scale)
            play_outline(tag, self.timing, runs)
            return leaps
        tolerance = span.tolerance * float(leeway_of(_most_alpha(values)))
        timing = replace(self.timing, span=replace(span, tolerance=tolerance))
        leaps, unit = play_region(tag, timing, paths, scale, self.space, "fill" in values)
        if unit != 1:
            tag.attributes += spell(' transform="scale(%)"', unit)
            for fill in values.get("fill", ()):
                if isinstance(fill, Element):
                    fill.values["gradientTransform"] = Transform.scale(1 / unit)
        return leaps

    def _attribute(
        self, tag: Tag, name: str, values: list[Any], leaps: Flags, scale: float
    ) -> None:
        timing, span, first = self.timing, self.timing.span, values[0]
        if _is_still(values):
            tag.attributes += self.document.attribute(name, first, scale, tag.name)
        elif isinstance(first, Outlines):  # It is opaque only at times.
            tag.attributes += self.document.attribute(name, Outlines(first.lettering, True), scale)
        elif isinstance(first, Bounds):
            regions = np.array([it for it in values if it != _NO_REGION])
            widest = Bounds(*regions[:, :2].min(axis=0), *regions[:, 2:].max(axis=0))
            tag.attributes += self.document.attribute(name, widest, scale)
        elif isinstance(first, Source):
            texts = [self.document.figure(source, scale) for source in values]
            tag.attributes += f' href="{texts[0]}"'
            tag.content += timing.steps(span.frames, texts, name)
        elif isinstance(first, Color):
            tag.play(timing, name, span.color(_numbers(values)[:, :3], leaps), colors)
        elif name in SHARES:
            tag.play(timing, name, span.share(_numbers(values), leaps), SHARE)
        else:
            rows, low = _numbers(values), 0 if name in _NEVER_NEGATIVE else -np.inf
            channel = (
                span.place(rows, leaps, scale)
                if name in _PLACES
                else span.length(rows, leaps, scale, _FINER.get(name, 1))
            )
            tag.play(timing, name, channel, numbers_in(" ".join("%" * rows.shape[1]), low))


def _is_still(values: list[Any]) -> bool:
    return all(it is values[0] or it == values[0] for it in values)


def _most_alpha(values: dict[str, list[Any]]) -> float:
    """Of a shape's fill. A clip has none, and counts as opaque."""
    stops = (stop for fill in values.get("fill", ()) for stop in getattr(fill, "children", ()))
    alphas = values.get("fill-opacity") or [stop.values["stop-opacity"] for stop in stops]
    return float(max(alphas, default=1))


def _numbers(values: list[Any]) -> Floats:
    return np.array(values, dtype=np.float64).reshape(len(values), -1)
