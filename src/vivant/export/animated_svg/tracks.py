"""Values over time, as SMIL."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.export.animated_svg.thinning import thin
from vivant.geometry.arrays import Floats
from vivant.paint.svg.notation import rounded, spell, step_within

Frames: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

# In frames. A cut comes this much early, so that it has surely happened at its frame's own time.
_CUT_LEAD = 0.005
_CUT_GRAIN = 0.05
# In frames: how coarsely the times of other keys may be rounded, however slow the track.
_COARSEST_GRAIN = 0.5
# A step is part of a motion if it differs by less than this share from a step beside it. A
# circle of nine frames passes, and so does a bounce.
_STEADY = 0.7


class Keys(NamedTuple):
    """At a cut, a track starts or ends. Two cuts in one frame are a jump."""

    frames: Frames
    texts: list[str]
    cuts: Flags
    haste: float  # the most tolerances that it moves in a frame


def find_jumps(frames: Frames, values: Floats, least: float) -> Flags:
    """For each step between (n, d) values: whether it is no part of the motion round it.

    A step no larger than `least` never is a jump, and one over absent frames always is.
    """
    is_gap = np.diff(frames) > 1
    steps = np.diff(values, axis=0)
    sizes = np.abs(steps).max(axis=1, initial=0)
    doubtful = np.flatnonzero((sizes > least) & ~is_gap)
    if not len(doubtful):
        return is_gap
    padded = np.full((len(steps) + 2, values.shape[1]), np.nan)
    padded[1:-1][~is_gap] = steps[~is_gap]
    step, before, after = steps[doubtful], padded[doubtful], padded[doubtful + 2]
    own, size_before, size_after = (np.abs(each).max(axis=1) for each in (step, before, after))
    is_steady = np.zeros(len(doubtful), dtype=np.bool_)
    for guess, size in [
        (before, size_before),
        (after, size_after),
        ((before + after) / 2, np.minimum(size_before, size_after)),
    ]:
        is_steady |= np.abs(step - guess).max(axis=1) < _STEADY * np.maximum(own, size)
    is_gap[doubtful[~is_steady]] = True
    return is_gap


def numbers_in(
    form: str, low: float = -math.inf, high: float = math.inf
) -> Callable[[Floats], list[str]]:
    """Spells each row of keys. A track that carries on past its last frame stays in range."""
    return lambda rows: spell(";".join([form] * len(rows)), rows.clip(low, high)).split(";")


@dataclass(frozen=True, slots=True)
class Timeline:
    """`count` frames. Frame `count` is the first one come round again. `tolerance` is in pixels."""

    count: int
    fps: float
    tolerance: float

    def keys(
        self,
        frames: Frames,
        values: Floats,
        jumps: Flags,
        tolerance: float,
        step: float,
        spelling: Callable[[Floats], list[str]],
    ) -> Keys:
        """The thinned track of (n, d) values. One that hardly moves has a single key."""
        low, high = values.min(axis=0), values.max(axis=0)
        is_whole = len(frames) > self.count and not jumps.any()
        if is_whole and (high - low).max(initial=0) <= tolerance:
            middle = rounded((low + high)[None] / 2, step / 10)
            return Keys(frames[:1], spelling(middle), np.ones(1, dtype=np.bool_), 0.0)
        times, keys, cuts = thin(
            np.array(frames), np.array(values, order="C"), jumps, self.count, tolerance, step
        )
        spans = np.diff(times)
        moves = np.abs(np.diff(keys, axis=0)).max(axis=1, initial=0) / np.maximum(spans, 1)
        haste = moves[~(cuts[1:] & cuts[:-1] & (spans != 1))].max(initial=0) / tolerance
        return Keys(times, spelling(keys), cuts, float(haste))

    def animation(self, keys: Keys, name: str, extra: str = "") -> str:
        """The element that plays these keys, or nothing if they are all the same."""
        frames, texts, cuts = keys.frames, keys.texts, keys.cuts
        if len(set(texts)) == 1:
            return ""
        moves = [a != b for a, b in zip(texts, texts[1:], strict=False)]
        if not (np.array(moves) & (np.diff(frames) > 0)).any():
            return self.steps(frames, texts, name, extra)
        if frames[0] > 0:
            frames, texts, cuts = np.append(0, frames), [texts[0], *texts], np.append(True, cuts)
        if frames[-1] == frames[-2] == self.count:  # The repeat makes this jump.
            frames, texts, cuts = frames[:-1], texts[:-1], cuts[:-1]
        elif frames[-1] < self.count:
            frames, texts = np.append(frames, self.count), [*texts, texts[-1]]
            cuts = np.append(cuts, True)
        timing = ""
        if len(set(np.diff(frames).tolist())) > 1:
            grain = step_within(min(_COARSEST_GRAIN, 0.7 / max(keys.haste, 1)) / self.count)
            times = np.where(cuts, self._cut_times(frames), rounded(frames / self.count, grain))
            times[frames == self.count] = 1
            timing = f' keyTimes="{spell(";".join("%" * len(times)), times)}"'
        return self._element(name, extra, texts, timing)

    def steps(
        self, frames: Frames, texts: Sequence[str], name: str, extra: str = "", lead: float = 0.0
    ) -> str:
        """The element that holds each text from its frame on, or nothing if all are the same.

        Where most frames differ, each may come `lead` frames early.
        """
        starts = [
            n
            for n, frame in enumerate(frames.tolist())
            if frame < self.count and (n == 0 or texts[n] != texts[n - 1])
        ]
        if len(starts) < 2:
            return ""
        if 2 * len(starts) > self.count:
            shown = np.searchsorted(frames, np.arange(self.count), side="right") - 1
            every = [texts[n] for n in shown.clip(0).tolist()]
            if len(starts) == self.count or max(map(len, every)) < 10:
                early = max(lead, _CUT_LEAD) / self.fps
                return self._element(
                    name, extra, every, f' calcMode="discrete" begin="-{early:.6f}s"'
                )
        times = self._cut_times(frames[starts])
        times[0] = 0
        timing = f' keyTimes="{spell(";".join("%" * len(times)), times)}" calcMode="discrete"'
        return self._element(name, extra, [texts[n] for n in starts], timing)

    def presence(self, frames: Frames, is_present: Flags) -> str:
        """Hides its parent at those of the frames where it is absent."""
        turns = np.flatnonzero(np.diff(is_present, prepend=~is_present[:1]))
        texts = ["inline" if each else "none" for each in is_present[turns]]
        return self.steps(frames[turns], texts, "display")

    def _cut_times(self, frames: Frames) -> Floats:
        grain = step_within(_CUT_GRAIN / self.count)
        times: Floats = np.floor((frames - _CUT_LEAD).clip(0) / self.count / grain) * grain
        return times

    def _element(self, name: str, extra: str, texts: Sequence[str], timing: str) -> str:
        tag = "animateTransform" if name == "transform" else "animate"
        return (
            f'<{tag} attributeName="{name}"{extra} dur="{self.count / self.fps:.9g}s"'
            f' repeatCount="indefinite" values="{";".join(texts)}"{timing}/>'
        )
