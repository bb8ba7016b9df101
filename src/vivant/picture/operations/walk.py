"""The one walk over all that a picture holds."""

from collections.abc import Iterator

from vivant.geometry.path import Path
from vivant.picture.effects import Effect
from vivant.picture.nodes import Crowd, Drawing, Field, Group, Image, Mesh, Picture, Source


def walk(picture: Picture, *, drawings: bool = True) -> Iterator[Picture]:
    """The picture and each one inside it, in paint order: children, then those of effects.

    With `drawings`, also the contents of each picture that serves as an image, once.
    """
    pending, entered = [picture], set[int]()
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Group):
            for effect in reversed(node.effects):
                pending += reversed(effect.pictures)
            pending += reversed(node.children)
        elif drawings:
            for source in sources_of(node):
                if isinstance(source, Drawing) and id(source) not in entered:
                    entered.add(id(source))
                    pending.append(source.picture)


def sources_of(node: Picture) -> list[Source]:
    """The sources of pixels that this one node uses."""
    if isinstance(node, Image | Mesh):
        return [node.source]
    if isinstance(node, Crowd):
        return [pose for pose in node.poses if not isinstance(pose, Path)]
    return [node.under] if isinstance(node, Field) and node.under else []


def effects_of(group: Group) -> Iterator[Effect]:
    """Its own, and those of the copies that they make."""
    for effect in group.effects:
        yield effect
        for _, own in effect.copies:
            yield from own


def holds_effect(picture: Picture, kind: type[Effect], *, drawings: bool = True) -> bool:
    """At any depth, isolated or not. `drawings` is as for `walk`."""
    groups = (it for it in walk(picture, drawings=drawings) if isinstance(it, Group))
    return any(isinstance(it, kind) for group in groups for it in effects_of(group))
