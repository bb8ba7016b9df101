"""A fish seen from the side, whose whole body undulates.

It faces +x. The tail joint is at x = 0, the nose at 29 and the tail's tip at -9.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

import vivant as v

NOSE, TIP = 29.0, -9.0
SPAN = NOSE - TIP
# One beat of the tail is this many outlines.
POSES = 48
# A swimming fish pitches and turns about this x, a little behind its deepest part.
PIVOT = 13.0
# Each of a drawing's paths is kept in every pose, and painted for every fish.
MOST_PARTS = 1000

_BILL = np.array([(-3, -1.1), (15, 0), (-3, 1.1)])
_PHASES = math.tau * np.arange(POSES)[:, None] / POSES
_BODY_STATIONS = np.linspace(0, 1, 21)
# Where the dorsal fin starts, peaks and ends. Its base is sunk so that no bend opens a gap.
_FIN_STATIONS, _FIN_SUNK = np.array([0.38, 0.52, 0.66]), 0.8
_SLOPE_STEP = 0.6
# The sweep is measured at this many phases, which finds it to within a thousandth.
_SWEEP_SAMPLES, _HALVINGS = 64, 24
# A silhouette is cut into pieces this long, so that its straight edges can bend.
_LONGEST_PIECE = 3.0


def _fish_envelope(u: v.Floats) -> v.Floats:
    return 0.2 - 0.8 * u + 1.6 * u * u


def _fish_profile(s: v.Floats) -> tuple[v.Floats, v.Floats]:
    r = 1 - s
    return 21 * s * r * r + 63 * s * s * r + NOSE * s * s * s, 24 * s * r + 1.4 * r


def _slender_profile(s: v.Floats) -> tuple[v.Floats, v.Floats]:
    r = 1 - s
    return NOSE * s, 12 * s * r * (0.75 + 0.75 * s) + 0.9 * r + 0.7 * s


def _eel_envelope(u: v.Floats) -> v.Floats:
    return np.exp(2.18 * (u - 1))


def _eel_profile(s: v.Floats) -> tuple[v.Floats, v.Floats]:
    return NOSE * s, (1 + 0.9 * s) * np.sqrt(1 - s**14)


@dataclass(frozen=True)
class Body:
    """A build and a way of swimming. Change one with `dataclasses.replace`.

    `envelope(u)` is the relative sway from nose (0) to tail joint (1), and `wavelength` is in
    those units too. `profile(s)` gives x and half the depth from joint (0) to nose (1). `sweep`
    is how far the tail's tip travels, peak to peak, as a share of the span.
    """

    envelope: Callable[[v.Floats], v.Floats] = _fish_envelope
    wavelength: float = 1 / 0.85
    profile: Callable[[v.Floats], tuple[v.Floats, v.Floats]] = _fish_profile
    sweep: float = 0.2
    tail: tuple[v.Point, ...] = ((2.5, 0), (TIP, 7), (-7, 0), (TIP, -7))
    fin: float = 5.0  # the dorsal fin's height
    eye: tuple[float, float, float] = (22.0, 2.0, 1.5)  # x, lift and radius

    def __post_init__(self) -> None:
        if not (0 <= self.sweep <= 1 and self.wavelength > 0):
            raise v.VivantError("A body's `sweep` is from 0 to 1, and its `wavelength` above 0.")

    @cached_property
    def amplitude(self) -> float:
        """The factor on the envelope at which the tail's tip sweeps as far as it should."""
        phases, joint = np.arange(_SWEEP_SAMPLES) * math.tau / _SWEEP_SAMPLES, np.zeros(1)
        low, high = 0.0, SPAN / max(np.abs(self.envelope(_BODY_STATIONS)).max(), 1e-9)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            y, _, sin = self.spine(joint, phases, middle)
            too_wide = np.ptp(y + TIP * sin) > self.sweep * SPAN
            low, high = (low, middle) if too_wide else (middle, high)
        return low

    def spine(
        self, x: v.Floats, phase: float | v.Floats, amplitude: float | None = None
    ) -> tuple[v.Floats, v.Floats, v.Floats]:
        """The spine's y at each x, and the cosine and sine of its slope. `phase` is in radians."""
        u = 1 - np.stack([x - _SLOPE_STEP, x, x + _SLOPE_STEP]) / NOSE
        sway = self.envelope(u) * np.sin(math.tau * u / self.wavelength - phase)
        behind, y, ahead = sway * (self.amplitude if amplitude is None else amplitude)
        run = np.hypot(2 * _SLOPE_STEP, ahead - behind)
        return y, 2 * _SLOPE_STEP / run, (ahead - behind) / run

    def bend(self, points: v.Floats, phase: float) -> v.Floats:
        """Where points of a straight fish go. Those past the joint or the nose move with it."""
        x, below = points.T
        anchor = np.clip(x, 0, NOSE)
        return self._carry(anchor, x - anchor, below, phase)

    def _carry(
        self, anchor: v.Floats, ahead: v.Floats, below: v.Floats, phase: float | v.Floats
    ) -> v.Floats:
        """Points given in the moving frame of the spine at `anchor`."""
        y, cos, sin = self.spine(anchor, phase)
        x = anchor + ahead * cos - below * sin
        return np.stack([x, y + ahead * sin + below * cos], axis=-1)


