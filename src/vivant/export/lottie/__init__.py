"""Lottie: JSON that keeps to the published specification, so that players in apps take it."""

import json
import re
from collections.abc import Iterable, Sequence

import numpy as np

import vivant
from vivant.export.formats import QUALITY_MARKS, USUAL_QUALITY
from vivant.export.lottie.images import Images
from vivant.export.lottie.layers import Assembly
from vivant.export.lottie.lowering import LottieLowering
from vivant.export.lottie.writing import Writer
from vivant.export.poster import best_frame
from vivant.export.tracks import Recording
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size

# The specification's version, and that of the exporter whose files players expect it to look like.
_SPECIFICATION, _BODYMOVIN = 10000, "5.12.0"
# At each of the marks of `quality`: how near "screen" must come to "add" to stand in for it.
_DECIBELS = (20, 24, 28, 55)
_WHOLE = re.compile(r"\.0(?=[,\]}])")


def lottie(
    pictures: Iterable[Picture],
    size: Size,
    fps: float,
    *,
    metadata: str | None = None,
    quality: int = USUAL_QUALITY,
    posters: Sequence[int] = (0,),
) -> str:
    """An animation of these frames, whose units are pixels. `metadata` is the recipe's JSON.

    Frames are taken one at a time. The first that the format cannot hold raises `VivantError`.
    `quality`, from 1 to 100, says how closely tracks are followed. The best of the frames
    `posters` gets the marker that players show under reduced motion.
    """
    recording = Recording(size, fps, "Lottie", flips_images=False)
    lowering = LottieLowering(recording, float(np.interp(quality, QUALITY_MARKS, _DECIBELS)))
    stills = {}
    for frame, picture in enumerate(pictures):
        recording.add(picture, lowering.lower)
        if frame in posters:
            stills[frame] = picture
    root, span = recording.finish(quality)
    assembly, images = Assembly(size, span.count), Images(recording.visibility)
    items = Writer(recording, fps, assembly, images).write(root, span, 1.0)
    images.encode(assembly, span)
    layers = assembly.composition(items)
    head = {"v": _BODYMOVIN, "ver": _SPECIFICATION, "fr": round(fps, 9), "ip": 0, "op": span.count}
    head |= {"w": size[0], "h": size[1]}
    about = f'"g":"Vivant {vivant.__version__}"' + (f',"recipe":{metadata}' if metadata else "")
    marker = {"cm": "reduced motion", "tm": best_frame(stills, posters, size), "dr": 0}
    body = {"markers": [marker], "assets": assembly.assets, "layers": layers}
    return f'{_text(head)[:-1]},"meta":{{{about}}},{_text(body)[1:]}\n'


def _text(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), allow_nan=False, check_circular=False)
    return _WHOLE.sub("", text)
