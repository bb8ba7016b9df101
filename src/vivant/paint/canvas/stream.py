"""A session's frames for one view in a browser, over any transport. This runs in a page too.

live/protocol.d.ts spells out the requests, and the status that comes with each frame.
"""

from collections.abc import Callable, Mapping
from typing import Any

from vivant.errors import Problem, explain
from vivant.geometry.arrays import as_number
from vivant.live.session import MOST_PAINTED_STEPS, Session
from vivant.paint.canvas.insets import BrowserKeepers, kept_steps
from vivant.paint.canvas.packed import KeptSteps, Packer
from vivant.picture.nodes import Drawing, Group, Picture
from vivant.scene.stage import as_size

# Steps of kept paint that wait for a view. One that is further behind has them played again.
_MOST_WAITING = 2 * MOST_PAINTED_STEPS


class FrameStream:
    """Answers each request with one packed frame. `view` tells it from the session's others.

    `check` may refuse what the scene drew.
    """

    def __init__(
        self,
        session: Session,
        packer: Packer,
        view: int = 0,
        check: Callable[[Picture], None] | None = None,
    ) -> None:
        self._session, self._view, self._packer, self._check = session, view, packer, check
        self._area: list[float] | None = None
        self._steps: list[Group] = []  # of kept paint, in scene units
        self._epoch = session.paint_epoch
        self._wipe = self._has_missed_steps = True
        session.on_paint.append(self._keep)

    def close(self) -> None:
        self._session.on_paint.remove(self._keep)

    def answer(self, request: Mapping[str, Any]) -> bytes:
        """It never raises: a failure is in the status, and there is no picture."""
        session, refusal = self._session, None
        try:
            session.resize(as_size(request["size"]))
            for event in request.get("events", ()):
                try:
                    self._handle(event)
                except (ValueError, KeyError, TypeError) as error:
                    refusal = explain(error)  # A bad value is no reason to stop the scene.
            if self._has_missed_steps and not session.run.stage.clear:
                session.rewind()
            picture = session.frame(as_number("now", request["now"]), self._view)
            if picture is not None:
                if self._check is not None:
                    self._check(Group((picture, *self._steps)))
                self._area = [*session.to_scene(0, 0), *session.to_scene(1, 1)]
                kept = None if session.run.stage.clear else self._kept_steps()
                size, status = session.run.size, self._status(refusal)
                return self._packer.pack(picture, size, status, kept, self._insets())
        except (Exception, SystemExit) as error:
            session.fail(error)
        return self._packer.pack(None, (0, 0), self._status(session.problem))

    def _handle(self, event: Mapping[str, Any]) -> None:
        if event["type"] == "repaint":
            self._packer.forget()
            self._has_missed_steps = True
            if self._session.keepers and self._session.scene.inset_hosts:
                self._session.rewind()
        else:
            self._session.handle(event)

    def _status(self, problem: Problem | None) -> dict[str, object]:
        session = self._session
        return {
            "t": session.t,
            "seed": session.seed,
            "values": session.values,
            "paused": session.paused,
            "seeking": session.is_seeking,
            "idle": session.is_idle,
            "stopped": session.problem is not None,
            "error": None if problem is None else problem_fields(problem),
            "area": self._area,
        }

    def _keep(self) -> None:
        session, run = self._session, self._session.run
        if self._epoch != session.paint_epoch:
            self._steps, self._epoch = [], session.paint_epoch
            self._wipe, self._has_missed_steps = True, False
        if len(self._steps) > _MOST_WAITING:
            self._steps, self._has_missed_steps = [], True
        if not self._has_missed_steps:
            self._steps.append(run.view(session.step / run.stage.rate))

    def _kept_steps(self) -> KeptSteps:
        kept = kept_steps(self._session.run, self._steps, self._wipe)
        self._steps, self._wipe = [], False
        return kept

    def _insets(self) -> list[Drawing]:
        keepers = self._session.keepers
        if not isinstance(keepers, BrowserKeepers):
            return []
        drawings = list(keepers.unsent)
        keepers.unsent.clear()
        return drawings


def problem_fields(problem: Problem) -> dict[str, object]:
    place = {"file": problem.file, "line": problem.line, "code": problem.code}
    return {"message": problem.message, "text": str(problem), **place}
