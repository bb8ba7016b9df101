"""Notebooks: a picture shows itself, and a scene is a live widget."""

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from vivant.errors import VivantError, explain, missing_extra
from vivant.hosts.notebook.stills import Bundle, as_html, picture_still, scene_still
from vivant.loading import SceneRef, open_run
from vivant.picture.nodes import Node, group
from vivant.scene.scenes import SceneLike
from vivant.scene.settings import RunOptions, Settings

if TYPE_CHECKING:
    from vivant.hosts.notebook.scene_widget import SceneWidget

__all__ = ["mimebundle", "widget"]

_LIVE = "A live scene"


def widget(
    scene: SceneRef,
    *,
    controls: bool = True,
    still_at: float | None = None,
    **options: Unpack[RunOptions],
) -> "SceneWidget":
    """A live scene for a notebook, with a timeline and sliders unless `controls` is false.

    `size` is in CSS pixels, and shrinks to fit. The saved notebook keeps a still of the time
    `still_at`: by default, a second in.
    """
    if not find_spec("anywidget"):
        raise missing_extra(_LIVE, "notebook")
    from vivant.hosts.notebook.scene_widget import SceneWidget

    settings = Settings.of(options)
    try:
        return SceneWidget(scene, settings, controls, still_at)
    except Exception as error:
        problem = explain(error)
        if not isinstance(scene, str | os.PathLike) or problem.file is None:
            raise
    # A mistake in the scene's file: its line says all, and our stack nothing.
    raise VivantError(str(problem))


def mimebundle(value: SceneLike) -> Bundle:
    """What a notebook shows for a picture or a scene. Without the extra, a scene is a still."""
    if isinstance(value, Node):
        bundle = picture_still(group(value))
    elif find_spec("anywidget"):
        return widget(value)._repr_mimebundle_()
    else:
        print(missing_extra(_LIVE, "notebook"), file=sys.stderr)
        bundle = scene_still(open_run(value), None)
    # marimo takes no notice of an image's metadata, which has its size.
    return as_html(bundle) if "marimo" in sys.modules else bundle
