"""A text's letters as a crowd, so that thousands of them move without a loop in Python."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, as_array
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.picture.color import Color
from vivant.picture.constructors.crowds import crowd
from vivant.picture.nodes import Crowd, Text
from vivant.picture.text.glyphs import Glyph
from vivant.picture.text.typesetter import Typesetter


class _Members(NamedTuple):
    poses: tuple[Path, ...]  # each round its own centre
    pose: ArrayLike
    centers: Floats


def letter_crowd(
    typesetter: Typesetter,
    text: Text,
    move: ArrayLike,
    angle: ArrayLike,
    scale: ArrayLike,
    color: ArrayLike | None,
) -> Crowd:
    if text.stroke or (color is None and not isinstance(text.fill, Color)):
        raise VivantError("A crowd has plain fills. For strokes and gradients, use `.letters`.")
    poses, pose, centers = typesetter.kept("crowd", text, lambda: _members(text))
    offsets = as_array("move", move, np.float64)
    if offsets.shape not in ((2,), centers.shape):
        wanted = f"(dx, dy), or a pair for each of the {len(centers)} letters"
        raise VivantError(f"`move` takes {wanted}, not an array of shape {offsets.shape}.")
    ink = text.fill if color is None else color
    return crowd(poses, centers + offsets, angle=angle, scale=scale, pose=pose, color=ink)  # type: ignore[arg-type]


def _members(text: Text) -> _Members:
    found: dict[tuple[Glyph, ...] | None, tuple[int, float, float]] = {}
    poses, pose, centers = list[Path](), [], []
    for letter in text.letters:
        # Kerning changes only the advance, which a pose does not need.
        key = tuple([glyph._replace(advance=0.0) for glyph in letter.glyphs or ()])
        if key not in found:
            x, y = letter.bounds.center
            found[key] = len(poses), x - letter.at[0], y - letter.at[1]
            poses.append(letter.path.transformed(Transform.move(-x, -y)))
        number, dx, dy = found[key]
        pose.append(number)
        centers.append((letter.at[0] + dx, letter.at[1] + dy))
    places = np.array(centers, dtype=np.float64).reshape(-1, 2)
    return _Members(tuple(poses) or (Path(),), np.array(pose, dtype=np.int32), places)
