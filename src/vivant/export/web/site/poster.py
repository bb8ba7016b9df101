"""The picture that shows until the scene is live, and stays if it cannot be."""

import io
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer
from vivant.picture.color import Color
from vivant.scene.run import Run

# With the page and its script, this stays under 150 kB.
_MOST_BYTES = 80_000
_LONGEST_POSTER = 1600
_QUALITIES = (85, 70, 50)
# Seconds to try in turn, for a scene that opens on nothing.
_TIMES = (0.0, 1.0, 3.0)


@dataclass(frozen=True)
class Posters:
    t: float
    whole: bytes
    clear: bytes | None  # without the background, where the scene has one
    tone: Color | None  # its mean colour, if it is opaque


def make_posters(run: Run) -> Posters:
    """The opening frame, or the first worth seeing, as WebP at up to twice the run's size."""
    k = min(2, _LONGEST_POSTER / max(run.size))
    size = max(1, round(k * run.size[0])), max(1, round(k * run.size[1]))
    stage = run.stage

    def camera(background: bool) -> SceneRenderer:
        scene = replace(run.scene, stage=stage if background else replace(stage, background=None))
        return SceneRenderer(
            Run(
                scene,
                size=size,
                seed=run.seed,
                pointer=run.script,
                events=run.timeline,
                box=run.world.box,
            )
        )

    whole = camera(background=True)
    # Kept paint takes a while to build up.
    for t in _TIMES if stage.clear else _TIMES[-1:]:
        pixels = straighten(whole.frame(t))
        if (pixels != pixels[0, 0]).any():
            break
    clear = stage.background and _webp(straighten(camera(background=False).frame(t)))
    mean = Color(*(pixels.mean(axis=(0, 1)) / 255).tolist())
    return Posters(t, _webp(pixels), clear, mean if mean.a == 1 else None)


def _webp(pixels: NDArray[np.uint8]) -> bytes:
    image = Image.fromarray(pixels)
    while True:
        for quality in _QUALITIES:
            stream = io.BytesIO()
            image.save(stream, "WEBP", quality=quality, alpha_quality=quality, method=2)
            if stream.tell() <= _MOST_BYTES:
                return stream.getvalue()
            if stream.tell() > 2 * _MOST_BYTES:
                break
        smaller = max(1, image.width * 2 // 3), max(1, image.height * 2 // 3)
        image = image.resize(smaller, Image.Resampling.LANCZOS)
