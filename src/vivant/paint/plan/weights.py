"""How much memory a picture holds on to, for caches that are bounded in bytes."""

from vivant.geometry.path import Path
from vivant.picture.assets import Bitmap
from vivant.picture.effects import Clip
from vivant.picture.nodes import Crowd, Drawing, Field, Group, Image, Mesh, Shape, Text

# A node with its fields and its place in a cache, rounded up.
_NODE_BYTES = 1024
_MEMBER_BYTES = 60


def weight_of(value: object) -> int:
    """An upper estimate of the bytes in a picture, a source or a path."""
    match value:
        case Shape(outline):
            return weight_of(outline)
        case Path():  # It keeps its content twice, for hashing.
            return _NODE_BYTES + 2 * (value.points.nbytes + value.verbs.nbytes)
        case Group(children):
            held = [it.path for it in value.effects if isinstance(it, Clip)]
            masks = [picture for effect in value.effects for picture in effect.pictures]
            return _NODE_BYTES + sum(map(weight_of, (*held, *masks, *children)))
        case Crowd(poses, at):
            return _MEMBER_BYTES * len(at) + sum(map(weight_of, poses))
        case Mesh(source, vertices, _, triangles):
            return weight_of(source) + 2 * vertices.nbytes + triangles.nbytes
        case Image(inner) | Drawing(inner):
            return weight_of(inner)
        case Field():
            return weight_of(value.under) + len(value.inputs) + sum(map(len, value.arrays))
        case Bitmap(pixels):
            return _NODE_BYTES + pixels.nbytes
        case Text(string):
            return _NODE_BYTES + 4 * len(string)
    return _NODE_BYTES
