"""The crowd kernel: many copies of a few paths, filled with exact-area antialiasing.

    outlines   each pose, flattened and freed of overlaps, once for each level of detail
    place      each member's matrix, box and ink
    tiles      each thread takes a tile and paints the members that reach it, in order:
      edges      transform the outline, and trim a large one to the tile
      cells      cut the edges into pieces and add up their signed widths
      blend      sum down the columns for coverage, and blend

The inner loops have no branch that depends on the shape, and work on whole vectors (`lanes`).
"""

from vivant.paint.crowds.fill import fill_crowd

__all__ = ["fill_crowd"]
