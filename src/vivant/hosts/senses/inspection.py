"""What the H key shows of a camera: its frame, what differs in it, and the visitors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.box import Box
from vivant.live.local import LocalSession
from vivant.picture.constructors.images import image
from vivant.picture.constructors.shapes import circle, rect
from vivant.picture.constructors.text import text
from vivant.picture.nodes import Picture, Source, group
from vivant.scene.camera.placing import FIRST_ID
from vivant.scene.camera.tracking import Visitor

_PANEL, _INK, _MARK = "#0e1320ee", "#f2f5fa", "#ffd479"
_COVERED = 255, 90, 60, 110
_EM, _TITLE, _MARGIN = 16, 34, 16
# Of the window, each way.
_MOST_SHARE = 0.45
_USUAL_FRAME = Box(16, 9)


class CameraFile:
    """The run itself finds the visitors in a file, so this has only the view to give."""

    def __init__(self, session: LocalSession) -> None:
        self._session = session

    def poll(self, now: float) -> None:
        pass

    def inspect(self, width: float, height: float) -> Picture | None:
        session = self._session
        recorded = None if session.problem else session.run.recorded_visitors()
        if recorded is None:
            return None
        frame, visitors = recorded.clip.at(session.t).source, recorded.at(session.t)
        title = recorded.clip.file.path.name
        return camera_panel(title, frame, visitors, None, session.box, (width, height))

    def close(self) -> None:
        pass


def camera_panel(
    title: str,
    frame: Source | None,
    visitors: Sequence[Visitor],
    covered: NDArray[np.bool_] | None,
    box: Box,
    window: tuple[float, float],
) -> Picture:
    """At the window's bottom right. A dashed line marks the part that is the scene's box."""
    own = frame.size if frame else _USUAL_FRAME
    k = _MOST_SHARE * min(window[0] / own.width, window[1] / own.height)
    width, height = k * own.width, k * own.height
    parts: list[Picture] = []
    if frame:
        title += f" · {len(visitors)} visitor{'' if len(visitors) == 1 else 's'}"
        parts.append(image(frame, size=(width, height)))
        if covered is not None:
            tinted = covered[..., None] * np.array(_COVERED, np.uint8)
            parts.append(image(tinted, size=(width, height), smooth=False))
        fit = min(width / box.width, height / box.height)
        across, down = fit * box.width - 2, fit * box.height - 2
        parts.append(
            rect((width - across) / 2, (height - down) / 2, across, down, stroke=_INK, dash=(6, 6))
        )
    for each in visitors:
        x, y, radius = each.across * width, each.down * height, each.radius * width
        parts.append(circle((x, y), radius, stroke=_MARK, width=2))
        label = text(str(FIRST_ID + each.id), (x, y - radius - 6), 13, _MARK, align="center")
        parts.append(label.shadow((0, 0), 1.5, "black"))
    return group(
        rect(-6, -_TITLE, width + 12, height + _TITLE + 6, radius=10, fill=_PANEL),
        text(title, (4, -11), _EM, _INK),
        group(parts).clip(rect(0, 0, width, height)),
    ).move(window[0] - width - _MARGIN, window[1] - height - _MARGIN)
