"""Between a session and its views in browsers, over any transport. See page/messages.d.ts."""

import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any, TypeAlias

from vivant.errors import VivantError, unknown
from vivant.hosts.panel import presets
from vivant.hosts.panel.senses import PanelSenses, Publish, as_data_url
from vivant.hosts.panel.uploads import Upload
from vivant.hosts.senses import camera_for
from vivant.live.local import LocalSession
from vivant.loading import SceneRef
from vivant.paint.canvas.files import LocalFiles
from vivant.paint.canvas.packed import Packer
from vivant.paint.canvas.stream import FrameStream
from vivant.scene.input.events import Key, PointerGone
from vivant.scene.settings import Settings

Notice: TypeAlias = dict[str, Any]
Send: TypeAlias = Callable[[Notice | bytes], None]

_TYPES = ("hello", "frame", "events", "image", "save preset", "open preset", "poll")


@dataclass
class _View:
    send: Send
    stream: FrameStream
    upload: Upload = field(default_factory=Upload)
    serial: int = 0  # of its last `events`, so that it knows when a notice has taken them in
    told: dict[str, Notice] = field(default_factory=dict)  # the last notice of each type
    releases: set[Key | PointerGone] = field(default_factory=set)  # for what it holds down


class Controller:
    """Every view shows the one session, and hears at once of each change to it.

    Call it from one thread at a time.
    """

    def __init__(self, scene: SceneRef, settings: Settings, publish: Publish = as_data_url) -> None:
        self._views: dict[Hashable, _View] = {}
        self._numbers = count(1)
        self._notes: list[str] = []  # from the session, until there is a view to show them
        self.session = LocalSession(scene, settings, self._notes.append, is_preview=True)
        with ExitStack() as closing:
            closing.callback(self.session.close)
            self._senses = PanelSenses(self.session, publish)
            closing.callback(self._senses.copy.close)
            self._camera = camera_for(self.session, self._notes.append)
            if self._camera:
                closing.callback(self._camera.close)
            recorded = self.session.run.recorded_visitors()
            self._camera_seconds = recorded.clip.duration if recorded else None
            self._closing = closing.pop_all()
        self._described: tuple[object, Notice] | None = None
        self._has_started = False

    @property
    def views(self) -> list[Hashable]:
        """The one heard from longest ago comes first."""
        return list(self._views)

    def close(self) -> None:
        self._closing.close()

    def hear(self, key: Hashable, send: Send, message: Mapping[str, Any]) -> None:
        """Act on a view's message. `send` takes notices and frames to that view, in order."""
        view = self._views.pop(key) if key in self._views else self._new_view(send)
        self._views[key] = view
        match message["type"]:
            case "hello":
                view.told, view.serial = {}, message.get("serial", 0)
                if message.get("reducedMotion") and not self._has_started:
                    self.session.pause(True)
                self._has_started = True
                send(self._presets())
            case "frame":
                self._note_held(view, message["events"])
                if self._camera:
                    self._camera.poll(time.monotonic())
                frame = view.stream.answer(message)
                self.publish()
                send(frame)
                return
            case "events":
                view.serial = message["serial"]
                for event in message["events"]:
                    self._attempt(view, event.get("name"), self.session.handle, event)
                self.wake()
            case "image":
                self._attempt(view, message["name"], self._add_image, view, message)
            case "save preset":
                self._attempt(view, presets.CONTROL, presets.save, self.session, message["name"])
                self.broadcast(self._presets())
            case "open preset":
                self._attempt(view, presets.CONTROL, presets.apply, self.session, message["name"])
                self.wake()
            case "poll":
                self.poll()
            case other:
                raise unknown("type of message", other, _TYPES)
        self.publish()

    def drop(self, key: Hashable) -> None:
        """A view has gone, and with it any pointer or key that it held."""
        if view := self._views.pop(key, None):
            view.stream.close()
            for event in view.releases:
                self.session.send(event)

    def poll(self) -> None:
        """Look for a save. Views that are asking for frames need none of this."""
        if self.session.poll():
            self.wake()

    def wake(self) -> None:
        """Have each view ask for a frame, as the session has changed."""
        self.broadcast({"type": "wake"})

    def broadcast(self, notice: Notice, but: Hashable = None) -> None:
        for key, view in list(self._views.items()):
            if key != but:
                view.send(notice)

    def publish(self) -> None:
        """Tell each view what is new to it about the scene and its settings."""
        sound = self._senses.sound_notice()
        session, scene = self.session, self._description()
        state: Notice = {
            "type": "state",
            "seed": session.seed,
            "values": session.values,
            "unfit": dict(session.unfit),
            "paused": session.paused,
            "standIns": self._senses.stand_ins(),
        }
        for view in list(self._views.values()):
            own: Notice = {**state, "serial": view.serial}
            for notice in scene, own, sound:
                if view.told.get(notice["type"]) != notice:
                    view.told[notice["type"]] = notice
                    view.send(notice)
        while self._notes and self._views:
            self.broadcast({"type": "note", "text": self._notes.pop(0)})

    def _new_view(self, send: Send) -> _View:
        return _View(send, FrameStream(self.session, Packer(LocalFiles()), next(self._numbers)))

    def _attempt(self, view: _View, name: object, act: Callable[..., None], *given: object) -> None:
        """What does not fit is refused beside its control, and stops nothing."""
        try:
            act(*given)
        except (VivantError, OSError) as error:
            view.send({"type": "refusal", "name": name, "message": str(error)})

    def _add_image(self, view: _View, part: Mapping[str, Any]) -> None:
        if file := view.upload.add(part):
            self.session.set({part["name"]: str(file)})
            self.wake()

    def _note_held(self, view: _View, events: list[dict[str, Any]]) -> None:
        for event in events:
            if event["type"] == "pointer":
                view.releases.add(PointerGone(event["id"]))
            elif event["type"] == "key":
                view.releases.add(Key(event["name"], False))

    def _presets(self) -> Notice:
        return {"type": "presets", "names": presets.names(self.session.scene)}

    def _description(self) -> Notice:
        session = self.session
        scene, stage, take = session.scene, session.scene.stage, session.take
        sound = self._senses.copy.sound
        sources = scene, take, session.settings.size, sound
        if self._described and self._described[0] == sources:
            return self._described[1]
        length, usual = take.timeline.end / stage.rate, {**scene.values, **take.values}
        lasts = (sound and (sound.period or sound.seconds)) or self._camera_seconds
        notice = {
            "type": "scene",
            "name": scene.name,
            "doc": scene.doc.partition("\n\n")[0],
            "size": session.output_size,
            "ownSize": take.size_for(scene),
            "rate": stage.rate,
            "length": length or lasts or stage.loop or stage.duration,
            "clipLength": length or (sound and round(sound.length, 3)) or None,
            "repeats": not length and stage.loop is not None,
            "reloads": scene.file is not None and session.reference is not None,
            "parameters": [
                {**asdict(each), "default": usual[name]} for name, each in scene.parameters.items()
            ],
        }
        self._described = sources, notice
        return notice
