"""Still SVG: the display list as elements."""

import math
from collections.abc import Iterator
from itertools import groupby

from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.display_list import Draw, Item, Layer
from vivant.paint.plan.lowering import Compositing
from vivant.paint.svg.document import Document
from vivant.paint.svg.elements import Element, label_elements, layer_element
from vivant.paint.vector.lowering import Features, contents, plan_still
from vivant.picture.nodes import Picture
from vivant.scene.sizes import Paper
from vivant.scene.stage import Size

# Each tint of an image takes a filter. Viewers crawl with many more than this.
_FEATURES = Features(addition=True, filters=True, most_tints=256, heaviest_symbol=math.inf)


def to_svg(
    picture: Picture, size: Size, *, metadata: str | None = None, paper: Paper | None = None
) -> str:
    """A document of a picture whose units are pixels. `metadata` is the recipe's text."""
    layers, visibility = plan_still(picture, size, _FEATURES)
    document, body = Document(size, _FEATURES, visibility), ""
    for name, items in layers:
        markup = document.write(Element("g", {}, tuple(_elements(items, IDENTITY))), 1.0)
        body += document.layer(name, markup) if name and markup else markup
    body += document.write(Element("g", {}, tuple(label_elements(picture))), 1.0)
    return document.finish(body, metadata, paper)


def _elements(items: list[Item], parent: Transform) -> Iterator[Element]:
    """For a parent with this transform to pixels. Plain neighbours in one place share a group."""
    back = parent.inverse()
    for shared, run in groupby(items, _shared_transform):
        for item in run:
            place = IDENTITY if item.transform == parent else back @ item.transform
            if isinstance(item, Layer):
                inside, mask = (tuple(_elements(it, item.transform)) for it in contents(item))
                yield layer_element(item.effects, place, inside, mask)
            elif shared is None:
                effects = Compositing((item.node,), opacity=item.alpha, mode=item.mode)
                yield layer_element(effects, place, effects.children, ())
            else:
                others = (it.node for it in run if isinstance(it, Draw))
                yield Element("g", {"transform": place}, (item.node, *others))


def _shared_transform(item: Item) -> Transform | None:
    is_plain = isinstance(item, Draw) and item.alpha == 1 and item.mode == "normal"
    return item.transform if is_plain else None
