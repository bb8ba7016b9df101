"""Eyes that follow the pointer."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

import vivant as v

# With nobody there, an eye holds each of these glances in turn: offsets in units of its `depth`.
_GLANCES = np.array([(0, 0.1), (-1.6, -0.5), (-1.1, 0.3), (0.2, 0.6), (1.7, -0.4), (1.2, 0.2)])
_IDLE_SECONDS = 10.0
# The share of each glance that is spent moving on to the next.
_DART = 0.25
_BLINK_EVERY, _BLINK_SECONDS = 5.0, 0.32
# The socket is tested against this many tangents, which is right to a ten-thousandth of its size.
_NORMAL_COUNT = 360


@dataclass(frozen=True)
class Eye:
    """An upright elliptical socket with radii `rx` and `ry`, and a round pupil of radius `pupil`.

    The pupil leans most of the way once the pointer is further off than `depth`.
    """

    at: v.Point
    rx: float
    ry: float
    pupil: float
    depth: float = 80.0

    def __post_init__(self) -> None:
        if not 0 <= self.pupil <= min(self.rx, self.ry) or self.depth <= 0:
            raise v.VivantError("An eye's `pupil` must fit its socket, and `depth` be above 0.")

    def look(self, f: v.Frame) -> v.Point:
        """The pupil's centre. It idles, in step with any loop, as far as no pointer is present."""
        turn, darting = divmod(_cycle(f, _IDLE_SECONDS) * len(_GLANCES), 1)
        held, following = _GLANCES.take([int(turn), int(turn) + 1], axis=0, mode="wrap")
        idle = held + (following - held) * v.ease(darting, 1 - _DART, 1)
        lean = self._lean(idle * self.depth)
        if f.pointer:
            lean += (self._lean(np.subtract(f.pointer.at, self.at)) - lean) * f.pointer.presence
        return self.at[0] + float(lean[0]), self.at[1] + float(lean[1])

    def draw(
        self,
        f: v.Frame,
        white: v.FillLike = "white",
        iris: v.FillLike = "#28a",
        ink: v.ColorLike = "black",
        lid: v.FillLike | None = None,
        droop: float = 0.0,
    ) -> v.Picture:
        """A whole eye. Given a `lid` it blinks, and rests with the share `droop` of it covered."""
        (x, y), r, line = self.look(f), self.pupil, self.ry / 8
        return v.group(
            v.ellipse(self.at, self.rx, self.ry, fill=white),
            v.circle((x, y), r, fill=iris),
            v.circle((x, y), 0.55 * r, fill=ink),
            v.circle((x + 0.35 * r, y - 0.25 * r), 0.2 * r, fill=white),
            None if lid is None else self._lid(max(droop, blink(f)), lid, ink, line),
            v.ellipse(self.at, self.rx, self.ry, stroke=ink, width=line / 2),
        )

    def _lean(self, offset: v.Floats) -> v.Floats:
        """Straight towards the offset, and never so far that the pupil would leave the socket."""
        normals = _normals()
        room = np.hypot(self.rx * normals[:, 0], self.ry * normals[:, 1]) - self.pupil
        used = (normals @ offset / np.maximum(room, 1e-9)).max()
        distance = math.hypot(*offset)
        return offset * (distance / math.hypot(distance, self.depth) / used if used else 0.0)

    def _lid(self, shut: float, fill: v.FillLike, ink: v.ColorLike, line: float) -> v.Picture:
        half = _normals()[: _NORMAL_COUNT // 2 + 1 : 6] * (self.rx, self.ry)
        edge = half * (1, 2 * shut - 1) + self.at
        return v.group(
            v.polygon(np.vstack([edge, self.at - half]), fill=fill),
            v.polyline(edge, stroke=ink, width=1.5 * line, cap="round", join="round"),
        )


def blink(f: v.Frame) -> float:
    """0 while eyes are open and 1 at the middle of a blink, in step with any loop."""
    since = (_cycle(f, _BLINK_EVERY) - 0.5) * _BLINK_EVERY
    return float(v.wave(v.ramp(since, 0, _BLINK_SECONDS)))


def _cycle(f: v.Frame, seconds: float) -> float:
    """Covers [0, 1) about once in `seconds`, and a whole number of times in a loop."""
    period = f.loop / max(round(f.loop / seconds), 1) if f.loop else seconds
    return f.t % period / period


@cache
def _normals() -> v.Floats:
    """Worked out when first needed, since a page would carry a constant as 6 kB of numbers."""
    around = np.linspace(0, math.tau, _NORMAL_COUNT, endpoint=False)
    return np.stack([np.cos(around), np.sin(around)], axis=1)
