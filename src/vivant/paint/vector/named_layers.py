"""A picture's outermost keyed groups, as the layers that an editor or a plotter lists."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from vivant.paint.vector.text import inked_glyphs, lettering_of
from vivant.paint.vector.visibility import HIDDEN, Visibility
from vivant.picture.effects import Clip, Effect, Opacity
from vivant.picture.nodes import Group, Picture, Text
from vivant.picture.operations.walk import sources_of, walk
from vivant.privacy import without_folders

# With more, the keys are there to tell things apart over time, and nobody would list them.
_MOST_LAYERS = 256

_Layers = list[tuple[str | None, list[Picture]]]


def named_layers(root: Group, visibility: Visibility) -> _Layers:
    """The same paint, from the bottom up. What lies between the layers has no name."""
    layers = _split((root,))
    if not 0 < sum(name is not None for name, _ in layers) <= _MOST_LAYERS:
        return [(None, [root])]
    return [
        (without_folders(name, Path()) if name and _shows(parts, visibility) else None, parts)
        for name, parts in layers
    ]


def _split(pictures: Sequence[Picture]) -> _Layers:
    runs = groupby(_parts(pictures), lambda it: it[0])
    return [(name, [part for _, part in run]) for name, run in runs]


def _parts(pictures: Sequence[Picture]) -> Iterator[tuple[str | None, Picture]]:
    for each in pictures:
        if type(each) is not Group:
            yield None, each
        elif each.name is not None or not all(map(_distributes, each.effects)):
            yield each.name, each
        else:
            for name, parts in _split(each.children):
                yield name, Group(tuple(parts), each.transform, each.effects)


def _distributes(effect: Effect) -> bool:
    return isinstance(effect, Clip) or (isinstance(effect, Opacity) and effect.alpha == 1)


def _shows(parts: list[Picture], visibility: Visibility) -> bool:
    """A key may say what a hidden text or image holds, and so must stay out with it."""
    nodes = list(walk(Group(tuple(parts)), drawings=False))
    letterings = [lettering_of(it)[0] for it in nodes if isinstance(it, Text)]
    shown = [any(visibility.of_glyphs(it)[inked_glyphs(it)] < HIDDEN) for it in letterings]
    shown += [visibility.of_source(own) is not None for it in nodes for own in sources_of(it)]
    return any(shown) or not shown
