"""A cycle of poses as a sprite sheet, which a member moves through with a few keys of its phase.

The poses lie in a column, so far apart that a clip round the whole crowd hides all but one. SMIL
cannot round a number, but motion along a path leaps the gaps in it. So the sheet moves along a
path of tiny dashes, one for each pose, and the distance along that is the phase.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vivant.export.animated_svg.tags import Tag
from vivant.export.animated_svg.timing import Timing, straight_keys
from vivant.export.tracks import COARSEST
from vivant.export.tracks.channels import Channel, Flags
from vivant.export.tracks.kernels.restacking import Indices
from vivant.export.tracks.poses import Cycle, sawtooth
from vivant.geometry.box import Bounds
from vivant.paint.svg.document import Document
from vivant.paint.svg.notation import spell, tagged
from vivant.paint.vector.rounding import ROUND_STEPS, rounded, step_within

# In tolerances: how far a dash's length, or single precision far down a sheet, may put a pose out.
_SLIP = 0.05
_SINGLE_PRECISION = 2.0**-23
# Chromium walks the dashes for each member in each frame, so a crowd shares this many among its
# members. With fewer, a phase wraps more often, and with more than the most it gains little.
_DASHES_A_FRAME, _MOST_DASHES = 6000, 96
# About how many characters a pose of a flip book takes.
_PAGE_TEXT = 6


class Sprite(NamedTuple):
    """What the poses need of a member of a crowd that is not one of lines."""

    pose: Indices  # in each of its frames
    timing: Timing
    leaps: Flags
    largest: float  # the most pixels that a unit of its poses covers
    least_height: float


def play_sheet(
    document: Document,
    cycle: Cycle,
    kept: Indices,
    sprites: Sequence[Sprite],
    region: Bounds,
    is_filled: bool,
) -> dict[int, tuple[Tag, str]]:
    """By index, for those of the sprites that go round the cycle and are shorter on a sheet: what
    shows the sheet, and the element that must move it.

    `kept` has the numbers in the cycle of the poses to write. The crowd must be clipped to
    `region`.
    """
    gaps = np.diff(kept, append=kept[0] + len(cycle))
    phases = {
        n: phase
        for n, (pose, timing, leaps, largest, _) in enumerate(sprites)
        if (phase := cycle.stepped_phase(timing.span, pose, leaps, largest, kept))
    }
    if not phases:
        return {}
    largest = max(sprites[n].largest for n in phases)
    slip = _SLIP * min(sprites[0].timing.span.tolerance, COARSEST) / largest
    pitch = step_within(slip / _SINGLE_PRECISION / (len(kept) / 2), ROUND_STEPS)
    needed = math.ceil(max(float(np.ptp(it.values)) for it in phases.values()) / len(cycle)) + 1
    laps = min(needed, max(min(_DASHES_A_FRAME // len(sprites), _MOST_DASHES) // len(kept), 1))
    # What is flat at any time would bring the other poses into the region.
    flattest = math.hypot(region.width, region.height) / pitch
    tracks, saved = {}, 0
    for n, phase in phases.items():
        pose, timing, _, _, height = sprites[n]
        if height > flattest:
            # The first dash starts half-way from the last pose.
            track = _along(timing, phase, gaps[-1] / 2 - kept[0], laps * len(cycle))
            pages = int(np.count_nonzero(np.diff(pose)))
            if (saving := _PAGE_TEXT * pages - len(track)) > 0:
                tracks[n], saved = track, saved + saving
    rows = pitch * (np.arange(len(kept)) - len(kept) // 2)
    finest = max(it.largest for it in sprites)
    # Each is moved by its own points, since a `<use>` or a transform would slow a browser down.
    column = "".join(
        document.outline(cycle.poses[n], finest, is_filled, y)
        for n, y in zip(kept.tolist(), rows.tolist(), strict=True)
    )
    lengths = (gaps + np.roll(gaps, 1)) / 2 * step_within(slip / gaps.max(), ROUND_STEPS)
    lap = spell("M0 %h%" * len(kept), np.c_[-rows, lengths]).replace(" -", "-")
    if saved < len(column) + laps * len(lap):
        return {}
    for n in kept.tolist():  # The poster then has the same text for them, which compresses away.
        document.pose(cycle.poses[n], finest, is_filled)
    sheet = document.address(tagged("g", "", column))
    dashes = document.address(f'<path d="{lap * laps}"/>')
    mpath = f'<mpath href="{dashes}"/>'
    return {
        n: (Tag("use", f' href="{sheet}"'), tagged("animateMotion", track, mpath))
        for n, track in tracks.items()
    }


def least_height(scale: Channel) -> float:
    """The nearest to zero that the track of a scale down may come, as it strays or carries on."""
    down, steps = scale.values[:, -1:], np.diff(scale.values[:, -1])[~scale.jumps]
    allowed = np.broadcast_to(scale.tolerance * scale.leeway, scale.values.shape)[:, -1:]
    room = 1.5 * allowed + np.abs(steps).max(initial=0)  # Rounded times add to the tolerance.
    return float(max((down - room).min(), -(down + room).max()))


def _along(timing: Timing, phase: Channel, start: float, length: int) -> str:
    """The attributes that play a phase along a path of `length` poses, where 0 lies at `start`."""
    tolerance = phase.tolerance / length
    step = step_within(tolerance)
    shares = replace(phase, values=(phase.values + start) / length, tolerance=tolerance, step=step)
    keys = straight_keys(shares, len(spell("%;", step)))
    saw = sawtooth(keys)
    # Nothing is seen to jump where it wraps, so that time may be rounded like any key's.
    cuts = np.isin(saw.frames, keys.frames[keys.cuts])
    return timing.key_points(saw._replace(values=rounded(saw.values, step), cuts=cuts))
