"""After *White Room Traps You* by jylikangas."""

import numpy as np

import vivant as v
from vivant.kit.wireframe import Perspective

ONCE_ROUND = 6.25  # radians: a hair under a full turn, which leaves a crack at one corner
CEILING, FLOOR = -25 / 99, 39 / 99  # in radii of the room
DRAWING = v.Box(198, 111)  # the units of the drawing, which is scaled to fit the box


@v.animation(size=(1188, 666), background="white", fit="adapt", duration=20)
def white_room(
    f: v.Frame,
    walls: int = v.param(4, 3, 12),
    speed: float = v.param(1.0, 0, 4, help="radians a second"),
    trap: float = v.param(6.0, 0, 100, help="the turn at which a corner jumps towards you"),
    ink: str = v.param("#000"),
    width: float = v.param(1.0, 0.1, 4, help="of the pen"),
    shade: float = v.param(0.1, 0, 0.3, help="the strength of each echo"),
) -> v.Pictures:
    """A room drawn in one stroke turns, and closes round you. The pointer moves your eye."""
    # The pen goes up and down like a square wave, once round the room and then back.
    steps = np.array([0, -1] * walls + [0, 1] * walls)
    angle = speed * f.t + ONCE_ROUND / walls * np.cumsum(steps)
    countdown = np.arange(len(steps))[::-1]
    height = np.where(countdown % 4 >= 2, FLOOR, CEILING)
    corners = np.column_stack([np.sin(angle), height, np.cos(angle)])

    if f.pointer:
        aside = np.clip(np.divide(f.pointer.at, f.box.center) - 1, -1, 1)
        corners[:, :2] -= f.pointer.presence * aside * (0.4, 0.2)
    unit = min(f.box.width / DRAWING.width, f.box.height / DRAWING.height)
    x, y = f.box.center
    eye = Perspective((x, y - 6.5 * unit), focal=99 * unit, distance=np.where(angle < trap, 2, 1))

    # Each pass draws the whole line so far, and then all the ink again a little lower.
    for drawn, left in enumerate(countdown, start=1):
        line = eye.path(corners, range(drawn))
        yield v.shape(line, stroke=v.color(ink).fade(0.1), width=width * unit)
        yield v.echo((0.1 * unit, left * 4 / walls * unit), shade)
