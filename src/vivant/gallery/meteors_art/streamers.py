"""The meteors' streamers, heads to the right, and the spark that lights on them."""

from collections.abc import Iterator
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
    PLUM,
    RED,
    ROSE,
    TEAL,
    WHITE,
    cut,
)

BOX = v.Box(330, 56)
# The ground, the ornament and its accent.
_PAPERS = (
    (RED, CREAM, GOLD),
    (GOLD, PLUM, WHITE),
    (TEAL, CREAM, ROSE),
    (ROSE, BLUE, RED),
    (PLUM, GOLD, ROSE),
    (AMBER, WHITE, PLUM),
)
DESIGNS = len(_PAPERS)
_HEAD = 306.0


def _girth(x: v.Floats) -> v.Floats:
    """Half the width of the body."""
    return 17 * v.ramp(x, 10, _HEAD) ** 1.1


def _ribbon(x: v.Floats, middle: v.Floats | float, half: v.Floats) -> v.Path:
    upper, lower = (np.stack([x, middle + side * half], axis=1) for side in (-1, 1))
    return v.Path.polygon(np.vstack([upper, lower[::-1]]))


@cache
def streamer(design: int) -> v.SourceLike:
    ground, ornament, accent = _PAPERS[design]
    x = np.linspace(2, _HEAD, 120)
    body = _ribbon(x, 0, _girth(x))
    picture = v.group(
        _tassels(accent, MINT if design % 2 else AMBER),
        cut(_ribbon(x, 0, _girth(x) + 2 * v.ramp(x, 0, 40)), CREAM),
        v.group(v.shape(body, fill=ground), _ornaments(design, ornament, accent)).clip(body),
        v.group(
            cut(paper.scallops(paper.around(18, 12)), CREAM),
            v.circle((0, 0), 16, fill=ground),
            cut(paper.star(8, 15, 6.5), WHITE, 0.4),
            v.circle((0, 0), 4, fill=ornament if design % 2 else accent),
        ).move(_HEAD, 0),
    )
    return v.image((picture.move(0, BOX.height / 2), BOX))


def _tassels(*colors: str) -> Iterator[v.Picture]:
    """A wavy strand on each side, and loose sequins beyond its end."""
    for side, color in zip((-1, 1), colors, strict=True):
        x = np.linspace(70 + 16 * side, _HEAD, 100)
        loose = v.ramp(x, _HEAD, x[0])
        middle = side * (16 + 3 * np.sin(np.pi * loose) - 3 * loose) + 4 * loose * np.sin(x / 11)
        yield cut(_ribbon(x, middle, 4.5 * (1 - loose) ** 0.6), color, 0.7)
        sequins = [(x[0] - 12 * n, middle[0] + 2 * np.sin(2 * n)) for n in (1, 2, 3)]
        yield v.circles(sequins, [2.2, 1.7, 1.2], color)


def _ornaments(design: int, color: str, accent: str) -> Iterator[v.Picture]:
    """One motif over and over, each as large as the body is wide where it lies."""
    dot = v.circle((0, 0), 0.2, fill=accent)
    motif = (
        v.group(
            v.shape("M-.7-1.100 0 0-.7 1.100H-.2L.5 0-.2-1.100Z", fill=color), dot.move(-0.45, 0)
        ),
        v.group(v.shape("M-.75 0 0-.95.75 0 0 .95Z", fill=color), dot),
        v.group(v.circle((0, 0), 0.62, fill=color), dot.scale(2), v.circle((0, 0), 0.16, fill=INK)),
        v.group(
            v.shape("M.6 0Q.3-.8-.6-.8Q-.3 0 .6 0Q.3.8-.6.8Q-.3 0 .6 0Z", fill=color),
            dot.move(-0.45, 0),
        ),
    )[design % 4]
    x = _HEAD - 28
    while (size := float(_girth(np.array(x)))) > 1.5:
        yield motif.scale(size).move(x, 0)
        x -= 1.45 * size


@cache
def spark() -> v.Picture:
    glow = v.radial_gradient((0, 0), 64, ["#ffd75e", "#ff9a2ecc", "#ff5a2a00"])
    picture = v.group(
        v.circle((0, 0), 64, fill=glow),
        v.shape(paper.star(12, 78, 26), fill="#ff7a2e").rotate(v.Turn.degrees(15)),
        v.shape(paper.star(12, 98, 20), fill="#ffb938"),
        v.shape(paper.star(12, 54, 15), fill="#ffeab8"),
        v.crowd(paper.star(4, 9, 3), paper.around(94, 12, 0.5), color="#ffb938"),
    )
    return paper.pasted(picture, v.Bounds(0, 0, 0, 0).padded(104))
