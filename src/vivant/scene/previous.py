"""`f.previous`: the paint that a scene with `clear=False` has kept so far, as an image."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.picture.nodes import Drawing, Image, Shape
from vivant.picture.outlines import Rect

if TYPE_CHECKING:
    from vivant.scene.run import Run


class _InBrowser:
    """A browser keeps the paint itself. No two are equal, since it changes with every step."""

    def pack(self, packer: Any) -> int:
        packer.extension("previous.js")
        return 1  # It is let go after its step.


def previous_paint(run: Run | None) -> Image:
    """It lies on the output's own pixels, so that painting it again blurs nothing."""
    if run is None or run.stage.clear:
        raise VivantError(
            "`f.previous` is the paint of the last step, which this scene does not keep. "
            "Give it `clear=False`, as in @v.animation(clear=False)."
        )
    run.has_feedback = True
    (k, _, _, _, x, y), (width, height) = run.viewport, run.world.box
    left, top = max(round(x), 0), max(round(y), 0)
    right = max(min(round(x + k * width), run.size[0]), left + 1)
    bottom = max(min(round(y + k * height), run.size[1]), top + 1)
    size = Box(right - left, bottom - top)
    if run.read_paint is None or run.is_stepping:
        bare = Shape(Rect(0.0, 0.0, size.width, size.height), run.stage.background, None)
        source: Any = Drawing(bare, size, _InBrowser())
    else:
        source = run.read_paint((left, top, right, bottom))
    return Image(source, ((left - x) / k, (top - y) / k), Box(size.width / k, size.height / k))
