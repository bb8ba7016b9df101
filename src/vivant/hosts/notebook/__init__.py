"""Notebooks: a picture shows itself, and a scene is a live widget."""

import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from vivant.errors import missing_extra
from vivant.geometry.arrays import PointLike
from vivant.hosts.notebook.stills import Bundle, picture_still, scene_still
from vivant.hosts.panel.settings import Settings
from vivant.loading import SceneRef, load
from vivant.picture.assets import FileName
from vivant.picture.nodes import Node, Picture
from vivant.scene.scenes import SceneLike

if TYPE_CHECKING:
    from vivant.hosts.notebook.live import SceneWidget

__all__ = ["show_picture", "show_scene", "widget"]

_LIVE = "A live scene"


def widget(
    scene: SceneRef,
    *,
    size: PointLike | None = None,
    seed: int | None = None,
    params: Mapping[str, object] | None = None,
    pointer: PointLike | str | None = None,
    input: FileName | None = None,
    controls: bool = True,
    still_at: float | None = None,
) -> "SceneWidget":
    """A live scene for a notebook, with a timeline and sliders unless `controls` is false.

    `size` is in CSS pixels, and shrinks to fit. The saved notebook keeps a still of the time
    `still_at`: by default, a second in.
    """
    if not find_spec("anywidget"):
        raise missing_extra(_LIVE, "notebook")
    from vivant.hosts.notebook.live import SceneWidget

    loaded = load(scene)
    settings = Settings(size, seed, params or {}, pointer, input).checked(loaded)
    return SceneWidget(loaded, settings, controls, still_at)


def mimebundle(value: SceneLike) -> Bundle:
    return show_picture(value) if isinstance(value, Node) else show_scene(value)  # type: ignore[arg-type]


def show_scene(scene: SceneRef) -> Bundle:
    """What IPython shows for a scene: the widget, or the still and how to get more."""
    if find_spec("anywidget"):
        return widget(scene)._repr_mimebundle_()
    print(missing_extra(_LIVE, "notebook"), file=sys.stderr)
    return scene_still(Settings().open(load(scene)), None)


def show_picture(picture: Picture) -> Bundle:
    """What IPython shows for a picture."""
    return picture_still(picture)