FISH = Body()
SLENDER = Body(
    profile=_slender_profile,
    tail=(
        (2.5, 0),
        (-3.5, 4.4),
        (TIP, 7),
        (-5.2, 2.6),
        (-4, 0),
        (-5.2, -2.6),
        (TIP, -7),
        (-3.5, -4.4),
    ),
    fin=4.5,
    eye=(25.0, 0.6, 0.6),
)
EEL = Body(
    envelope=_eel_envelope,
    wavelength=0.65,
    profile=_eel_profile,
    tail=((2.5, 0), (0, 1), (-5, 0.9), (TIP, 0), (-5, -0.9), (0, -1)),
    fin=0,
    eye=(26.0, 0.5, 0.45),
)


def outline(phase: float, bill: bool = False, *, body: Body = FISH) -> v.Path:
    """The fish at `phase` radians of its beat, as one path to be filled once.

    Any phase wraps, and gives the nearest of 48 shared poses.
    """
    if not math.isfinite(phase):
        raise v.VivantError(f"`phase` must be a finite number of radians, not {phase}.")
    return _beat(body, bool(bill), 0.0)[round(phase / math.tau * POSES) % POSES]


@lru_cache(maxsize=32)
def poses(body: Body | v.Path = FISH, bill: bool = False) -> tuple[v.Path, ...]:
    """One beat for `v.crowd`: 48 paths that are 38 long, with their pivot at the origin.

    `body` may be any silhouette that faces right. It is scaled to fit, and bent like a fish.
    """
    if not isinstance(body, Body):
        return parts_of(body).poses()
    return _beat(body, bool(bill), PIVOT)


@lru_cache(maxsize=32)
def _beat(body: Body, bill: bool, origin: float) -> tuple[v.Path, ...]:
    """Every part runs clockwise, so overlaps fill once. The eye runs the other way: a hole."""
    x, half = body.profile(_BODY_STATIONS)
    flanks = v.Path.smooth(np.c_[np.r_[x, x[::-1]], np.r_[-half, half[::-1]]], closed=True)
    controls = flanks.points[1::2]
    fin_x, fin_half = body.profile(_FIN_STATIONS)
    fin_lift = fin_half + np.array([-_FIN_SUNK, body.fin, -_FIN_SUNK])
    eye_x, eye_lift, eye_radius = body.eye
    eye = v.Path.ellipse((0, -eye_lift), eye_radius, -eye_radius)

    # Each part is a path and, for each of its points, the place on the spine that carries it.
    parts = [(v.Path.polygon(_clockwise(np.array(body.tail))), np.zeros(len(body.tail)))]
    if body.fin > 0:
        parts.append((v.Path.polygon(np.c_[np.zeros(3), -fin_lift]), fin_x))
    if eye_radius > 0:
        parts.append((eye, np.full(len(eye.points), eye_x)))
    if bill:
        parts.append((v.Path.polygon(_BILL), np.full(len(_BILL), NOSE)))
    verbs = np.concatenate([flanks.verbs, *(path.verbs for path, _ in parts)])
    anchor = np.concatenate([controls[:, 0], *(anchors for _, anchors in parts)])
    ahead, below = np.vstack([controls * (0, 1), *(path.points for path, _ in parts)]).T
    beat, count = body._carry(anchor[None], ahead, below, _PHASES), len(controls)
    # One curve runs through all the flanks, each between copies of its last and first controls.
    ringed = beat[:, np.arange(-1, count + 1) % count].reshape(-1, 2)
    curves = v.Path.smooth(ringed, closed=True).points[1:].reshape(POSES, -1, 2)
    points = np.concatenate([curves[:, 1:-2], beat[:, count:]], axis=1) - (origin, 0)
    return tuple(v.Path(verbs, each) for each in points)


