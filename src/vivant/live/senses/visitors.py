"""A live camera's frames and visitors, for a session. This runs in a page too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from vivant.geometry.box import Box
from vivant.live.session import Session
from vivant.picture.nodes import Drawing, Group, Source
from vivant.scene.camera.placing import visitor_events
from vivant.scene.camera.tracking import Visitor, VisitorTracker


class LiveVisitors:
    """A take gets their pointers. The frame is only fed, so nothing stores it."""

    def __init__(self) -> None:
        self._shown: list[Visitor] = []

    def show(
        self, session: Session, frame: Callable[[], Source] | None, size: Box, now: list[Visitor]
    ) -> None:
        """`frame` is called only if the scene reads `f.camera`."""
        session.feeds["camera"] = frame
        for event in visitor_events(self._shown, now, size, session.box):
            session.send(event)
        self._shown = now

    def clear(self, session: Session) -> None:
        self.show(session, None, session.box, [])


@dataclass(frozen=True)
class _InBrowser:
    """A frame that never leaves the page's own thread. `key` is its camera's, in `camera.js`."""

    key: int
    time: float

    def pack(self, packer: Any) -> None:
        packer.extension("camera.js", [self.key])


class CameraSensor:
    """Hears from `camera.js`, which sends the cells of each frame, or none once it has stopped."""

    def __init__(self) -> None:
        self._tracker, self._visitors = VisitorTracker(), LiveVisitors()
        self._time = 0.0

    def feed(self, session: Session, message: Mapping[str, Any]) -> None:
        if "cells" not in message:
            self._tracker.reset()
            self._visitors.clear(session)
            return
        (columns, rows), time, size = message["grid"], message["time"], Box(*message["size"])
        words = np.array(message["cells"], np.int32).reshape(rows, columns)
        cells = np.stack([words & 255, words >> 8 & 255, words >> 16], axis=2).astype(np.uint8)
        found = self._tracker.update(cells, time - self._time)
        frame = Drawing(Group(()), size, _InBrowser(message["key"], time))
        self._visitors.show(session, lambda: frame, size, found)
        self._time = time
