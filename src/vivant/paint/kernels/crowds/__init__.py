"""The crowd kernel: many copies of a few paths, each pixel shaded by the area that is covered.

    from_draws  a run of separate shapes and texts, as a crowd
    place      each member's matrix, box and ink
    tiles      each thread takes a tile and paints the members that reach it, in order:
      edges      transform their outlines, and trim large ones to the tile
      cells      cut the edges into pieces and add up their signed widths
      sums       sum down the columns for coverage
      bars       or, for a line, work coverage out from distances
      blend      mix the ink in
    tangled    members whose pose has no outline (see ../paths), each on its own

What limits a rasteriser on small shapes is mispredicted branches. So each stage is a short loop
over whole vectors (lanes), for several members at once, with no branch that depends on the shape.
"""

from vivant.paint.kernels.crowds.fill import fill_crowd

__all__ = ["fill_crowd"]