def _clockwise(points: v.Floats) -> v.Floats:
    x, y = points.T
    return points if x @ np.roll(y, -1) >= y @ np.roll(x, -1) else points[::-1]


@dataclass(frozen=True)
class Parts:
    """A silhouette or a drawing as a straight fish: paths from back to front, fitted to its span.

    A drawing has a colour for each path, and a silhouette has none.
    """

    paths: tuple[v.Path, ...]
    colors: tuple[v.Color, ...]

    def poses(self) -> tuple[v.Path, ...]:
        """One beat of each path in turn, with the pivot at the origin."""
        return _undulating(self.paths)


def parts_of(body: object) -> Parts:
    """Fit a path, a picture or an SVG file's artwork that faces right."""
    drawing: Any = getattr(body, "picture", body)
    if isinstance(body, v.Path):
        paths, colors = [body], []
    elif (shapes := getattr(drawing, "fills", None)) is not None:
        paths, colors = [each.path for each in shapes], [each.fill for each in shapes]
    else:
        hint = " Read a file with v.load_svg." if isinstance(body, str) else ""
        kind = type(body).__name__
        raise v.VivantError(f"A fish's body is a Body, a Path or a picture, not {kind}.{hint}")
    if len(paths) > MOST_PARTS:
        raise v.VivantError(f"A fish has at most {MOST_PARTS:,} parts, not {len(paths):,}.")
    if (width := v.Path.join(*paths).bounds.width) <= 0:
        raise v.VivantError("A fish's body needs some width to swim.")
    paths = [_in_short_pieces(each, width * _LONGEST_PIECE / SPAN) for each in paths]
    bounds = v.Path.join(*paths).bounds
    k = SPAN / bounds.width
    fit = v.Transform(k, 0, 0, k, TIP - k * bounds.left, -k * bounds.center[1])
    return Parts(tuple([each.transformed(fit) for each in paths]), tuple(colors))


@lru_cache(maxsize=32)
def _undulating(paths: tuple[v.Path, ...]) -> tuple[v.Path, ...]:
    straight = np.concatenate([each.points for each in paths])
    beat = [FISH.bend(straight, math.tau * n / POSES) - (PIVOT, 0) for n in range(POSES)]
    ends = pairwise(np.cumsum([0, *[len(each.points) for each in paths]]).tolist())
    return tuple(
        v.Path(path.verbs, points[start:end], path.even_odd)
        for path, (start, end) in zip(paths, ends, strict=True)
        for points in beat
    )


def _in_short_pieces(path: v.Path, longest: float) -> v.Path:
    """The same filled area, with no segment that spans more than `longest` across."""
    contours: list[list[tuple[int, v.Floats]]] = []
    move, line = v.Path.polyline([(0, 0), (1, 1)]).verbs.tolist()
    for verb, numbers in path.segments():
        if verb == move:
            contours.append([])
        points = np.reshape(numbers, (-1, 2))
        contours[-1].append((verb, points) if numbers else (line, contours[-1][0][1]))
    verbs, pieces = [], []
    for contour in contours:
        verbs.append(move)
        pieces.append(contour[0][1])
        for (_, before), (verb, points) in pairwise([*contour, (line, contour[0][1])]):
            curve = np.vstack([before[-1], points])
            for left in range(math.ceil(np.ptp(curve[:, 0]) / longest) or 1, 0, -1):
                first, curve = _split(curve, 1 / left)
                verbs.append(verb)
                pieces.append(first[1:])
    return v.Path(verbs, np.vstack(pieces), path.even_odd)


def _split(curve: v.Floats, share: float) -> tuple[v.Floats, v.Floats]:
    """A Bézier curve of any degree as two, by de Casteljau's rule."""
    rows = [curve]
    while len(rows[-1]) > 1:
        rows.append(rows[-1][:-1] + share * np.diff(rows[-1], axis=0))
    return np.array([row[0] for row in rows]), np.array([row[-1] for row in reversed(rows)])
