"""The moon, all but its eyes."""

from functools import cache

import numpy as np

import vivant as v
from vivant.gallery.meteors_art import paper
from vivant.gallery.meteors_art.paper import (
    AMBER,
    BLUE,
    CREAM,
    GOLD,
    INK,
    MINT,
    MOON,
    RED,
    ROSE,
    WHITE,
    cut,
    pen,
)

LID = "#86b8c3"
_RADIUS = 104
_BEAMS = 16
# What is repeated round the moon: each part, its colour, and how far it lies towards the next beam.
_CROWN = (
    (v.Path.from_svg("M-5-112 0-156 5-112Z"), CREAM, 0),
    (paper.star(4, 6, 1.8).transformed(v.Transform.move(0, -162)), GOLD, 0),
    *((v.Path.from_svg("M-3-112 0-134 3-112Z"), MINT, n / 3) for n in (1, 2)),
    *((v.Path.circle((0, -139), 1.8), CREAM, n / 3) for n in (1, 2)),
)


def rays(f: v.Frame) -> v.Picture:
    """They turn by one beam in a loop, which brings them back to the same picture."""
    at, steps = np.tile(MOON, (_BEAMS, 1)), np.arange(_BEAMS) + f.phase
    return v.group(
        v.crowd(part, at, (steps + share) * 2 * np.pi / _BEAMS, color=color)
        for part, color, share in _CROWN
    )


@cache
def face() -> v.Picture:
    disc = v.Path.circle((0, 0), _RADIUS)
    craters = [(90, -4, 6), (78, -52, 5), (86, 24, 3), (52, -76, 7), (30, -90, 3), (70, 62, 4)]
    skin = v.group(
        v.shape(disc, fill="#c5d3dc"),
        v.circle((-9, 2), _RADIUS - 2, fill="#e4e6df"),
        v.circle((-16, 2), _RADIUS - 4, fill=v.radial_gradient((0, -20), 110, [WHITE, "#f6f0dc"])),
        [
            (v.circle((x, y), r, fill="#a9bccb"), v.circle((x - 1, y + 1), r - 1.3, fill="#d3dde0"))
            for x, y, r in craters
        ],
        paper.flecks(v.Bounds(-104, -104, 104, 104), 700, "#5a748c2a"),
    )
    picture = v.group(
        cut(paper.scallops(paper.around(_RADIUS + 6, 48)), BLUE, 2),
        v.circles(paper.around(_RADIUS + 5.5, 48, 0.5), 1.5, CREAM),
        cut(disc, CREAM),
        skin.clip(disc),
        paper.mirrored(_half_face()),
        _nose_and_mouth(),
        cut(paper.star(4, 11, 3.4), GOLD, 0.5).move(0, -70),
        v.circles([(-17, -70), (17, -70), (0, -88)], 1.8, RED),
        _cradle(),
    )
    return paper.pasted(picture.move(*MOON), v.Bounds(*MOON, *MOON).padded(148))


def _cradle() -> v.Picture:
    """The new moon, in gold, with the old moon in its arms."""
    outer, inner, shift = 132.0, 114.0, 33.0
    along = np.linspace(-1.95, 1.95, 27)
    # The hollow's distance from the centre, and so the crescent's middle and thickness.
    hollow = np.sqrt(inner**2 - (shift * np.sin(along)) ** 2) - shift * np.cos(along)
    middle = np.stack([-np.cos(along), np.sin(along)], axis=1) * ((outer + hollow) / 2)[:, None]
    thickness, is_bead = outer - hollow, np.arange(len(along)) % 2 == 0
    outline = paper.crescent(outer, inner, shift)
    gilding = v.group(
        v.shape(outline, fill=v.linear_gradient((-80, -120), (-40, 130), ["#fbd770", GOLD, AMBER])),
        v.shape(outline, stroke=RED, width=9),
        v.shape(outline, stroke=CREAM, width=5),
        v.circles(middle[is_bead], thickness[is_bead] / 22, RED),
        v.crowd(
            paper.star(8, 1, 0.42),
            middle[~is_bead],
            -along[~is_bead],
            0.3 * thickness[~is_bead] - 2,
            color=WHITE,
        ),
    )
    tilt = v.Transform.rotate(v.Turn.degrees(-38)) @ v.Transform.move(-6, 0)
    return v.group(cut(outline.transformed(tilt), GOLD, 2), gilding.clip(outline).transformed(tilt))


def _half_face() -> v.Picture:
    """The right half. The eye goes at (41, -12)."""
    return v.group(
        v.shape("M13-12C14-44 62-48 72-16C60-4 30-2 13-12Z", fill="#79aebb"),
        v.shape("M11-36C22-58 58-60 79-31C58-51 28-52 11-36Z", fill=INK),
        v.shape("M11-9C20-32 56-34 67-17L76-21C68 8 26 10 11-9Z", fill=INK),
        pen("M34 3l-1 5M45 3.5l1 5.500M55 1l3 5M64-4l4 4", INK, 1.3),
        cut(paper.scallops(paper.around(16, 12) + np.array((57, 36))), ROSE, 0.4),
        v.circle((57, 36), 9, fill="#e97f72"),
        v.circles(paper.around(13, 12, 0.5) + np.array((57, 36)), 0.9, WHITE),
    )


def _nose_and_mouth() -> v.Picture:
    return v.group(
        v.shape("M-11-36C-3-22-6 2-14 20C-18 30-8 33 0 35C-8 24 2-14-11-36Z", fill="#c5d3dc"),
        pen(
            "M-11-36C-3-22-6 2-13 19C-19 28-11 33-7 31C-3 37 4 37 8 31C13 33 18 28 14 22", INK, 1.7
        ),
        v.shape("M-11 76C-5 81 5 81 11 76C7 85-7 85-11 76Z", fill="#d8dfdc"),
        cut("M-27 53C-16 57 16 57 28 51C18 76-16 76-27 53Z", RED, 0.5),
        v.shape(
            "M-27 53C-16 53-9 42 0 49C9 42 16 52 28 51C16 60 6 58 0 60C-6 58-16 60-27 53Z",
            fill="#b5302c",
        ),
        pen("M-28 53C-16 60-6 58 0 60C6 58 16 60 29 51M-31 55l4-5M32 53l-4-5", INK, 1.5),
        pen("M-6 65C-2 66.500 3 66.500 7 65", ROSE, 1.8),
    )
