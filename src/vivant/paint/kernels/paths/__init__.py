"""Paths as polygons, for the kernels that fill them.

flatten    curves to polygons
overlaps   the boundary of a polygon that crosses itself
outlines   the poses of crowds, through those two, at each level of detail
scanlines  the coverage of a long path, in time that is linear however often it crosses itself
"""
