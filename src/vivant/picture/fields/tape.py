"""What one call of a field's function does, with its numbers and arrays kept apart."""

from typing import Any

from vivant import limits
from vivant.picture.fields.program import Step

X, Y, ZERO, ONE = 0, 1, 2, 3
TOO_LONG = " Use fewer turns of a loop, or put the data in an array and read it with v.sample."


class Tape:
    """Steps as in a `Program`, but with repeats and dead ends, and `noise` as one step."""

    def __init__(self) -> None:
        self.steps: list[Step] = [("x",), ("y",), ("const", 0.0), ("const", 1.0)]
        self.inputs: list[float] = []
        self.arrays: list[bytes] = []
        # What each of `arrays` was copied from, so that two look-ups in one share the copy.
        self.originals: list[Any] = []

    def record(self, step: Step) -> int:
        steps = self.steps
        steps.append(step)
        if len(steps) > _MOST_STEPS:
            limits.FIELD_STEPS.check(len(steps), TOO_LONG)
        return len(steps) - 1

    def number(self, value: float) -> int:
        """Equal numbers stay apart, or the program would change whenever two of them met."""
        inputs = self.inputs
        inputs.append(value)
        return self.record(("input", len(inputs) - 1))

    def may_be_whole(self, n: int, depth: int = 5) -> bool:
        """Whether a step is plain arithmetic on coordinates and floors, and so often exact."""
        name, *operands = self.steps[n]
        if name in ("add", "sub", "mul", "neg"):
            return depth > 0 and all(self.may_be_whole(each, depth - 1) for each in operands)
        return name in ("x", "y", "input", "const", "floor", "float", "select")


_MOST_STEPS = limits.FIELD_STEPS.most
