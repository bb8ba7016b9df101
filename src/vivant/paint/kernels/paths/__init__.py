"""Paths as polygons, for the kernels that fill them.

flatten    curves to polygons
overlaps   the boundary of a polygon that crosses itself
simplify   fewer edges for a boundary that is shown small
outlines   the poses of crowds, through those three, at each level of detail
windings   coverage by sampling, in time that is linear however often a polygon crosses itself
scanlines  the coverage of a long path, that way
"""
