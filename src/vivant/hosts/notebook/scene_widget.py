"""The widget: a session whose views are a notebook's outputs.

Jupyter's comm takes several times as long to carry a frame as it takes to make and paint one. So a
page on this machine asks over the comm for a socket, as the studio has, and then uses that.
"""

import threading
from collections.abc import Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from vivant.errors import unknown
from vivant.hosts.notebook.printing import captured_prints
from vivant.hosts.notebook.stills import Bundle, data_url, fallback_html, scene_still
from vivant.hosts.panel import stylesheet
from vivant.hosts.panel.controller import Controller, Notice, Send
from vivant.hosts.panel.server import Server
from vivant.loading import SceneRef
from vivant.paint.canvas import joined
from vivant.picture.assets import FileName
from vivant.scene.params import Value
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

# A page that is closed or refreshed says no goodbye, so its views are dropped by age.
_MOST_VIEWS = 8
# Jupyter's server leaves Nagle's algorithm on. A frame shorter than a TCP segment then waits 40 ms
# for the page to acknowledge the "busy" before it. A segment on loopback is just under this long.
_LOOPBACK_SEGMENT = 1 << 16
_FOLDER = Path(__file__).parent


class SceneWidget(anywidget.AnyWidget):
    """A live scene. `scene`, `params` and `seed` follow its controls.

    Each parameter is an attribute too. Running its cell again closes it.
    """

    _esm = joined(_FOLDER / "widget.js")
    _css = stylesheet() + (_FOLDER / "widget.css").read_text(encoding="utf-8")
    controls = traitlets.Bool(True).tag(sync=True)
    # What a view shows until Python answers, which in a saved notebook is never.
    _still = traitlets.Unicode().tag(sync=True)
    _size = traitlets.List(traitlets.Int()).tag(sync=True)

    def __init__(
        self, scene: SceneRef, settings: Settings, controls: bool, still_at: float | None
    ) -> None:
        self._controller, self._still_at = Controller(scene, settings), still_at
        self._session = self._controller.session
        self._request: dict[str, Any] = {}  # the one being answered
        self._pictured: object = None  # what the still is of, and the cell that it was made in
        # JupyterLab's messages arrive on another thread than the one that runs cells.
        self._lock = threading.RLock()
        self._server: Server | None = None
        self._cell = _running_cell()[0]
        self._make_still()  # Now, since a box does not tell its children when it is shown.
        super().__init__(controls=controls, _size=list(self._session.output_size))
        self.on_msg(self._hear)
        if self._cell:
            _shell().events.register("pre_run_cell", self._close_on_rerun)
        self._is_open = True

    @property
    def scene(self) -> Scene:
        """The scene with its parameters as they now are, ready for `render`."""
        return self._session.scene(**self.params)

    @property
    def params(self) -> dict[str, Value]:
        with self._lock:
            return self._session.values

    @params.setter
    def params(self, values: Mapping[str, object]) -> None:
        self.set(**values)

    @property
    def seed(self) -> int:
        """Setting it starts the scene again."""
        return self._session.seed

    @seed.setter
    def seed(self, seed: int) -> None:
        with self._lock:
            self._session.restart(seed)
            self._show_change()

    def set(self, /, **values: object) -> None:
        """Change parameters, as their controls would."""
        with self._lock:
            self._session.set(values)
            self._show_change()

    def save_take(self, file: FileName) -> None:
        """Write what has happened since the last restart to a new take, for `input=`."""
        with self._lock:
            self._session.save_take(Path(file))

    def close(self) -> None:
        if self.__dict__.pop("_is_open", False):
            with self._lock:
                for view in self._controller.views:
                    self._controller.drop(view)
                self._controller.close()
            if self._server:
                self._server.close()
            if self._cell:
                _shell().events.unregister("pre_run_cell", self._close_on_rerun)
            super().close()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Value:
            if "_is_open" in vars(self) and name in self._session.scene.parameters:
                return self.params[name]
            raise AttributeError(f"The widget has no {name!r}.")

        def __setattr__(self, name: str, value: object) -> None:
            is_own = name.startswith("_") or hasattr(type(self), name) or name in vars(self)
            if is_own or "_is_open" not in vars(self):
                super().__setattr__(name, value)
            elif name in self._session.scene.parameters:
                self.set(**{name: value})
            else:
                raise unknown("parameter", name, [*self._session.scene.parameters, "seed"])

    def __repr__(self) -> str:
        return f"<live scene {self._session.scene.name}>"

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        self._make_still()
        live, hints = super()._repr_mimebundle_(**options) or ({}, {})
        return live | self._bundle[0], hints | self._bundle[1]

    def _make_still(self) -> None:
        session = self._session
        sources = session.scene, session.settings, _running_cell()
        if sources == self._pictured:
            return
        self._pictured = sources
        with captured_prints():
            run = session.take.run(session.scene, session.settings)
            self._bundle = scene_still(run, self._still_at)
        self._still = data_url(self._bundle)
        if self._still and hasattr(_shell(), "kernel"):
            html = {"text/html": fallback_html(self._still, session.output_size)}
            publish_display_data(html)  # type: ignore[no-untyped-call]

    def _close_on_rerun(self, cell: Any) -> None:
        if cell.cell_id == self._cell:
            self.close()

    def _show_change(self) -> None:
        self._controller.publish()
        self._controller.wake()

    def _hear(self, _: object, message: dict[str, Any], buffers: object) -> None:
        """A message over the comm."""
        view = message["view"]
        if message["type"] == "connect":
            self.send({"type": "socket", "view": view, "url": self._socket_for(message["origin"])})
            return
        with self._lock:
            self._request = message
            self._answer(view, partial(self._reply, view), message)

    def _socket_for(self, origin: str) -> str:
        """The address of a direct way in, for a page on this machine."""
        self._server = self._server or Server(lambda send, told: self._answer(send, send, told))
        self._server.origins.add(origin)
        return f"{self._server.url.replace('http', 'ws', 1)}socket"

    def _answer(self, view: Hashable, send: Send, message: Mapping[str, Any] | None) -> None:
        with self._lock:
            controller = self._controller
            if message is None or message["type"] == "close" or "_is_open" not in vars(self):
                controller.drop(view)
                return
            with captured_prints() as printed:
                controller.hear(view, send, message)
            if text := printed.getvalue():
                controller.broadcast({"type": "printed", "text": text})
            for stale in controller.views[:-_MOST_VIEWS]:
                controller.drop(stale)

    def _reply(self, view: str, reply: Notice | bytes) -> None:
        if isinstance(reply, bytes):
            padded = reply.ljust(_LOOPBACK_SEGMENT, b"\0") if self._request["isLocal"] else reply
            self.send({"type": "frame", "view": view, "serial": self._request["serial"]}, [padded])
        else:
            self.send({**reply, "view": view})


def _shell() -> Any:
    return get_ipython()


def _running_cell() -> tuple[str | None, str | None]:
    """The id of the cell, where the front end gives one, and that of this run of it."""
    request = _shell().get_parent() if hasattr(_shell(), "kernel") else {}
    return request.get("metadata", {}).get("cellId"), request.get("msg_id")
