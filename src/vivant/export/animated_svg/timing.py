"""Channels as SMIL elements."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from vivant.export.tracks.channels import Channel, Frames, Keys, Presence, Span
from vivant.geometry.arrays import Floats
from vivant.paint.svg.notation import spell
from vivant.paint.vector.rounding import step_within

Spelling: TypeAlias = Callable[[Floats], list[str]]

# In frames. A cut comes this much early, so that it has surely happened at its frame's own time.
_CUT_LEAD = 0.005
_CUT_GRAIN = 0.05
# In tolerances: how far rounding the time of any other key may put a thing out.
_TIME_SHARE = 0.3
# It outlasts any viewer, and is shorter than "indefinite".
_FOR_EVER = 'repeatCount="9e9"'
# How finely the times at which things come and go are written.
_TICKS_A_SECOND = 10_000
# With fewer frames than this, each is a picture of its own and no sample of a movement.
_FEW_FRAMES = 8
_POWERS = 10.0 ** np.arange(1, 9)[:, None]
# About how many characters a key's time takes, and its spline if it is straight or else curved.
_TIME_TEXT, _STRAIGHT_TEXT, _CURVE_TEXT = 4, 8, 14
# Evenly spaced keys need no times. With many keys, uneven ones always win.
_MOST_EVEN = 100
# Keys may lie between frames, on times with few decimals: at most this many such in a frame.
_MARKS_A_FRAME = 3
# For outlines that follow one another, whose splines are short beside their values.
_CURVE_COST = 1.2


class Animation(NamedTuple):
    """An attribute's first value, and the element that changes it, if it changes."""

    first: str
    markup: str = ""


def numbers_in(form: str, low: float = -math.inf, high: float = math.inf) -> Spelling:
    """Spells each row of keys. A track that carries on past its last frame stays in range."""
    return lambda rows: spell(";".join([form] * len(rows)), rows.clip(low, high)).split(";")


