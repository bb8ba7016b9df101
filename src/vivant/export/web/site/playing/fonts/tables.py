"""Reading a page's file of fonts, which is JSON. Parts are made when they are first needed.

`pool` holds each contour, set of glyphs and lookup once, for all fonts. A value in it is a list
whose first item says how to read it: see `Tables.part`.
"""

import json
from typing import Any

import numpy as np

from vivant.geometry.path import Path

# Coordinates are whole numbers of this share of a font unit, as TrueType implies midpoints.
STEP = 0.5
# A verb beyond those of paths: a quadratic that ends midway to the next one's control point.
SMOOTH_QUAD = "5"
_STEPS_OF_VERB = 1, 1, 2, 3, 0, 1
# Of a character that the page knows nothing about.
_UNKNOWN = ("Lo", "L", None, 0, 0, "")


class Tables:
    def __init__(self, data: bytes) -> None:
        self.content: dict[str, Any] = json.loads(data)
        self._made: dict[int, Any] = {}
        kinds, groups = self.content["characters"]
        self._characters = {each: kinds[n] for n, group in enumerate(groups) for each in group}

    def part(self, number: int) -> Any:
        if number not in self._made:
            self._made[number] = self._read(self.content["pool"][number])
        return self._made[number]

    def _read(self, value: Any) -> Any:
        """["@", n] is a part, ["s", ...] a set, and ["d", keys, values] a dict.

        The items of a set and the keys of a dict rise, and each is given by its step from the last.
        """
        if not (isinstance(value, list) and value):
            return value
        if value[0] == "@":
            return self.part(value[1])
        if value[0] == "s":
            return set(_summed(value[1:]))
        if value[0] == "d":
            return dict(zip(_summed(value[1]), map(self._read, value[2]), strict=True))
        return [self._read(each) for each in value]

    def outline(self, contours: list[int], em: int) -> Path:
        """From each contour's part, x and y. A part is its verbs, then steps between points."""
        verbs, points = "", list[float]()
        for n in range(0, len(contours), 3):
            number, x, y = contours[n : n + 3]
            own, *steps = self.content["pool"][number]
            verbs += own
            points += [x, y]
            at = 0
            for verb in own[1:]:
                for _ in range(_STEPS_OF_VERB[int(verb)]):
                    x, y, at = x + steps[at], y + steps[at + 1], at + 2
                    points += [x, y]
                if verb == SMOOTH_QUAD:
                    points += [x + steps[at] / 2, y + steps[at + 1] / 2]
        xy = np.array(points, dtype=np.float64).reshape(-1, 2) * STEP / em
        return Path([int(verb) for verb in verbs.replace(SMOOTH_QUAD, "2")], xy)

    def about(self, character: str) -> Any:
        """Its category, bidirectional class, script, joining, rank as a mark, and mirror."""
        return self._characters.get(character, _UNKNOWN)

    def category(self, character: str) -> str:
        return str(self.about(character)[0])

    def bidirectional(self, character: str) -> str:
        is_unknown = character not in self._characters and is_right_to_left(character)
        return "R" if is_unknown else str(self.about(character)[1])

    def mirrored(self, character: str) -> int:
        return len(self.about(character)[5])


def is_right_to_left(character: str) -> bool:
    return "\u0590" <= character < "\u0900"


def _summed(steps: list[int]) -> list[int]:
    totals, total = [], 0
    for step in steps:
        total += step
        totals.append(total)
    return totals
