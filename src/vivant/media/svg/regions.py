"""The boxes that filters, masks and clips are measured by."""

from xml.etree.ElementTree import Element

from vivant.geometry.box import Bounds, Box
from vivant.geometry.extent import mapped
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.svg import paints, values
from vivant.media.svg.css import Style
from vivant.media.svg.document import Document, Unsupported
from vivant.picture.artwork import NOTHING, Part
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Group, Image, Shape, Text
from vivant.picture.operations.walk import walk


def server_of(
    document: Document, name: str, tag: str, element: Element, style: Style
) -> Element | None:
    """What a property refers to. As in browsers, a reference to anything else is ignored."""
    link = values.link(style.get(name, ""))
    server = document.target(link[0], element) if link else None
    return server if server is not None and server.tag == tag else None


def region_of(document: Document, server: Element, part: Part | None, view: Box) -> Bounds:
    """The box that a filter or a mask is cut to."""
    style = document.style_in_place(server)
    space = units(style.get(f"{server.tag}Units", "objectBoundingBox"), part)
    view = view if space is IDENTITY else Box(1, 1)
    x, y = (values.length(style, name, view, "-10%") for name in "xy")
    width, height = (values.length(style, name, view, "120%") for name in ("width", "height"))
    if min(width, height) <= 0 or not space.determinant or style.get("href"):
        raise Unsupported
    return Bounds(*mapped((x, y, x + width, y + height), space))


def box_of(part: Part) -> Bounds:
    """SVG's bounding box: of the geometry alone."""
    outlines = (Shape(path, None, None).transformed(place) for path, place in part.outlines)
    return Group(tuple(outlines)).bounds if part.outlines else part.picture.bounds


def units(name: str | None, part: Part | None) -> Transform:
    """The space that an attribute such as `maskUnits` names."""
    if name != "objectBoundingBox":
        return IDENTITY
    if part is None:
        raise Unsupported
    for node in walk(part.picture):  # These count towards the box, and have no outlines here.
        if node is NOTHING or isinstance(node, Text):
            raise Unsupported
        if isinstance(node, Image) and (part.outlines or not isinstance(node.source, Bitmap)):
            raise Unsupported
    return paints.unit_square_to(box_of(part))
