"""The kept paint of insets on a page, where only the browser has a painter.

The steps travel as the picture of a `Drawing`, and the browser adds them to a canvas of its own.
"""

from dataclasses import dataclass, field

from vivant.geometry.box import Box
from vivant.paint.canvas.packed import KeptSteps, Packer
from vivant.picture.nodes import Drawing, Group
from vivant.scene.run import Run


def kept_steps(run: Run, views: list[Group], wipe: bool) -> KeptSteps:
    """From the views of a run's latest steps, in its own units."""
    stage, viewport, box = run.stage, run.viewport, run.world.box
    window = viewport.e, viewport.f, viewport.a * box.width, viewport.d * box.height
    fade = 0.5 ** (1 / (stage.rate * stage.fade)) if stage.fade else 1.0
    steps = [Group((each,), viewport) for each in views]
    return KeptSteps(steps, stage.background, fade, window, wipe)


class KeptCanvas:
    """The browser's canvas of this name, and the steps that a drawing adds to it."""

    def __init__(self, name: str, steps: KeptSteps, size: tuple[int, int]) -> None:
        self._name, self._steps, self._size = name, steps, size

    def pack(self, packer: Packer) -> None:
        """A drawing may be sent again, but its steps are added only once."""
        steps = self._steps
        self._steps = KeptSteps((), steps.background, steps.fade, steps.window)
        packer.kept_canvas(self._name, steps, self._size)


@dataclass
class _Unsent:
    steps: list[Group] = field(default_factory=list)  # in scene units
    wipe: bool = True
    restarts: int = 0
    drawing: Drawing | None = None  # the last one made


class BrowserKeepers:
    """`unsent` must all reach the browser, in order, whether or not they show."""

    def __init__(self) -> None:
        self.unsent: list[Drawing] = []  # The stream empties it.

    def keeper_for(self, run: Run, name: str) -> "_BrowserKeeper":
        return _BrowserKeeper(run, name, self.unsent)


class _BrowserKeeper:
    def __init__(self, run: Run, name: str, unsent: list[Drawing]) -> None:
        self._run, self._name, self._unsent = run, name, unsent
        self.state: _Unsent | None = None

    def catch_up(self) -> None:
        run = self._run
        if self.state is None or self.state.restarts != run.world.restarts:
            self.state = _Unsent(restarts=run.world.restarts)
        steps = self.state.steps
        steps.append(run.view(run.world.step / run.stage.rate))
        if len(steps) > run.steps_shown:
            del steps[0]
            self.state.wipe = True

    def kept_source(self) -> Drawing:
        run, state = self._run, self.state
        assert state is not None
        if state.steps or state.drawing is None or state.drawing.size != run.size:
            added = kept_steps(run, state.steps, state.wipe)
            canvas = KeptCanvas(self._name, added, run.size)
            state.drawing = Drawing(Group(tuple(added.steps)), Box(*run.size), canvas)
            state.steps, state.wipe = [], False
            self._unsent.append(state.drawing)
        return state.drawing
