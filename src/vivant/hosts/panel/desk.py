"""Python's half of one live view with controls, over any transport.

| The page sends | With | And gets |
| --- | --- | --- |
| hello | | scene |
| frame | a request, as in `paint/player.py` | the frame's bytes, after a refusal if one is due |
| image | name, file, offset, total, data: a part of a file | wake or refusal, after the last |

`messages.d.ts` spells out the notices.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, TypeAlias

from vivant.errors import VivantError, unknown
from vivant.hosts.panel.settings import Settings
from vivant.hosts.panel.uploads import Upload
from vivant.paint.canvas.files import LocalFiles
from vivant.paint.player import Player
from vivant.scene.run import as_seed
from vivant.scene.scenes import Scene
from vivant.scene.simulation import parse_values

Notice: TypeAlias = dict[str, Any]
Send: TypeAlias = Callable[[Notice | bytes], None]

# A playing simulation older than this many seconds starts again, and does not wind forward.
_LONGEST_REPLAY = 20.0
_RESUMING = ("set", "restart", "seek")


class Desk:
    """`send` takes notices and frames to the page, in order. Call it from one thread at a time."""

    def __init__(self, scene: Scene, settings: Settings, send: Send) -> None:
        self.scene, self.settings, self.send = scene, settings, send
        self._player = Player(_previewed(scene, settings), LocalFiles(), **self._for_player())
        self._upload = Upload()
        self._due: list[Mapping[str, Any]] = []
        self._is_stopped = False

    @property
    def t(self) -> float:
        """The time shown, or sought, in seconds."""
        return self._player.t

    @property
    def paused(self) -> bool:
        return self._player.paused

    def hear(self, message: Mapping[str, Any]) -> None:
        match message["type"]:
            case "hello":
                self._describe()
            case "frame":
                events, self._due = [*self._due, *filter(self._takes, message["events"])], []
                if self._is_stopped:
                    events = [each for each in events if each["type"] not in _RESUMING]
                self.send(self._player.answer({**message, "events": events}))
            case "image":
                try:
                    if file := self._upload.add(message):
                        self.change({"type": "set", "name": message["name"], "value": str(file)})
                except (VivantError, OSError) as error:
                    self._refuse(message["name"], error)
            case other:
                raise unknown("type of message", other, ("hello", "frame", "image"))

    def change(self, event: Mapping[str, Any]) -> None:
        """Set a parameter or restart from Python's side, as the page would."""
        if self._takes(event):
            subject = event["type"], event.get("name")
            self._due = [each for each in self._due if (each["type"], each.get("name")) != subject]
            self._due.append(event)
            self.send({"type": "wake"})

    def show(self, scene: Scene, settings: Settings) -> None:
        """Carry on at the same time with other code or settings. A mistake changes nothing."""
        previewed = _previewed(scene, settings)
        self.scene, self.settings, self._due, self._is_stopped = scene, settings, [], False
        is_stepped = scene.remembers or not scene.stage.clear
        is_far = is_stepped and not self.paused and self.t > _LONGEST_REPLAY
        self._player.settings = self._for_player()
        self._player.show(previewed, 0.0 if is_far else self.t)
        self._describe()

    def fail(self, error: BaseException) -> None:
        """Stop on the last good frame, with the error over it, until `show`."""
        self._is_stopped = True
        self._player.fail(error)
        self.send({"type": "wake"})

    def _for_player(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self.settings).items() if name != "size"}

    def _takes(self, event: Mapping[str, Any]) -> bool:
        """Note a change of settings. A bad one is refused beside its control, and stops nothing."""
        try:
            if event["type"] == "set":
                values = parse_values(self.scene.parameters, {event["name"]: event["value"]})
                self.settings = replace(self.settings, params={**self.settings.params, **values})
            elif event["type"] == "restart":
                self.settings = replace(self.settings, seed=as_seed(event["seed"]))
        except VivantError as error:
            self._refuse(event.get("name"), error)
            return False
        return True

    def _refuse(self, name: str | None, error: Exception) -> None:
        self.send({"type": "refusal", "name": name, "message": str(error)})

    def _describe(self) -> None:
        scene, run, stage = self.scene, self.settings.open(self.scene), self.scene.stage
        take = run.timeline.end / stage.rate
        self.send(
            {
                "type": "scene",
                "name": scene.name,
                "doc": scene.doc.partition("\n\n")[0],
                "size": run.size,
                "ownSize": stage.pixels,
                "rate": stage.rate,
                "length": take or stage.loop or stage.duration,
                "repeats": not take and stage.loop is not None,
                "seed": run.seed,
                "values": dict(run.scene.values),
                "parameters": [
                    {**asdict(each), "default": scene.values[name]}
                    for name, each in scene.parameters.items()
                ],
            }
        )


def _previewed(scene: Scene, settings: Settings) -> Scene:
    """The scene with the box that it has in the output, whatever the size of the canvas.

    A canvas has the output's shape only to the nearest pixel. A scene that adapted to that would
    get a slightly different box from the export's, and a simulation would go another way.
    """
    run = settings.open(scene)
    box, (width, height) = run.opening_box, run.size
    has_bars = abs(box.width / box.height * height - width) >= 1 and scene.stage.fit == "letterbox"
    stage = replace(scene.stage, size=box, fit="letterbox" if has_bars else "crop")
    return replace(scene, stage=stage)
