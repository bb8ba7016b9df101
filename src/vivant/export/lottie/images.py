"""Embedded images. Each is written once, for its largest showing, and only as far as it shows."""

import base64
import io
from dataclasses import dataclass, field

import PIL.Image
from PIL.Image import Resampling

from vivant.export.lottie.layers import IMAGE, Assembly, Item, Layer
from vivant.export.lottie.properties import Json, fixed
from vivant.export.tracks.channels import Span
from vivant.geometry.transform import Transform
from vivant.paint.vector.images import MOVING_BLEED, OVERSAMPLING, encode
from vivant.paint.vector.visibility import Visibility
from vivant.picture.nodes import Source


@dataclass
class _Entry:
    """Its layers share `content` and `transform`, which are filled in once it is encoded."""

    content: Json = field(default_factory=lambda: {"ty": IMAGE})
    transform: Json = field(default_factory=dict)
    scale: float = 1e-9


class Images:
    def __init__(self, visibility: Visibility) -> None:
        self._visibility = visibility
        self._entries: dict[tuple[Source, bool], _Entry] = {}

    def layer(self, source: Source, scale: float, smooth: bool = True) -> list[Item]:
        """In the source's units."""
        if self._visibility.of_source(source) is None:
            return []
        entry = self._entries.setdefault((source, smooth), _Entry())
        # Players smooth every image, so square pixels need more to keep their edges.
        entry.scale = max(entry.scale, scale if smooth else OVERSAMPLING * scale)
        return [Layer(entry.content, transforms=(entry.transform,))]

    def encode(self, assembly: Assembly, span: Span) -> None:
        """Call this after the last `layer`, and before any is assembled."""
        for (source, smooth), entry in self._entries.items():
            levels = self._visibility.of_source(source)
            assert levels is not None
            enlarge = Resampling.BILINEAR if smooth else Resampling.NEAREST
            data, kind, area = encode(
                source, entry.scale, levels, bleed=MOVING_BLEED, enlarge=enlarge
            )
            with PIL.Image.open(io.BytesIO(data)) as image:
                width, height = image.size
            address = f"data:{kind};base64,{base64.b64encode(data).decode()}"
            asset = {"w": width, "h": height, "u": "", "p": address, "e": 1}
            entry.content["refId"] = assembly.add_asset(asset)
            fit = Transform(area.width / width, 0, 0, area.height / height, area.left, area.top)
            entry.transform.update(fixed(span, fit, entry.scale))