@dataclass(frozen=True, slots=True)
class Timing:
    """For things that show in `span`. Elements for a part of the loop are started by the
    animation named `clock`, and cost a browser nothing for the rest of it.
    """

    span: Span
    fps: float
    clock: str
    plays: int | None = None  # or else for ever

    def clock_element(self) -> str:
        return (
            f'<g><set id="{self.clock}" attributeName="opacity" to="1"'
            f' begin="0;{self.clock}.end" dur="{self.span.count / self.fps:.9g}s"'
            + f' end="{self._end}"' * bool(self.plays)
            + "/></g>"
        )

    def and_then(self, moving: str, still: str) -> str:
        """`moving` until the last frame of the last play, and `still` from then on."""
        swap = f'<set attributeName="display" begin="{self._end}" to='
        return f'<g>{swap}"none"/>{moving}</g><g display="none">{swap}"inline"/>{still}</g>'

    @property
    def _end(self) -> str:
        return f"{((self.plays or 1) * self.span.count - 1) / self.fps:.9g}"

    def during(self, presence: Presence) -> tuple[Timing, str, str]:
        """A thing's own timing, and the attribute and the element that hide it when absent."""
        own = replace(self, span=presence.span)
        if presence.is_one_stretch:
            shows = f'<set attributeName="display" to="inline"{own._attributes()}/>'
            return own, ' display="none"', shows
        texts = ["inline" if each else "none" for each in presence.shows]
        return own, "", self.steps(presence.turns, texts, "display") if texts else ""

    def animate(
        self, channel: Channel, spelling: Spelling, name: str, extra: str = ""
    ) -> Animation:
        """The shortest element that plays a channel: with straight, even or eased keys."""
        if (held := channel.held()) is not None:
            return Animation(spelling(held[None])[0])
        channel, repeats = channel.period()
        span = channel.span
        size = len(spelling(channel.values[:1].round() + channel.step)[0]) + 1
        keys = straight_keys(channel, size)
        texts = spelling(keys.values)
        choices = [Animation(texts[0], self._played(keys, texts, name, extra, repeats))]
        if len(texts) > 3:
            decimal = 1 / (size + _TIME_TEXT + _STRAIGHT_TEXT)
            cost = 1 + decimal * (_CURVE_TEXT - _STRAIGHT_TEXT)
            curves = channel.keys(cost, _marks(span), decimal)
            if len(curves.frames) < len(texts):
                own = spelling(curves.values)
                choices.append(Animation(own[0], self._played(curves, own, name, extra, repeats)))
        is_whole = span.frames[0] == span.start and span.frames[-1] >= span.end - 1
        if is_whole and not channel.jumps.any() and 2 < len(texts) < _MOST_EVEN:
            most = int((len(texts) * (size + _TIME_TEXT) + len(' keyTimes=""')) / size) + 1
            if len(even := channel.even_keys(max(len(texts) - 1, 2), most)):
                own = spelling(even)
                choices.append(
                    Animation(own[0], _element(name, extra, own, self._attributes(repeats)))
                )
        return min(choices, key=lambda it: len(it.markup))

    def key_points(self, keys: Keys) -> str:
        """The attributes that move a thing along a path. The keys are straight shares of it."""
        rows, times = self._timed(keys, 1)
        points = spell(";".join("%" * len(rows)), keys.values[rows])
        return f' keyPoints="{points}"{self._attributes()}{_key_times(times)} calcMode="linear"'

    def in_turn(self, runs: Sequence[tuple[Channel, Spelling]], name: str) -> Animation:
        """The same for channels that follow one another, each with a spelling of its own."""
        if len(runs) == 1:
            return self.animate(*runs[0], name)
        parts = [channel.keys(_CURVE_COST) for channel, _ in runs]
        texts = [it for (_, own), keys in zip(runs, parts, strict=True) for it in own(keys.values)]
        frames, cuts, speeds, eases = (
            np.concatenate([getattr(keys, field) for keys in parts])
            for field in ("frames", "cuts", "speeds", "eases")
        )
        keys = Keys(frames, np.empty((len(texts), 0)), cuts, speeds, eases)
        return Animation(texts[0], self._played(keys, texts, name, "", 1))

    def steps(self, frames: Frames, texts: Sequence[str], name: str, extra: str = "") -> str:
        """The element that holds each text from its frame on, or nothing if all are the same."""
        since, length = frames - self.span.start, self.span.end - self.span.start
        kept = np.flatnonzero(np.diff(since, append=length) > 0).tolist()
        starts = kept[:1] + [n for before, n in pairwise(kept) if texts[n] != texts[before]]
        if len(starts) < 2:
            return ""
        times = _cut_times(since[starts], length)
        times[0] = 0
        when = f'{self._attributes()}{_key_times(times)} calcMode="discrete"'
        return _element(name, extra, [texts[n] for n in starts], when)

    def flip_book(self, texts: Sequence[str], name: str, is_closed: bool) -> str:
        """The same for a text a frame, where the attribute is set to the first. If many frames
        differ, each shows while it is the nearest. `is_closed` says if the seam is like any step.
        """
        frames, start, end = self.span.frames, self.span.start, self.span.end
        length = end - start
        if length < _FEW_FRAMES or 3 * sum(a != b for a, b in pairwise(texts)) < length:
            return self.steps(frames, texts, name)
        shown = np.searchsorted(frames, np.arange(start, end), side="right") - 1
        pages = [texts[n] for n in shown.clip(0).tolist()]
        if is_closed and length == self.span.count:
            when = f'{self._attributes()} begin="-{0.5 / self.fps:.4g}"'
            return _element(name, "", pages, f'{when} calcMode="discrete"')
        # For the last half frame there is no next page. The one that followed before stands in.
        following = dict(pairwise(pages)).get(pages[-1], pages[-1])
        begin, lasts = self._stretch(start + 0.5, end)
        when = f' begin="{begin}" dur="{length / self.fps:.9g}" repeatDur="{lasts}"'
        return _element(name, "", [*pages[1:], following], f'{when} calcMode="discrete"')

    def _played(self, keys: Keys, texts: list[str], name: str, extra: str, repeats: int) -> str:
        if len(set(texts)) == 1:
            return ""
        since, length = keys.frames - self.span.start, self.span.end // repeats - self.span.start
        gaps, when = np.diff(since).tolist(), self._attributes(repeats)
        moves = [a != b and gap for (a, b), gap in zip(pairwise(texts), gaps, strict=True)]
        if repeats == 1 and not any(moves):
            return self.steps(keys.frames, texts, name, extra)
        is_curved = bool(keys.eases[:, 0].any())
        if since[0] == 0 and since[-1] == length and len(set(gaps)) == 1 and not is_curved:
            return _element(name, extra, texts, when)
        rows, times = self._timed(keys, repeats)
        when += _key_times(times)
        if is_curved:
            splines = spell(";".join(["% % % %"] * (len(rows) - 1)), keys.eases[rows[:-1]])
            when += f' calcMode="spline" keySplines="{splines}"'
        return _element(name, extra, [texts[row] for row in rows], when)

    def _timed(self, keys: Keys, repeats: int) -> tuple[list[int], Floats]:
        """The keys to write, and their times, which SMIL has run from 0 to 1."""
        since, length = keys.frames - self.span.start, self.span.end // repeats - self.span.start
        cuts, short = _cut_times(since, length), _short_times(since, length, keys.speeds)
        times = np.where(keys.cuts, cuts, short)
        times[since == length] = 1
        kept = len(times) - int(since[-2] == length)  # The repeat itself makes a jump at the end.
        rows = [0] * int(since[0] > 0) + list(range(kept)) + [-1] * int(since[-1] < length)
        times = times[rows]
        times[0], times[-1] = 0, 1
        return rows, times

    def _attributes(self, repeats: int = 1) -> str:
        """When an element plays. With `clock_element`, this is all that makes the file repeat."""
        span = self.span
        if span.end - span.start == span.count:
            again = f'repeatDur="{self._end}"' if self.plays else _FOR_EVER
            return f' dur="{span.count / self.fps / repeats:.9g}" {again}'
        return ' begin="{}" dur="{}"'.format(*self._stretch(span.start, span.end))

    def _stretch(self, start: float, end: int) -> tuple[str, str]:
        """Its beginning and length. There is no gap before what follows, nor before the seam."""
        ticks = _TICKS_A_SECOND / self.fps
        first, last = (math.floor(max(frame - _CUT_LEAD, 0) * ticks) for frame in (start, end))
        if end == self.span.count:
            last = math.ceil(end * ticks - 1e-6)
        begin, length = first / _TICKS_A_SECOND, (last - first) / _TICKS_A_SECOND
        return f"{self.clock}.begin" + f"+{begin:.9g}" * bool(begin), f"{length:.9g}"


def straight_keys(channel: Channel, size: int) -> Keys:
    """The shortest to write, where a value takes `size` characters."""
    return channel.keys(np.inf, _marks(channel.span), 1 / (size + _TIME_TEXT))


def _marks(span: Span) -> int:
    marks: int = 10 ** max(math.floor(math.log10(_MARKS_A_FRAME * (span.end - span.start))), 1)
    return marks


def _cut_times(since: Frames, length: int) -> Floats:
    grain = step_within(_CUT_GRAIN / length)
    times: Floats = np.floor(np.maximum(since - _CUT_LEAD, 0) / length / grain) * grain
    return times


def _short_times(since: Frames, length: int, speeds: Floats) -> Floats:
    """Each with as few decimals as keeps the track true, and the keys in order."""
    distinct, place = np.unique(since, return_inverse=True)
    gaps = np.diff(distinct)
    room = np.minimum(np.append(gaps, length), np.append(length, gaps))[place] / 3
    allowed = np.minimum(room, _TIME_SHARE / np.maximum(speeds, 1e-9)) / length
    exact = since / length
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
