"""Values as a page's `Tables` reads them, with each large one written once."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from vivant.export.web.site.playing.fonts.tables import SMOOTH_QUAD, STEP
from vivant.geometry.path import Path
from vivant.geometry.verbs import MOVE, POINTS_OF_VERB, QUAD

# In characters of JSON. A shorter value is no longer than a reference to it.
_WORTH_SHARING = 24


class Pool:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self._numbers: dict[str, int] = {}
        self._written: dict[int, tuple[object, Any]] = {}

    def add(self, value: Any) -> int:
        return self._number(self._plain(value))

    def contours(self, outline: Path, em: int) -> list[int]:
        """Accented letters share theirs."""
        points = np.rint(outline.points * em / STEP).astype(np.int64)
        ends = np.concatenate([[0], np.cumsum(POINTS_OF_VERB[outline.verbs])])
        found = []
        for start, end in pairwise([*np.flatnonzero(outline.verbs == MOVE), len(outline.verbs)]):
            own, verbs = points[ends[start] : ends[end]], outline.verbs[start:end].tolist()
            lasts, implied = (ends[start + 1 : end + 1] - ends[start] - 1).tolist(), []
            for n, at in enumerate(lasts[:-1]):
                if (
                    verbs[n] == verbs[n + 1] == QUAD
                    and (own[at - 1] + own[at + 1] == 2 * own[at]).all()
                ):
                    verbs[n] = SMOOTH_QUAD
                    implied.append(at)
            steps = np.diff(np.delete(own, implied, axis=0), axis=0).reshape(-1).tolist()
            found += [self._number(["".join(map(str, verbs)), *steps]), *own[0].tolist()]
        return found

    def _number(self, written: Any) -> int:
        number = self._numbers.setdefault(json.dumps(written), len(self.parts))
        if number == len(self.parts):
            self.parts.append(written)
        return number

    def _plain(self, value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return ["s", *_steps(value)]
        if isinstance(value, dict):
            return ["d", _steps(value), [self._shared(value[key]) for key in sorted(value)]]
        return [self._shared(each) for each in value]

    def _shared(self, value: Any) -> Any:
        if not isinstance(value, set | frozenset | dict | list | tuple):
            return value
        if id(value) not in self._written:
            written = self._plain(value)
            is_long = len(json.dumps(written)) > _WORTH_SHARING
            self._written[id(value)] = value, ["@", self._number(written)] if is_long else written
        return self._written[id(value)][1]


def _steps(numbers: Iterable[int]) -> list[int]:
    return [b - a for a, b in pairwise([0, *sorted(numbers)])]
