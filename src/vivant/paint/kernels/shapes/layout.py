"""The tables and buffers that the stages of the shape kernel agree on."""

from typing import NamedTuple

from vivant.paint.kernels.arrays import Doubles, Ints, Shorts, Singles

# Columns of a command. Its outline is a range of the run's verbs and points, scaled and then moved.
FIRST_VERB, LAST_VERB, FIRST_POINT, LAST_POINT, EVEN_ODD, X, Y, ACROSS, DOWN = range(9)
MATRIX, SCISSOR = 9, 15
ROLE, RED, GREEN, BLUE, ALPHA, MODE, WIDTH, CAP, JOIN, MITER_LIMIT, SIGMA = range(19, 30)
COLUMNS = 30
# A shape is painted on the target, or on the layer that the next TINTED or RECOLORED command
# composites. The outline of such a command is its clip, and its SIGMA is in pixels.
ON_TARGET, ON_LAYER, TINTED, RECOLORED = range(4)
# In place of a blend mode: a gradient that covers or adds. Its row of `Gradients.places` is in RED.
GRADIENT, ADDED_GRADIENT = -1, -2
# In the order of `Cap` and `Join`.
BUTT, ROUND, SQUARE = MITER, _, BEVEL = range(3)
# The unit square's verbs come first. Upright, it needs no edges.
SQUARE_VERBS = 5
# Then come those of a line, and up to here those of the unit circle.
CIRCLE_VERBS = 17

# Columns of `Placed.boxes`, after the four sides. LAYER is the command that composites its layer.
# MARGIN is how far a layer's blur reaches.
FIRST_EDGE, LAST_EDGE, LAYER, FORM, MARGIN = range(4, 9)
EDGES, UPRIGHT, DISC = range(3)
WIDEST_MARGIN = 24
# Edges whose rows are tested at a time.
SCAN = 32


class Placed(NamedTuple):
    """Commands in pixels.

    An upright rectangle's only edge holds its four sides, and a disc's its centre and radius.
    """

    boxes: Ints
    alphas: Doubles
    edges: Doubles  # Rows of x0, y0, x1, y1.
    rows: Shorts  # The first row of each edge, and then the last + 1.


class Gradients(NamedTuple):
    ramps: Singles  # End to end.
    places: (
        Doubles  # The way from pixels to a ramp, its first row, its last + 1, and if it is radial.
    )
