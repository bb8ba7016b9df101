"""The picture that shows until the scene is live, and stays if it cannot be."""

import io
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.export.poster import best_of, candidate_frames, thumbnail_size
from vivant.export.spec import as_time
from vivant.geometry.box import Box
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer
from vivant.picture.color import Color
from vivant.scene.run import Run
from vivant.scene.stage import Size

# What a 9 Mbit/s line carries while the requests for the code are on their way.
_MOST_BYTES = 60_000
_LONGEST_POSTER, _MOST_PIXELS = 1600, 1600 * 900
_QUALITIES = (85, 70, 50)
# Seconds: how far to look into a scene that has no length, and what kept paint needs to build up.
_OPENING = 3.0
# Steps: how far to look into one that must pass through them all.
_MOST_STEPS = 600
# Width over height, for a scene that adapts: a phone, a tablet, a square, a screen, two banners.
_RATIOS = (0.52, 0.75, 1.15, 1.78, 2.7, 4.2)
# A poster serves for a shape that is within this factor of its own.
_NEAR_RATIO = 1.2


@dataclass(frozen=True)
class Poster:
    ratio: float
    opaque: bytes
    clear: bytes  # without the backdrop


@dataclass(frozen=True)
class Posters:
    t: float
    shapes: list[Poster]  # the run's own comes first
    tone: Color | None  # the mean colour, if it is opaque


def make_posters(run: Run, t: float | None = None) -> Posters:
    """The frame at `t` seconds, or else one worth seeing, as WebP at up to twice the run's size.

    A scene that adapts gets several shapes, so that it goes live at the scale of its poster.
    """
    k = min(2, _LONGEST_POSTER / max(run.size))
    size = max(1, round(k * run.size[0])), max(1, round(k * run.size[1]))
    t = _best_moment(run) if t is None else as_time("poster", t)
    pixels = straighten(_renderer(run, size, run.opening_box, is_transparent=False).frame(t))
    mean = Color(*(pixels.mean(axis=(0, 1)) / 255).tolist())

    def poster(size: Size, box: Box, opaque: NDArray[np.uint8] | None = None) -> Poster:
        if opaque is None:
            opaque = straighten(_renderer(run, size, box, is_transparent=False).frame(t))
        clear = straighten(_renderer(run, size, box, is_transparent=True).frame(t))
        encoded = _webp(opaque)
        is_same = np.array_equal(opaque, clear)
        return Poster(round(size[0] / size[1], 3), encoded, encoded if is_same else _webp(clear))

    shapes = [poster(size, run.opening_box, pixels)]
    if run.stage.fit == "adapt" and not run.timeline.end:
        for ratio in _RATIOS:
            if abs(math.log(ratio / shapes[0].ratio)) > math.log(_NEAR_RATIO):
                height = math.sqrt(min(size[0] * size[1], _MOST_PIXELS) / 2 / ratio)
                other = max(1, round(height * ratio)), max(1, round(height))
                shapes.append(poster(other, run.stage.box_for(other)))
    return Posters(t, shapes, mean if mean.a == 1 else None)


def _best_moment(run: Run) -> float:
    """The opening, where that will do, since the scene then goes live with no jump."""
    stage = run.stage
    length = stage.duration or stage.loop or _OPENING
    if not stage.clear:
        return min(stage.duration or _OPENING, _MOST_STEPS / stage.rate)
    steps = min(round(length * stage.rate), _MOST_STEPS if run.scene.remembers else math.inf)
    times = [step / stage.rate for step in candidate_frames(max(int(steps), 1), ends=False)]
    renderer = _renderer(run, thumbnail_size(run.size), run.opening_box, is_transparent=False)
    return times[best_of([renderer.frame(t).copy() for t in times])]


def _renderer(run: Run, size: Size, box: Box, is_transparent: bool) -> SceneRenderer:
    scene = replace(run.scene, stage=run.stage.without_backdrop() if is_transparent else run.stage)
    own = Run(scene, size=size, seed=run.seed, pointer=run.script, events=run.timeline, box=box)
    return SceneRenderer(own)


def _webp(pixels: NDArray[np.uint8]) -> bytes:
    """Quality gives way first, and then size."""
    image = whole = Image.fromarray(pixels)
    qualities = list(_QUALITIES)
    while True:
        stream, quality = io.BytesIO(), qualities[0]
        image.save(stream, "WEBP", quality=quality, alpha_quality=quality, method=2)
        if stream.tell() <= _MOST_BYTES:
            return stream.getvalue()
        if len(qualities) > 1:
            del qualities[0]
        else:
            # A smaller picture takes more bytes for each pixel, so its area must fall further.
            k = 0.97 * (_MOST_BYTES / stream.tell()) ** 0.7
            size = max(1, int(k * image.width)), max(1, int(k * image.height))
            image = whole.resize(size, Image.Resampling.LANCZOS)
