"""What a browser's canvas must paint as the CPU painter does, pixel for pixel.

The suite's own check lets an edge be jagged, or a blur lie a pixel aside.
"""

import numpy as np
from conformance.cases import BLUE, CORNERS, FAN, FLAG, MIDDLE, QUAD, RED, RIM, TURN, VEIL
from pixels import over

import vivant as v

SIZE = 64, 64
_SQUARE = v.rect(20, 20, 24, 24, fill=RED)
_TILE = np.full((8, 8, 4), (25, 50, 230, 255), dtype=np.uint8)
_SHEET = v.mesh(FLAG, CORNERS * (40.5, 30.5) + 10.25, CORNERS, QUAD)
_LOOP = [(4, 50), (40, 40), (46, 14), (22, 14), (28, 40), (70, 56)]

FINE_CASES = {
    "mesh": _SHEET,
    "mesh-past-every-side": _SHEET.scale(1.7, about=MIDDLE).rotate(TURN, about=MIDDLE),
    "mesh-mirrored": _SHEET.scale(-1, 1, about=MIDDLE),
    "mesh-fan": v.mesh(VEIL, [*RIM, (30.3, 33.6)], np.array([*RIM, MIDDLE]) / 64, FAN),
    "rope-over-itself": v.rope(VEIL, _LOOP, 9),
    "rope-thinner-than-a-pixel": v.rope(_TILE, _LOOP, 0.6),
    "image-between-pixels": v.image(_TILE, (10.5, 20.25), (30, 20.5)),
    "sprites-between-pixels": v.crowd(_TILE, [(10.5, 20.5), (40.25, 30.5)]),
    **{f"blur-{sigma}": _SQUARE.blur(sigma) for sigma in (0.6, 0.75, 1.5, 4, 6)},
    "glow-of-a-glow": v.group(v.rect(0, 0, *SIZE, fill=BLUE), _SQUARE.glow(3).glow(5)),
}


def check_finely(easel, name):
    shown = easel.paint(FINE_CASES[name], SIZE, "never")
    painted = v.rasterize(FINE_CASES[name], SIZE)
    for grey in 0, 255:
        assert np.abs(over(shown, grey) - over(painted, grey)).max() <= 12
