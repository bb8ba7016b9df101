"""Solids made of edges, a tour that draws one in a single stroke, and projections."""

from vivant.kit.wireframe.projection import Parallel, Perspective, Projection
from vivant.kit.wireframe.solids import (
    Wireframe,
    cube,
    dodecahedron,
    icosahedron,
    octahedron,
    prism,
    tetrahedron,
)

__all__ = [
    "Parallel",
    "Perspective",
    "Projection",
    "Wireframe",
    "cube",
    "dodecahedron",
    "icosahedron",
    "octahedron",
    "prism",
    "tetrahedron",
]
