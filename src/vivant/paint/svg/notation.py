"""Tags, numbers, colours, outlines and users' text, as SVG spells them."""

import re
from collections.abc import Sequence
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.geometry.verbs import CLOSE, MOVE, POINTS_OF_VERB, QUAD
from vivant.paint.vector.rounding import LARGEST, rounded, step_within

# In pixels: exact even when enlarged fifty times.
EXACT = 0.01
SHARE_STEP = 0.001
# Viewers add up relative coordinates in single precision, which is good for this many steps.
_MOST_RELATIVE_STEPS = 2e6
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_SMOOTH = 5  # As a verb: a quadratic whose control mirrors the last one.
_NUMBERS_OF_VERB = (2, 2, 4, 6, 0, 2)


def spell(form: str, values: ArrayLike) -> str:
    """Put numbers, already rounded, in place of each `%` in `form`."""
    flat = (np.asarray(values, dtype=np.float64).reshape(-1) + 0.0).tolist()
    text = (form.replace("%", "\1%.11g") % tuple(flat)).replace("\0010.", ".")
    return text.replace("\1-0.", "-.").replace("\1", "")


def number(value: float, step: float) -> str:
    """One number. It is several times quicker than `spell`."""
    value = round(min(max(value, -LARGEST), LARGEST) / step) * step
    text = f"{value:.11g}"
    return text.replace("0.", ".", 1) if -1 < value < 1 else text


def hex_color(red: float, green: float, blue: float) -> str:
    """From whole levels in 0..255."""
    text = f"{int(red):02x}{int(green):02x}{int(blue):02x}"
    return "#" + (text[::2] if text[::2] == text[1::2] else text)


def tint_matrix(levels: Sequence[float]) -> str:
    shares = rounded(np.array(list(levels)) / 255, SHARE_STEP)
    return spell("% 0 0 0 0 0 % 0 0 0 0 0 % 0 0 0 0 0 1 0", shares)


def tagged(tag: str, attributes: str, content: str = "") -> str:
    return f"<{tag}{attributes}>{content}</{tag}>" if content else f"<{tag}{attributes}/>"


def transform_text(transform: Transform, step: float) -> str:
    """`step` is for the move. The rest keeps seven figures."""
    if transform == IDENTITY:
        return ""
    move = f"{number(transform.e, step)} {number(transform.f, step)}"
    if transform[:4] == IDENTITY[:4]:
        return f"translate({move})"
    fine = step_within(transform.stretch * 1e-6)
    return f"matrix({' '.join(number(each, fine) for each in transform[:4])} {move})"


def characters(text: str) -> str:
    """Text as character data. What XML cannot hold, even escaped, is left out."""
    return escape(_NOT_IN_XML.sub("", text), {"\r": "&#13;"})


def path_data(path: Path, step: float) -> str:
    return PathForm(path.verbs, path.points[None], step).data(rounded(path.points, step))


class PathForm:
    """How to write outlines that have the same verbs, so that a viewer can tween between them.

    `samples` is (outlines, points, 2), and `step` is what their coordinates get rounded to.
    """

    def __init__(self, verbs: NDArray[np.uint8], samples: Floats, step: float) -> None:
        counts = POINTS_OF_VERB[verbs]
        first = np.cumsum(counts) - counts
        codes = verbs.copy()
        quads = np.flatnonzero((verbs[1:] == QUAD) & (verbs[:-1] == QUAD)) + 1
        control = first[quads]
        kink = samples[:, control] + samples[:, control - 2] - 2 * samples[:, control - 1]
        is_smooth = np.abs(kink).max(axis=(0, 2)) < step / 100
        codes[quads[is_smooth]] = _SMOOTH
        self._mirrored = control[is_smooth]

        # The pen stands on the last point written, or after a close on the contour's first.
        opening = np.maximum.accumulate(np.where(verbs == MOVE, first, 0))
        pen = np.roll(np.where(verbs == CLOSE, opening, first + counts - 1), 1)
        pen[:1] = -1
        self._written = np.delete(np.arange(samples.shape[1]), self._mirrored)
        self._pen = np.repeat(pen, counts)[self._written]
        self._is_relative = np.abs(samples).max(initial=0) < _MOST_RELATIVE_STEPS * step
        letters = "mlqczt" if self._is_relative else "MLQCZT"
        numbers = [" ".join("%" * count) for count in _NUMBERS_OF_VERB]
        words = [letter + each for letter, each in zip(letters, numbers, strict=True)]
        words += [" " + each for each in numbers]
        repeats = (codes == np.roll(codes, 1)) & (codes != MOVE)
        self._form = "".join(map(words.__getitem__, (codes + len(letters) * repeats).tolist()))
        self._grain = step / 100

    def data(self, points: Floats) -> str:
        """The path data for (n, 2) rounded points."""
        points = np.vstack([points, (0, 0)])
        # With each joint exactly between its rounded controls, mirroring adds up no error.
        points[self._mirrored - 1] = (points[self._mirrored] + points[self._mirrored - 2]) / 2
        written = points[self._written] - (points[self._pen] if self._is_relative else 0)
        return spell(self._form, rounded(written, self._grain)).replace(" -", "-")
