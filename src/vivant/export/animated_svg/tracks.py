"""Values over time, as SMIL."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.keyframes import find_jumps, space_evenly, thin
from vivant.geometry.arrays import Floats
from vivant.paint.svg.notation import spell
from vivant.paint.vector.rounding import rounded, step_within

Frames: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Spelling: TypeAlias = Callable[[Floats], list[str]]

# In frames. A cut comes this much early, so that it has surely happened at its frame's own time.
_CUT_LEAD = 0.005
_CUT_GRAIN = 0.05
# In tolerances: how far rounding the time of any other key may put a thing out.
_TIME_SHARE = 0.3
# How finely the times at which things come and go are written.
_TICKS_A_SECOND = 10_000
# With fewer frames than this, each is a picture of its own and no sample of a movement.
_FEW_FRAMES = 8
_POWERS = 10.0 ** np.arange(1, 9)[:, None]
_MOST_REPEATS = 16
# Evenly spaced keys need no times, each about this long. With many keys, uneven ones always win.
_TIME_TEXT, _MOST_EVEN = 5, 100


class Keys(NamedTuple):
    """At a cut, a track starts or ends. Two cuts in one frame are a jump."""

    frames: Frames
    texts: list[str]
    cuts: Flags
    speeds: Floats  # the most tolerances that it moves in a frame, on either side of each key
    repeats: int = 1  # how often it plays in one loop
    is_even: bool = False  # the texts are evenly spaced, with no jumps, whatever `frames` says


def numbers_in(form: str, low: float = -math.inf, high: float = math.inf) -> Spelling:
    """Spells each row of keys. A track that carries on past its last frame stays in range."""
    return lambda rows: spell(";".join([form] * len(rows)), rows.clip(low, high)).split(";")


@dataclass(frozen=True, slots=True)
class Timing:
    """The frames from `start` to `end` of a loop of `count`. `tolerance` is in pixels.

    Frame `count` is the first one come round again. Tracks for a part of the loop are started by
    the animation named `clock`, and cost a browser nothing for the rest of it.
    """

    count: int
    fps: float
    tolerance: float
    clock: str
    start: int
    end: int

    def clock_element(self) -> str:
        return (
            f'<g><set id="{self.clock}" attributeName="opacity" to="1"'
            f' begin="0;{self.clock}.end" dur="{self.count / self.fps:.9g}s"/></g>'
        )

    def presence(self, frames: Frames, is_present: Flags) -> tuple[Timing, Frames, str, str]:
        """For a thing that shows in some of its parent's frames: its own timing and frames,
        and the attribute and the element that hide it in the rest."""
        own = frames[is_present]
        if len(own) and own[-1] == self.count and self.count - 1 not in own[-2:]:
            own = own[:-1]
        if not len(own) or is_present[frames < self.count].all():
            return self, own, "", ""
        if own[-1] - own[0] == len(own) - 1:
            stay = replace(self, start=int(own[0]), end=min(int(own[-1]) + 1, self.count))
            shows = f'<set attributeName="display" to="inline"{stay._attributes()}/>'
            return stay, own, ' display="none"', shows
        turns = np.flatnonzero(np.diff(is_present, prepend=~is_present[:1]))
        texts = ["inline" if each else "none" for each in is_present[turns]]
        return self, own, "", self.steps(frames[turns], texts, "display")

    def jumps(self, frames: Frames, values: Floats, small: float, tolerance: float) -> Flags:
        """For each step between (n, d) values: whether it is no part of the motion round it.

        A step up to `small` is no jump, nor at the seam one within `tolerance` of the motion.
        One over absent frames always is.
        """
        at_seam = min(small, tolerance)
        return find_jumps(np.array(frames), np.array(values, order="C"), self.count, small, at_seam)

    def keys(
        self,
        frames: Frames,
        values: Floats,
        jumps: Flags,
        tolerance: float,
        step: float,
        spelling: Spelling,
    ) -> Keys:
        """The thinned track of (n, d) values, in multiples of `step`."""
        low, high = values.min(axis=0), values.max(axis=0)
        is_throughout = frames[0] == self.start and frames[-1] >= self.end - 1
        if is_throughout and (high - low).max(initial=0) <= tolerance:
            middle = rounded((low + high)[None] / 2, step / 10)
            return Keys(frames[:1], spelling(middle), np.ones(1, dtype=np.bool_), np.zeros(1))
        is_loop = len(frames) > self.count and not jumps.any()
        repeats = _repeats(values, tolerance / 10) if is_loop else 1
        length = (len(frames) - 1) // repeats + 1
        values = np.array(values[:length], order="C")
        times, keys, cuts, speeds = thin(
            np.array(frames[:length]),
            values,
            jumps[: length - 1],
            self.end // repeats,
            tolerance,
            step,
        )
        texts = spelling(keys)
        if is_loop and 3 < len(texts) < _MOST_EVEN:
            most = int(len(texts) * (1 + _TIME_TEXT / (len(texts[1]) + 1))) + 1
            if len(even := space_evenly(values, len(texts) - 1, most, tolerance, step)):
                return Keys(
                    np.arange(len(even)), spelling(even), cuts, speeds, repeats, is_even=True
                )
        return Keys(times, texts, cuts, speeds, repeats)

    def animation(self, keys: Keys, name: str, extra: str = "") -> str:
        """The element that plays these keys, or nothing if they are all the same."""
        texts = keys.texts
        if len(set(texts)) == 1:
            return ""
        if keys.is_even:
            return _element(name, extra, texts, self._attributes(keys.repeats))
        since, span = keys.frames - self.start, self.end // keys.repeats - self.start
        gaps = np.diff(since).tolist()
        if all(a == b or not gap for (a, b), gap in zip(pairwise(texts), gaps, strict=True)):
            return self.steps(keys.frames, texts, name, extra)
        if since[0] == 0 and since[-1] == span and len(set(gaps)) == 1:
            return _element(name, extra, texts, self._attributes(keys.repeats))
        times = np.where(keys.cuts, _cut_times(since, span), _short_times(since, span, keys.speeds))
        times[since == span] = 1
        kept = len(times) - int(since[-2] == span)  # The repeat itself makes a jump at the end.
        before, after = int(since[0] > 0), int(since[-1] < span)
        texts = texts[:before] + texts[:kept] + texts[-1:] * after
        times = np.concatenate([[0] * before, times[:kept], [1] * after])
        return _element(name, extra, texts, self._attributes(keys.repeats) + _key_times(times))

    def steps(self, frames: Frames, texts: Sequence[str], name: str, extra: str = "") -> str:
        """The element that holds each text from its frame on, or nothing if all are the same."""
        since, span = frames - self.start, self.end - self.start
        kept = np.flatnonzero(np.diff(since, append=span) > 0).tolist()
        starts = kept[:1] + [n for before, n in pairwise(kept) if texts[n] != texts[before]]
        if len(starts) < 2:
            return ""
        times = _cut_times(since[starts], span)
        times[0] = 0
        when = f'{self._attributes()}{_key_times(times)} calcMode="discrete"'
        return _element(name, extra, [texts[n] for n in starts], when)

    def flip_book(self, frames: Frames, texts: Sequence[str], name: str, is_closed: bool) -> str:
        """The same, for an attribute that is set to the first text. If most frames differ, each
        shows while it is the nearest. `is_closed` says whether the seam is part of the motion.
        """
        span = self.end - self.start
        if span < _FEW_FRAMES or 2 * sum(a != b for a, b in pairwise(texts)) < span:
            return self.steps(frames, texts, name)
        shown = np.searchsorted(frames, np.arange(self.start, self.end), side="right") - 1
        pages = [texts[n] for n in shown.clip(0).tolist()]
        if is_closed and span == self.count:
            when = f'{self._attributes()} begin="-{0.5 / self.fps:.4g}"'
            return _element(name, "", pages, f'{when} calcMode="discrete"')
        # For the last half frame there is no next page. The one that followed before stands in.
        following = dict(pairwise(pages)).get(pages[-1], pages[-1])
        begin, length = self._stretch(self.start + 0.5, self.end)
        when = f' begin="{begin}" dur="{span / self.fps:.9g}" repeatDur="{length}"'
        return _element(name, "", [*pages[1:], following], f'{when} calcMode="discrete"')

    def _attributes(self, repeats: int = 1) -> str:
        if self.end - self.start == self.count:
            return f' dur="{self.count / self.fps / repeats:.9g}" repeatDur="indefinite"'
        return ' begin="{}" dur="{}"'.format(*self._stretch(self.start, self.end))

    def _stretch(self, start: float, end: int) -> tuple[str, str]:
        """Its beginning and length. There is no gap before what follows, nor before the seam."""
        ticks = _TICKS_A_SECOND / self.fps
        first, last = (math.floor(max(frame - _CUT_LEAD, 0) * ticks) for frame in (start, end))
        if end == self.count:
            last = math.ceil(end * ticks - 1e-6)
        begin, length = first / _TICKS_A_SECOND, (last - first) / _TICKS_A_SECOND
        return f"{self.clock}.begin+{begin:.9g}", f"{length:.9g}"


def _repeats(values: Floats, tolerance: float) -> int:
    """How many times the values go through the same round."""
    count = len(values) - 1
    for repeats in range(min(_MOST_REPEATS, count // 2), 1, -1):
        period = count // repeats
        if count % repeats == 0 and np.abs(values[period] - values[0]).max() <= tolerance:
            rounds = values[1:].reshape(repeats, period, -1)
            if np.abs(rounds - rounds[0]).max() <= tolerance:
                return repeats
    return 1


def _cut_times(since: Frames, span: int) -> Floats:
    grain = step_within(_CUT_GRAIN / span)
    times: Floats = np.floor(np.maximum(since - _CUT_LEAD, 0) / span / grain) * grain
    return times


def _short_times(since: Frames, span: int, speeds: Floats) -> Floats:
    """Each with as few decimals as keeps the track true, and the keys in order."""
    gaps = np.diff(since)
    room = np.minimum(np.append(gaps, span), np.append(span, gaps)) / 3
    allowed = np.minimum(room, _TIME_SHARE / np.maximum(speeds, 1e-9)) / span
    exact = since / span
    choices = np.rint(exact * _POWERS) / _POWERS
    is_near = np.abs(choices - exact) <= allowed
    is_near[-1] = True
    times: Floats = choices[is_near.argmax(axis=0), np.arange(len(since))]
    return times


def _key_times(times: Floats) -> str:
    return f' keyTimes="{spell(";".join("%" * len(times)), times)}"'


def _element(name: str, extra: str, texts: Sequence[str], when: str) -> str:
    """`name` is an attribute's, or "motion" for the move that comes before its `transform`."""
    tag = {"motion": "animateMotion", "transform": "animateTransform"}.get(name, "animate")
    target = f' attributeName="{name}"' * (name != "motion")
    if name == "motion" and "calcMode" not in when:
        when += ' calcMode="linear"'
    return f'<{tag}{target}{extra} values="{";".join(texts)}"{when}/>'
