"""The widget: a desk for each view of it, over Jupyter's comm."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from cachetools import LRUCache
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from vivant.hosts.notebook.stills import Bundle, scene_still, understudy
from vivant.hosts.panel import stylesheet
from vivant.hosts.panel.desk import Desk, Notice
from vivant.hosts.panel.settings import Settings
from vivant.paint.canvas import joined
from vivant.scene.params import Value
from vivant.scene.run import as_seed
from vivant.scene.scenes import Scene
from vivant.scene.simulation import parse_values

# A page that is closed or refreshed says no goodbye, so its views are dropped by age.
_MOST_VIEWS = 8
# Jupyter's server leaves Nagle's algorithm on. A frame shorter than a TCP segment then waits 40 ms
# for the page to acknowledge the "busy" before it. A segment on loopback is just under this long.
_LOOPBACK_SEGMENT = 1 << 16
_FOLDER = Path(__file__).parent


class SceneWidget(anywidget.AnyWidget):
    """A live scene. `scene`, `params` and `seed` follow its controls."""

    _esm = joined(_FOLDER / "widget.js")
    _css = stylesheet() + (_FOLDER / "widget.css").read_text(encoding="utf-8")
    controls = traitlets.Bool(True).tag(sync=True)

    def __init__(
        self, scene: Scene, settings: Settings, controls: bool, still_at: float | None
    ) -> None:
        self._scene, self._settings, self._still_at = scene, settings, still_at
        self._desks: LRUCache[str, Desk] = LRUCache(_MOST_VIEWS)
        self._request: dict[str, Any] = {}  # the one being answered
        # JupyterLab's messages arrive on another thread than the one that runs cells.
        self._turn = threading.RLock()
        super().__init__(controls=controls)
        self.on_msg(self._hear)

    @property
    def scene(self) -> Scene:
        """The scene with its parameters as they now are, ready for `render`."""
        return self._settings.open(self._scene).scene

    @property
    def params(self) -> dict[str, Value]:
        return dict(self.scene.values)

    @property
    def seed(self) -> int:
        """Setting it starts the scene again."""
        return self._settings.open(self._scene).seed

    @seed.setter
    def seed(self, seed: int) -> None:
        with self._turn:
            self._settings = replace(self._settings, seed=as_seed(seed))
            self._tell_views({"type": "restart", "seed": self._settings.seed})

    def set(self, /, **values: object) -> None:
        """Change parameters, as their controls would."""
        with self._turn:
            parsed = parse_values(self._scene.parameters, values)
            self._settings = replace(self._settings, params={**self._settings.params, **parsed})
            for name, value in parsed.items():
                self._tell_views({"type": "set", "name": name, "value": value})

    def __repr__(self) -> str:
        return f"<live scene {self._scene.name}>"

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        run = self._settings.open(self._scene)
        data, metadata = scene_still(run, self._still_at)
        if hasattr(get_ipython(), "kernel"):
            html = {"text/html": understudy(data, run.size)}
            publish_display_data(html)  # type: ignore[no-untyped-call]
        live, hints = super()._repr_mimebundle_(**options) or ({}, {})
        return live | data, hints | metadata

    def _tell_views(self, event: dict[str, Any]) -> None:
        for desk in list(self._desks.values()):
            desk.change(event)

    def _hear(self, _: object, message: dict[str, Any], buffers: object) -> None:
        with self._turn:
            view = message["view"]
            if message["type"] == "close":
                self._desks.pop(view, None)
                return
            if view not in self._desks:
                self._desks[view] = Desk(self._scene, self._settings, partial(self._reply, view))
            desk = self._desks[view]
            before, self._request = desk.settings, message
            desk.hear(message)
            if desk.settings != before:
                self._settings = desk.settings

    def _reply(self, view: str, reply: Notice | bytes) -> None:
        if isinstance(reply, bytes):
            padded = reply.ljust(_LOOPBACK_SEGMENT, b"\0") if self._request["isLocal"] else reply
            self.send({"type": "frame", "view": view, "serial": self._request["serial"]}, [padded])
        else:
            self.send({**reply, "view": view})
