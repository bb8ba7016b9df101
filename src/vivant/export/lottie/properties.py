"""Channels as Lottie's properties."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from vivant.export.tracks.channels import Channel, Flags, Keys, Presence, Span
from vivant.export.tracks.transforms import Placement, decompose, follow, place
from vivant.geometry.arrays import Floats
from vivant.geometry.extent import NOWHERE, Extent
from vivant.geometry.transform import Transform

Json: TypeAlias = dict[str, Any]
# From rows of a channel to a value of the property for each.
Spelling: TypeAlias = Callable[[Floats], list[Any]]

# In frames. A cut comes this much early, so that it has surely happened at its frame's own time.
CUT_LEAD = 0.002
# Every key has handles, but those of a straight one take no room once the file is compressed.
CURVE_COST = 1.6
# A key of x alone takes about this share of the room that one of x and y does.
_SPLIT_COST = 0.8


def numbers(factor: float = 1.0, low: float = -math.inf, high: float = math.inf) -> Spelling:
    """A track that carries on past its last frame stays in range."""
    return lambda rows: tidy((factor * rows).clip(low, high))


def tidy(values: Floats) -> list[Any]:
    """Rounded numbers as lists, without the last digits that binary fractions leave."""
    largest = max(float(np.abs(values).max(initial=0)), 1e-200)
    found: list[Any] = (np.round(values, 11 - math.ceil(math.log10(largest))) + 0.0).tolist()
    return found


def colors(levels: Floats) -> list[Any]:
    """Upwards, since one player cuts off the fraction of a level that the others round."""
    shares = np.ceil(np.rint(levels).clip(0, 255) / 0.255 - 1e-6) / 1000
    return [[*row, 1] for row in shares.tolist()]


PLAIN, LENGTH, PERCENT = numbers(), numbers(low=0), numbers(100, 0, 100)


def still(value: object) -> Json:
    return {"a": 0, "k": value}


# The specification lets a transform leave these out, but players do not.
AT_REST = {"a": still([0, 0]), "p": still([0, 0]), "s": still([100, 100])}
AT_REST |= {"r": still(0), "o": still(100)}


def animated(channel: Channel, spelling: Spelling = PLAIN) -> Json:
    if (held := channel.held()) is not None:
        (value,) = spelling(held[None])
        return still(value[0] if len(value) == 1 else value)
    keys = channel.keys(CURVE_COST)
    return keyframes(keys, spelling(keys.values), channel.span)


def keyframes(keys: Keys, values: Sequence[Any], span: Span) -> Json:
    """With a value for each key. A run of keys holds its last until the next run starts."""
    made: list[Json] = []
    times, is_inside = keys.frames.tolist(), False
    rows = zip(times, values, keys.cuts.tolist(), keys.eases.round(6).tolist(), strict=True)
    for n, (t, value, is_cut, (x1, y1, x2, y2)) in enumerate(rows):
        is_inside ^= is_cut
        if is_cut and is_inside and n:
            if t == span.count:  # The repeat itself makes this jump.
                break
            t = round(t - CUT_LEAD, 6)
            made[-1] |= {"t": min(made[-1]["t"], round(t - CUT_LEAD, 6))}
        handles = {"o": {"x": x1, "y": y1}, "i": {"x": x2, "y": y2}}
        made.append({"t": t, "s": value, **(handles if is_inside else {"h": 1})})
    return {"a": 1, "k": made}


def switch(presence: Presence) -> Json:
    """An opacity that hides a thing while it is absent."""
    turns = zip(presence.turns.tolist(), presence.shows.tolist(), strict=True)
    end = presence.span.count
    return {"a": 1, "k": [{"t": early(t), "s": [100 * on], "h": 1} for t, on in turns if t < end]}


def early(frame: int) -> float:
    return round(max(frame - CUT_LEAD, 0), 6)


def opacity(span: Span, alphas: Floats, leaps: Flags) -> Json | None:
    """None for what is always opaque."""
    found = animated(span.share(alphas.reshape(-1, 1), leaps), PERCENT)
    return None if found["k"] == 100 else found


def transform(
    span: Span, transforms: Sequence[Transform], extent: Extent, scale: float
) -> tuple[Json, Flags, float]:
    """For a transform in each frame: its properties, where it jumps, and the scale inside it."""
    placement, inside = follow(span, transforms, extent, scale)
    if placement is not None:
        return placed(placement), placement.leaps, inside
    return fixed(span, transforms[0], scale), span.gaps, inside


def fixed(span: Span, matrix: Transform, scale: float) -> Json:
    if matrix == Transform():
        return {}
    once = span.part(slice(1))
    return placed(place(once, decompose(once, [matrix], NOWHERE), scale))


def placed(placement: Placement, *, may_split: bool = False) -> Json:
    """The properties that are not at rest. Only a layer's position can be split into x and y."""
    size = placement.scale
    if size.values.shape[1] == 1:
        size = replace(size, values=size.values.repeat(2, axis=1))
    made = {
        "a": still(tidy(placement.pivot)),
        "p": _position(placement.at) if may_split else animated(placement.at),
        "s": animated(size, numbers(100)),
        "r": animated(placement.angle),
    }
    if placement.skew is not None:
        made["sk"] = animated(placement.skew, numbers(-1))
    made = {name: it for name, it in made.items() if it != AT_REST.get(name, still(0))}
    return made | {"sa": still(0)} if "sk" in made else made


def _position(at: Channel) -> Json:
    """One ease serves a whole key, so x and y follow a curved way with fewer when apart."""
    whole = animated(at)
    if not whole["a"] or len(whole["k"]) < 4:
        return whole
    x, y = (animated(replace(at, values=at.values[:, n : n + 1])) for n in (0, 1))
    count = sum(len(it["k"]) for it in (x, y) if it["a"])
    return {"s": True, "x": x, "y": y} if _SPLIT_COST * count < len(whole["k"]) else whole
