"""A live scene for the browser's view, over any transport. This runs in Pyodide too.

The view asks for one frame at a time, with a JSON request:

    {"now": seconds, "size": [w, h], "events": [...]}

| Event `type` | Fields |
| --- | --- |
| pointer | id; x, y as shares of the canvas; down |
| gone | id |
| key | name, down |
| set | name, value |
| restart | seed |
| pause | paused |
| seek | t |
| repaint | none: the painter has lost what it was sent |

Each request gets one packed message. Its status has `t`, `seed`, `values`, `paused`, `seeking`,
`idle` (nothing changes until the next event), and `error` or null.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from vivant.errors import Problem, explain, unknown
from vivant.geometry.arrays import as_number, as_point
from vivant.loading import load, open_run
from vivant.paint.canvas.packed import Files, Packer, Strokes
from vivant.picture.nodes import Group, Picture
from vivant.scene.events import Key, PointerAt, PointerGone, SetParam
from vivant.scene.live import Live
from vivant.scene.params import Value
from vivant.scene.run import as_seed
from vivant.scene.scenes import SceneLike
from vivant.scene.settings import Settings
from vivant.scene.simulation import parse_values
from vivant.scene.stage import Size, as_size

_EVENTS = ("pointer", "gone", "key", "set", "restart", "pause", "seek", "repaint")
# Seconds of stepping for one frame of a seek. A long one shows as a fast forward.
_SEEK_BUDGET = 0.1
# Steps between looks at the clock, and the most steps of kept paint in one message.
_SEEK_STRIDE, _MOST_STEPS = 10, 120
# Seconds of a simulation that are run again for a change. Later it just applies from now on.
_LONGEST_REPLAY = 5.0
# After this many half-lives, paint is less than half a level.
_HALF_LIVES_SHOWN = 9


class Player:
    """Answers one view's requests. `settings` are those of `open_run`, but for the size.

    It is not safe to call from two threads at once.
    """

    def __init__(self, scene: SceneLike, files: Files, **settings: Any) -> None:
        self.scene = load(scene)
        self.settings = settings
        self.paused = False
        self.problem: Problem | None = None
        self._packer = Packer(files)
        self._live: Live | None = None
        self._size: Size = self.scene.stage.pixels
        self._goal: float | None = None
        self._strayed = False  # live input has made the run one that seeking would not give
        self._steps: list[Picture] = []
        self._wipe = True

    @property
    def t(self) -> float:
        """The time shown, or sought, in seconds."""
        if self._goal is not None:
            return self._goal
        return self._live.t if self._live else 0.0

    def show(self, scene: SceneLike, t: float = 0.0) -> None:
        """Start afresh, as after a reload or a change to `settings`, and seek to `t`."""
        self.scene, self.problem, self._live, self._goal = load(scene), None, None, t

    def fail(self, error: BaseException) -> None:
        """Stop on the last good frame and report `error`, until `show` or a change of settings."""
        self.problem, self._live, self._goal = explain(error), None, self.t

    def answer(self, request: Mapping[str, Any]) -> bytes:
        """The next frame. It never raises: a failure is in the status, and there is no picture."""
        refusal = None
        try:
            self._resize(as_size(request["size"]))
            for event in request.get("events", ()):
                try:
                    self._hear(event)
                except (ValueError, KeyError, TypeError) as error:
                    refusal = explain(error)  # A bad value is no reason to stop the scene.
            if self.problem is None:
                picture, kept = self._frame(as_number("now", request["now"]))
                return self._packer.pack(picture, self._status(refusal), kept)
        except (Exception, SystemExit) as error:
            self.fail(error)
        return self._packer.pack(None, self._status(self.problem))

    def _status(self, problem: Problem | None) -> dict[str, object]:
        world = self._live.run.world if self._live else None
        seeking = self._goal is not None and self.problem is None
        return {
            "t": self.t,
            "seed": world and world.seed,
            "values": world.values if world else {},
            "paused": self.paused,
            "seeking": seeking,
            "idle": (self.paused and not seeking) or self.problem is not None,
            "stopped": self.problem is not None,
            "area": self._live
            and self._live.run.viewport.inverse().apply([(0, 0), self._size]).reshape(4).tolist(),
            "error": problem and {**asdict(problem), "text": str(problem)},
        }

    def _resize(self, size: Size) -> None:
        if size != self._size:
            self._size = size
            if self.scene.stage.fit == "adapt" and self.problem is None:
                self._change(self._adapt)
            elif self._live:
                self._live.resize(size)

    def _change(self, apply: Callable[[Live], None]) -> None:
        """Make a change of settings show. A still is made again as if they had always been so."""
        is_quick = not self.scene.remembers or self.t <= _LONGEST_REPLAY
        if self._live is None or self._goal is not None or (self.paused and is_quick):
            self.show(self.scene, self.t if is_quick or self.problem is None else 0.0)
            return
        apply(self._live)
        self._strayed = True

    def _set(self, live: Live, values: Mapping[str, Value]) -> None:
        world = live.run.world
        if self.paused and world.start_reads.isdisjoint(values):
            world.values.update(values)
        else:
            for name, value in values.items():
                live.send(SetParam(name, value))
            if self.paused:
                live.step()

    def _adapt(self, live: Live) -> None:
        live.resize(self._size)
        if self.paused:
            live.step()

    def _hear(self, event: Mapping[str, Any]) -> None:
        match event["type"]:
            case "pointer" | "gone" | "key":
                self._touch(event)
            case "set":
                values = parse_values(self.scene.parameters, {event["name"]: event["value"]})
                self.settings["params"] = {**(self.settings.get("params") or {}), **values}
                self._change(lambda live: self._set(live, values))
            case "restart":
                self.settings["seed"] = as_seed(event["seed"])
                self.show(self.scene)
            case "pause":
                self.paused = bool(event["paused"])
            case "seek":
                self._goal = max(as_number("t", event["t"]), 0.0)
                if self._strayed or self.problem:
                    self.show(self.scene, self._goal)
            case "repaint":
                self._packer.forget()
            case other:
                raise unknown("type of event", other, _EVENTS)

    def _touch(self, event: Mapping[str, Any]) -> None:
        if self.problem:
            return
        live, self._strayed = self._opened(), True
        if event["type"] == "key":
            live.send(Key(str(event["name"]), bool(event["down"])))
        elif event["type"] == "gone":
            live.send(PointerGone(int(event["id"])))
        else:
            at = as_point("pointer", event["at"])
            live.send(PointerAt(int(event["id"]), at, bool(event["down"])))

    def _opened(self) -> Live:
        if self._live is None:
            loop = self.settings.get("loop")
            chosen = {**self.settings, "loop": bool(loop), "duration": loop}
            run = open_run(self.scene, Settings(size=self._size, **chosen))
            self._live = Live(run, on_step=self._keep)
            self._strayed = False
            self._start_sheet()
        return self._live

    def _frame(self, now: float) -> tuple[Picture, Strokes | None]:
        live = self._opened()
        if self._goal is not None:
            self._seek(live, self._goal)
            # A new clock, so that no part of a step is left over.
            live = self._live = Live(live.run, on_step=self._keep)
        live.paused = self.paused
        live.update(now)
        run, stage = live.run, self.scene.stage
        if stage.clear:
            return run.picture(live.t), None
        viewport, box = run.viewport, run.world.box
        window = viewport.e, viewport.f, viewport.a * box.width, viewport.d * box.height
        fade = 0.5 ** (1 / (stage.rate * stage.fade)) if stage.fade else 1.0
        kept = Strokes(self._steps, stage.background, fade, window, self._wipe)
        self._steps, self._wipe = [], False
        return run.present(Group(())), kept

    def _seek(self, live: Live, t: float) -> None:
        run, stage = live.run, self.scene.stage
        goal, give_up = run.step_at(t), time.perf_counter() + _SEEK_BUDGET
        shown = math.ceil(_HALF_LIVES_SHOWN * stage.fade * stage.rate) if stage.fade else goal
        first_seen = goal if stage.clear else max(goal - shown, 0)
        if goal < run.world.step or (run.world.step < first_seen and not self.scene.remembers):
            run.seek(first_seen)
            self._start_sheet()
        while run.world.step < goal:
            if time.perf_counter() > give_up or len(self._steps) >= _MOST_STEPS:
                return
            if run.world.step < first_seen:
                run.seek(min(run.world.step + _SEEK_STRIDE, first_seen))
                self._start_sheet()
            else:
                run.seek(run.world.step + 1)
                self._keep()
        self._goal = None

    def _start_sheet(self) -> None:
        self._steps, self._wipe = [], True
        self._keep()

    def _keep(self) -> None:
        """Note the paint of the step just taken, if the scene keeps any."""
        if self.scene.stage.clear or self._live is None:
            return
        run = self._live.run
        if run.world.step == run.world.origin:
            self._steps, self._wipe = [], True
        self._steps.append(Group((run.view(run.world.step / run.stage.rate),), run.viewport))
