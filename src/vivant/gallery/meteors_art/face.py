"""The moon, all but its eyes."""

from functools import cache

import numpy as np

import vivant as v
from vivant.gallery.meteors_art import paper
from vivant.gallery.meteors_art.paper import (
    AMBER,
    CREAM,
    GOLD,
    INK,
    MOON,
    RED,
    ROSE,
    SAND,
    WHITE,
    cut,
    pen,
)

LID = "#e9b79a"
_RADIUS = 104
_RAY_PAIRS = 16


def rays(f: v.Frame) -> v.Picture:
    """They turn by one pair in a loop, which brings them back to the same picture."""
    return _crown().rotate(v.Turn.degrees(360 / _RAY_PAIRS * f.phase)).move(*MOON)


@cache
def _crown() -> v.Picture:
    spike = v.group(
        v.shape("M-12-104 0-166 12-104Z", fill=GOLD), v.shape("M0-104V-166L12-104Z", fill=AMBER)
    )
    flame = v.shape("M-8-104C-13-122 3-128-1-148C11-134 2-122 9-104Z", fill=CREAM)
    pair = v.group(
        v.group(flame, v.circle((0, -155), 2.4, fill=CREAM)).rotate(
            v.Turn.degrees(180 / _RAY_PAIRS)
        ),
        spike,
    )
    crown = v.group(pair.rotate(v.Turn.degrees(360 * n / _RAY_PAIRS)) for n in range(_RAY_PAIRS))
    return paper.pasted(crown, v.Bounds(-168, -168, 168, 168))


@cache
def face() -> v.Picture:
    disc = v.Path.circle((0, 0), _RADIUS)
    craters = [(-88, -8, 7), (-76, -48, 5), (-82, 36, 4), (-50, -78, 6), (-58, 72, 5), (-24, 91, 3)]
    skin = v.group(
        v.shape(disc, fill=SAND),
        [
            (v.circle((x, y), r, fill="#cfab76"), v.circle((x + 1, y + 1), r - 1.4, fill="#dcbd88"))
            for x, y, r in craters
        ],
        v.circle((20, -4), _RADIUS - 6, fill="#f1dcb0"),
        v.circle((26, -6), _RADIUS - 9, fill=v.radial_gradient((20, -30), 120, [WHITE, CREAM])),
        paper.flecks(v.Bounds(-104, -104, 104, 104), 700, "#a9783c30"),
    )
    picture = v.group(
        cut(paper.scallops(paper.around(_RADIUS + 7, 48)), RED, 2),
        v.circles(paper.around(_RADIUS + 6.5, 48, 0.5), 1.7, CREAM),
        cut(v.Path.circle((0, 0), _RADIUS + 2), GOLD),
        skin.clip(disc),
        paper.mirrored(_half_face()),
        _nose_and_mouth(),
        cut(paper.star(4, 11, 3.4), RED, 0.5).move(0, -70),
        v.circles(np.array([(-17, -70), (17, -70), (0, -88)]), 1.8, GOLD),
    )
    return paper.pasted(picture.move(*MOON), v.Bounds(*MOON, *MOON).padded(_RADIUS + 20))


def _half_face() -> v.Picture:
    """The right half. The eye goes at (41, -12)."""
    return v.group(
        v.shape("M13-12C14-44 62-48 72-16C60-4 30-2 13-12Z", fill="#8fc1bb"),
        v.shape("M11-36C22-58 58-60 79-31C58-51 28-52 11-36Z", fill=INK),
        v.shape("M11-9C20-32 56-34 67-17L76-21C68 8 26 10 11-9Z", fill=INK),
        pen("M34 3l-1 5M45 3.5l1 5.500M55 1l3 5M64-4l4 4", INK, 1.3),
        cut(paper.scallops(paper.around(16, 12) + np.array((57, 36))), ROSE, 0.4),
        v.circle((57, 36), 9, fill="#e97f72"),
        v.circles(paper.around(13, 12, 0.5) + np.array((57, 36)), 0.9, WHITE),
    )


def _nose_and_mouth() -> v.Picture:
    return v.group(
        v.shape("M-11-36C-3-22-6 2-14 20C-18 30-8 33 0 35C-8 24 2-14-11-36Z", fill="#e2bf8c"),
        pen(
            "M-11-36C-3-22-6 2-13 19C-19 28-11 33-7 31C-3 37 4 37 8 31C13 33 18 28 14 22", INK, 1.7
        ),
        v.shape("M-11 76C-5 81 5 81 11 76C7 85-7 85-11 76Z", fill=SAND),
        cut("M-27 53C-16 57 16 57 28 51C18 76-16 76-27 53Z", RED, 0.5),
        v.shape(
            "M-27 53C-16 53-9 42 0 49C9 42 16 52 28 51C16 60 6 58 0 60C-6 58-16 60-27 53Z",
            fill="#b5302c",
        ),
        pen("M-28 53C-16 60-6 58 0 60C6 58 16 60 29 51M-31 55l4-5M32 53l-4-5", INK, 1.5),
        pen("M-6 65C-2 66.500 3 66.500 7 65", ROSE, 1.8),
    )
