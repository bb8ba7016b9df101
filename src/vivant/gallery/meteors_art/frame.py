"""The card's border and its title."""

from functools import lru_cache

import numpy as np

import vivant as v
from vivant.gallery.meteors_art import paper
from vivant.gallery.meteors_art.paper import CARD, CREAM, GOLD, INK, RED, SAND, TEAL, cut, pen

# From the card's edge to the band, and to the window.
_MARGIN, _WINDOW = 8, 24
_TITLE_SIZE = 15.0
# About the width of a spaced capital, in ems. A title too long for the banner is set smaller.
_LETTER_WIDTH, _LONGEST_TITLE = 0.78, 520


@lru_cache(maxsize=4)
def border(title: str) -> v.Picture:
    outside = _inset(-10)
    beads = _along(_MARGIN + 6.5, 16)
    corner = v.group(
        cut(paper.scallops(paper.around(24, 16)), CREAM),
        v.circle((0, 0), 21, fill=INK),
        v.shape(paper.crescent(17, 14, 7), fill=GOLD).rotate(v.Turn.degrees(-38)),
        v.shape(paper.star(4, 8, 2.6), fill=CREAM).move(4, -3),
    )
    picture = v.group(
        cut(
            v.Path.join(outside, paper.scallops(_along(_WINDOW + 5, 12), 0.5), even_odd=True),
            CREAM,
            1.4,
        ),
        v.shape(_inset(_MARGIN + 6.5), stroke=RED, width=13),
        [pen(_inset(depth), INK, 1) for depth in (_MARGIN, _MARGIN + 13)],
        v.crowd(
            [paper.star(4, 5.2, 2), v.Path.circle(r=1.9)],
            beads,
            pose=np.arange(len(beads)) % 2,
            color=[(CREAM, GOLD)[n % 2] for n in range(len(beads))],
        ),
        [corner.move(x, y) for x in (30, CARD.width - 30) for y in (30, CARD.height - 30)],
        _banner(title).move(CARD.width / 2, CARD.height - 33) if title.strip() else None,
    )
    return paper.pasted(picture, v.Bounds(0, 0, *CARD))


def _inset(depth: float) -> v.Path:
    return v.Path.rect(depth, depth, CARD.width - 2 * depth, CARD.height - 2 * depth)


def _along(depth: float, spacing: float) -> v.Floats:
    """Points about `spacing` apart, clockwise round the card, an even number on each side."""
    corners = _inset(depth).points
    sides = zip(corners, np.roll(corners, -1, axis=0), strict=True)
    return np.vstack(
        [np.linspace(a, b, 2 * round(abs(b - a).max() / spacing / 2), False) for a, b in sides]
    )


def _banner(title: str) -> v.Picture:
    # Spacing would break the joins and marks of other scripts.
    words = " ".join(title.upper()) if title.isascii() else title.upper()
    width = len(title) * _TITLE_SIZE * _LETTER_WIDTH
    size, half = _TITLE_SIZE * min(1, _LONGEST_TITLE / width), min(width, _LONGEST_TITLE) / 2 + 34
    tail = v.group(
        cut("M-20-9H34L22 5 34 19H-20Z", SAND), v.shape("M-20 19 0 13H-20Z", fill="#8c6a45")
    )
    return v.group(
        paper.mirrored(tail.move(half, 0)),
        cut(v.Path.rect(-half, -16, 2 * half, 30), CREAM, 1.2),
        v.rect(3 - half, -13, 2 * half - 6, 24, stroke=INK, width=0.8),
        paper.mirrored(v.shape(paper.star(4, 6, 2), fill=TEAL).move(half - 16, -1)),
        v.text(words, (0, size / 3 - 1), size, INK, "Source Sans Pro Bold", "center"),
    )
