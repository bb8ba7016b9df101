"""Vivant: living pictures. Write a scene once, and get a window, a page, an SVG or a video."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

# `python -m vivant` puts the user's folder first, where a scene called random.py breaks NumPy.
if sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] == __name__ and not sys.flags.safe_path:
    del sys.path[0]

from vivant import advice, reads
from vivant.errors import VivantError, did_you_mean
from vivant.geometry import easing
from vivant.geometry.angle import Bearing, Turn, require_bearing, require_turn
from vivant.geometry.arrays import Floats, Point, PointLike, install_copier
from vivant.geometry.box import Bounds, Box
from vivant.geometry.easing import ease, ease_in, ease_out, ramp, wave
from vivant.geometry.noise import install_compiled, noise
from vivant.geometry.path import Path
from vivant.geometry.timing import spring, stagger
from vivant.geometry.transform import Transform
from vivant.media.local import LocalMedia
from vivant.picture.color import Color, ColorLike, hsl
from vivant.picture.color import as_color as color
from vivant.picture.constructors.crowds import circles, crowd, lines, polylines
from vivant.picture.constructors.images import SourceLike, image, mesh
from vivant.picture.constructors.shapes import (
    arc,
    circle,
    ellipse,
    line,
    polygon,
    polyline,
    rect,
    shape,
)
from vivant.picture.constructors.text import text
from vivant.picture.display import install_formatter
from vivant.picture.fields.lookup import colormap, sample
from vivant.picture.fields.recording import field
from vivant.picture.media import install
from vivant.picture.nodes import Picture, Pictures, echo, group
from vivant.picture.operations.mixing import mix, tween
from vivant.picture.style import FillLike, linear_gradient, radial_gradient
from vivant.picture.video import Video, video
from vivant.scene.input.pointers import Pointer
from vivant.scene.input.sound import Sound
from vivant.scene.inset import inset
from vivant.scene.keepers import Keeper, install_keepers
from vivant.scene.moments import Frame, Tick
from vivant.scene.params import param
from vivant.scene.run import Run
from vivant.scene.scenes import Scene, animation
from vivant.scene.simulation import Simulation

if TYPE_CHECKING:
    from vivant.export.render import render
    from vivant.export.web import web
    from vivant.hosts.notebook import widget
    from vivant.hosts.starter import new
    from vivant.hosts.studio import studio
    from vivant.hosts.window import play
    from vivant.loading import load
    from vivant.paint.painters import rasterize
    from vivant.picture.artwork import load_layers, load_svg
    from vivant.picture.constructors.rope import rope

__version__ = "0.1.0"


def _show_in_notebook(value: Any) -> Any:
    from vivant.hosts.notebook import mimebundle

    return mimebundle(value)


def _compiled_noise(axes: list[Floats], seed: int, octaves: int) -> Floats:
    from vivant.paint.kernels.fields.noise import compiled_noise

    return compiled_noise(axes, seed, octaves)


def _copy_within(source: Any, copy: Any, low: float, high: float) -> bool:
    from vivant.paint.kernels.copying import copy_within

    return copy_within(source, copy, low, high)


class _CpuKeepers:
    def keeper_for(self, run: Run, name: str) -> Keeper:
        from vivant.paint.kept import KeptPaint

        return KeptPaint(run)


install(LocalMedia())
install_keepers(_CpuKeepers())
install_formatter(_show_in_notebook)
# From now on, since a script reads files before it defines its scene. A page has nothing to guard.
if sys.platform != "emscripten":
    reads.listen()
    install_compiled(_compiled_noise)
    install_copier(_copy_within)

# Loaded on first use, so that `import vivant` needs NumPy alone and works in the browser.
_LAZY = {
    "load": "loading",
    "load_layers": "picture.artwork",
    "load_svg": "picture.artwork",
    "new": "hosts.starter",
    "play": "hosts.window",
    "rasterize": "paint.painters",
    "render": "export.render",
    "rope": "picture.constructors.rope",
    "studio": "hosts.studio",
    "web": "export.web",
    "widget": "hosts.notebook",
}

__all__ = [
    "Bearing",
    "Bounds",
    "Box",
    "Color",
    "ColorLike",
    "FillLike",
    "Floats",
    "Frame",
    "Path",
    "Picture",
    "Pictures",
    "Point",
    "PointLike",
    "Pointer",
    "Run",
    "Scene",
    "Simulation",
    "Sound",
    "SourceLike",
    "Tick",
    "Transform",
    "Turn",
    "Video",
    "VivantError",
    "animation",
    "arc",
    "circle",
    "circles",
    "color",
    "colormap",
    "crowd",
    "ease",
    "ease_in",
    "ease_out",
    "easing",
    "echo",
    "ellipse",
    "field",
    "group",
    "hsl",
    "image",
    "inset",
    "line",
    "linear_gradient",
    "lines",
    "load",
    "load_layers",
    "load_svg",
    "mesh",
    "mix",
    "new",
    "noise",
    "param",
    "play",
    "polygon",
    "polyline",
    "polylines",
    "radial_gradient",
    "ramp",
    "rasterize",
    "rect",
    "render",
    "require_bearing",
    "require_turn",
    "rope",
    "sample",
    "shape",
    "spring",
    "stagger",
    "studio",
    "text",
    "tween",
    "video",
    "wave",
    "web",
    "widget",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            hint = advice.for_word(name) or did_you_mean(name, __all__)
            raise AttributeError(f"vivant has no {name!r}.{hint}")
        found = getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)
        globals()[name] = found
        return found
