"""The five things that a pen can do. Stored and packed paths use these codes."""

import numpy as np

MOVE, LINE, QUAD, CUBIC, CLOSE = range(5)
POINTS_OF_VERB = np.array([1, 1, 2, 3, 0], dtype=np.int64)
