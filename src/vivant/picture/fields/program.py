"""A field's program: steps in single-assignment form, with none of the user's numbers in them.

Step n is `(operation, *operands)`. An operand is the number of an earlier step, except for the last
one of those in `ENDS_IN_LITERAL`. Floats have 32 bits, and NaN behaves as in NumPy. An input
may be NaN, but not one that is an operand of min or max.

| Gives | Operations |
| --- | --- |
| float | x, y, input(index), const(value), add, sub, mul, div, min, max, atan2, neg, abs, floor, |
|       | sqrt, sin, exp2, log2, select(bool, a, b), float(uint, read as signed), |
|       | load(uint index, slot), which clamps the index, and channel(vec4, index) |
| bool  | lt, le, eq, and, or, not |
| uint  | uconst(value), uint(whole float), uadd, umul, uxor, uand, ushr(uint, count) |
| vec4  | under(x, y): a bilinear, premultiplied sample of the picture that is shaded |
"""

from __future__ import annotations

import math
from dataclasses import field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from vivant.geometry.extent import Extent, intersection, mapped, padded
from vivant.geometry.immutable import immutable
from vivant.geometry.transform import Transform

if TYPE_CHECKING:
    from vivant.picture.nodes import Field

Step: TypeAlias = tuple[Any, ...]
_Box: TypeAlias = tuple[int, int, int, int]

TYPES = {
    name: kind
    for kind, names in (
        ("float", "x y input const add sub mul div min max atan2 neg abs floor sqrt sin exp2 log2"),
        ("float", "select float load channel"),
        ("bool", "lt le eq and or not"),
        ("uint", "uconst uint uadd umul uxor uand ushr"),
        ("vec4", "under"),
    )
    for name in names.split()
}
ENDS_IN_LITERAL = ("input", "const", "uconst", "load", "channel", "ushr")
# In pixels. A look-up of unknown reach finds what lies this far outside the painted box, at least.
_LEAST_SURROUND = 1024


def operands_of(step: Step) -> tuple[int, ...]:
    """The earlier steps that this one uses."""
    return step[1:-1] if step[0] in ENDS_IN_LITERAL else step[1:]


def renumbered(step: Step, numbers: Any) -> Step:
    used = operands_of(step)
    return step[0], *[numbers[n] for n in used], *step[1 + len(used) :]


class Placement(NamedTuple):
    """Where a field lies on a render target. Its program's units are relative to its origin."""

    box: _Box
    to_units: Transform  # from the target's pixels
    edges: Extent  # in the program's units, and antialiased by the painter
    under_box: _Box | None  # the part of the shaded picture to paint, in the target's pixels
    to_under: Transform  # from the program's units to the pixels of that part


@immutable
class Program:
    """Painters reach all that a field needs through this, so a page with none holds none of it."""

    steps: tuple[Step, ...]
    outputs: tuple[int, ...]  # straight red, green, blue and alpha
    input_count: int
    array_count: int
    reads_under: bool
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.steps, self.outputs)))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"<Program of {len(self.steps)} steps>"

    def figure(self, figure: Any) -> Any:
        """What stands for a shape or a text that has a field as its fill or stroke."""
        from vivant.picture.fields.fills import FieldFigure

        return FieldFigure(figure)

    def covered(self, node: Field, transform: Transform, ink: Extent | None) -> Extent:
        """A box round what a field paints. `ink` is round the picture that it shades."""
        (x, y), (width, height) = node.at, node.size
        extent = mapped((x, y, x + width, y + height), transform, node.margin)
        if ink is None or not node.margin or node.shift == math.inf:
            return extent
        return intersection(extent, padded(ink, node.shift * transform.stretch + 1))

    def place(
        self, node: Field, transform: Transform, scissor: _Box, ink: Extent | None
    ) -> Placement | None:
        """None if nothing shows. `ink` is round the picture that it shades, in pixels."""
        box = _pixels_of(intersection(self.covered(node, transform, ink), scissor))
        if box is None or not min(node.size) + node.margin:
            return None
        (x, y), (width, height), (dx, dy) = node.at, node.size, node.origin
        to_pixels = transform @ Transform(1.0, 0.0, 0.0, 1.0, dx, dy)
        edges = padded((x - dx, y - dy, x - dx + width, y - dy + height), node.margin)
        under, to_under = None, to_pixels
        if ink is not None and self.reads_under:
            most = max(box[2] - box[0], box[3] - box[1], _LEAST_SURROUND)
            near = padded(box, min(node.shift * transform.stretch + 1, most))
            under = _pixels_of(intersection(padded(ink, 1), near))
        if under is not None:
            to_under = Transform(1.0, 0.0, 0.0, 1.0, -under[0], -under[1]) @ to_pixels
        return Placement(box, to_pixels.inverse(), edges, under, to_under)


def _pixels_of(extent: Extent) -> _Box | None:
    left, top, right, bottom = extent
    if not (left < right and top < bottom):
        return None
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
