"""The images that a notebook saves, as IPython's MIME bundles."""

import base64
import io
import math
from concurrent import futures
from contextlib import closing
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.errors import explain
from vivant.geometry.transform import IDENTITY
from vivant.live.watchdog import Watchdog
from vivant.paint.painters import rasterize
from vivant.paint.plan.reach import reach
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer
from vivant.picture.nodes import EVERYWHERE, Picture, group
from vivant.scene.run import Run
from vivant.scene.stage import Size

# Data by MIME type, and metadata.
Bundle: TypeAlias = tuple[dict[str, Any], dict[str, Any]]

# In CSS pixels, for the longer side. A larger picture is shrunk, and a speck is enlarged.
_LARGEST, _SPECK, _ENLARGED = 720, 8, 128
_MARGIN = 4
# The part that is shown of a picture that fills the plane, as a field with no size does.
_ENDLESS = 480, 270
# Pixels for each CSS pixel, so that a picture is sharp on any display.
_DENSITY = 2
_LONGEST_STILL = 960
# Kept paint and most simulations have little to show at 0.
_USUAL_TIME = 1.0
# Seconds of work for each second of the scene, after which the still is given up.
_LONGEST_WAIT = 8.0
# Past this many bytes of PNG, an opaque still is a JPEG.
_HEAVY = 100_000
# Ink lighter than this share of white is lost on a light page.
_PALE = 0.85


def picture_still(picture: Picture) -> Bundle:
    """All of a picture's ink, wherever it lies."""
    bounds = reach(group(picture), IDENTITY)
    if max(bounds[:2]) <= EVERYWHERE.x / 2 and -EVERYWHERE.x / 2 <= min(bounds[2:]):
        bounds = 0, 0, *_ENDLESS
    longest = max(bounds[2] - bounds[0], bounds[3] - bounds[1])
    if not 0 < longest < math.inf:
        return {"text/plain": "<empty picture>"}, {}
    k = _DENSITY * (_ENLARGED if longest < _SPECK else min(longest, _LARGEST)) / longest
    # A whole shift keeps edges on the pixels where they would be in a scene.
    left, top = math.floor(k * bounds[0]), math.floor(k * bounds[1])
    size = math.ceil(k * bounds[2]) - left + 1, math.ceil(k * bounds[3]) - top + 1
    image = Image.fromarray(rasterize(group(picture).scale(k).move(-left, -top), size))
    # The bounds allow for the worst that a stroke or a crowd could do.
    ink = image.getbbox()
    if ink is None:
        return {"text/plain": "<empty picture>"}, {}
    margin = _DENSITY * _MARGIN
    image = image.crop((ink[0] - margin, ink[1] - margin, ink[2] + margin, ink[3] + margin))
    return _bundle(image, _DENSITY, "<picture>")


def scene_still(run: Run, t: float | None) -> Bundle:
    """The frame at `t` seconds, or at a telling time. Of a scene that fails, only the cause."""
    length = run.stage.loop or run.stage.duration or math.inf
    k = min(_LONGEST_STILL / max(run.size), 1)
    run.size = max(round(k * run.size[0]), 1), max(round(k * run.size[1]), 1)
    t = min(_USUAL_TIME, length / 4) if t is None else t
    run.step_at(t)  # A bad time is the caller's mistake, and raises.
    with closing(Watchdog()) as watchdog:
        renderer = SceneRenderer(run)
        try:
            job = watchdog.start(partial(renderer.frame, t))
            # A long way to the still is no sign of a scene that is stuck.
            while not futures.wait([job], _LONGEST_WAIT * max(t, 1)).done:
                if stuck := watchdog.where():
                    return {"text/plain": str(stuck)}, {}
            frame = job.result()
        except (Exception, SystemExit) as error:
            return {"text/plain": str(explain(error))}, {}
    return _bundle(Image.fromarray(straighten(frame)), 1, repr(run.scene))


def data_url(bundle: Bundle) -> str:
    """Of the bundle's image. It is empty if there is none."""
    images = (f"data:{kind};base64,{bundle[0][kind]}" for kind in bundle[0] if "image/" in kind)
    return next(images, "")


def as_html(bundle: Bundle) -> Bundle:
    """The image in an element that has its width."""
    for kind, hints in bundle[1].items():
        if kind.startswith("image/"):
            return {"text/html": f'<img src="{data_url(bundle)}" width="{hints["width"]}">'}, {}
    return bundle


def fallback_html(still: str, size: Size) -> str:
    """An output to go before a widget's, which shows only where that one shows nothing.

    Most viewers fall back on the image in the widget's own output. JupyterLab without the kernel
    says "model not found" instead, nbconvert's page needs scripts from the internet, and a box has
    no image at all.
    """
    own = ".jp-OutputArea-child:has(.vv-fallback)"
    needed = f"{own}:has(~ * .jupyter-widgets):not(:has(~ * .vv-widget))"
    return (
        f"<style>{own} {{ display: none }}\n"
        f"{needed} {{ display: table }}\n"
        f"{needed} .vv-fallback {{ display: block !important }}\n"
        f"{needed} ~ * .jupyter-widgets:not(:has(*)) {{ display: none }}</style>"
        f'<div class="vv-fallback" style="display: none">'
        f'<img src="{still}" width="{size[0]}" alt="" style="background: white">'
        '<p style="margin: 4px 0; font-size: 12px; opacity: 0.7">Run the cell to play it.</p></div>'
    )


def _bundle(image: Image.Image, density: int, text: str) -> Bundle:
    pixels = np.asarray(image)
    is_opaque = bool(pixels[..., 3].min() == 255)
    kind, stream = "image/png", io.BytesIO()
    image.save(stream, "PNG")
    if is_opaque and stream.tell() > _HEAVY:
        kind, stream = "image/jpeg", io.BytesIO()
        image.convert("RGB").save(stream, "JPEG", quality=90, subsampling=0)
    hints: dict[str, Any] = {"width": math.ceil(image.width / density)}
    data = {kind: base64.b64encode(stream.getvalue()).decode(), "text/plain": text}
    # Jupyter looks for this under the type, and at the top.
    backing = {} if is_opaque else {"needs_background": "dark" if _is_pale(pixels) else "light"}
    return data, {kind: hints | backing, **backing}


def _is_pale(pixels: NDArray[np.uint8]) -> bool:
    alpha = pixels[..., 3].astype(np.float32)
    return bool((pixels[..., :3].min(axis=2) * alpha).sum() > _PALE * 255 * alpha.sum())
