"""What the studio adds to a session's views: export, takes, OSC and the command.

`page/notices.d.ts` spells out its messages.
"""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from vivant.errors import VivantError, explain, unknown
from vivant.export.formats import FORMATS, SEQUENCE
from vivant.export.spec import USUAL_SECONDS
from vivant.hosts.osc.listener import OscInput
from vivant.hosts.panel.controller import Controller, Notice, Send
from vivant.hosts.studio.commands import arguments_of, call, command
from vivant.hosts.studio.exporting import Export, free_name, taken_by
from vivant.hosts.studio.files import page_files
from vivant.hosts.studio.form import SEQUENCE_SUFFIX, Form, chosen
from vivant.live.recording import numbered_file
from vivant.loading import SceneRef
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

# Seconds between looks at the scene's files, at an export's progress and at the command.
_POLL_INTERVAL = 0.08
# A take's header fits in this, unless its texts are long. It is then left off the menu.
_HEADER_BYTES = 1 << 16
_UNREPEATABLE = (
    "The scene changed during this run, or the run outgrew its take, "
    "so the command may give another picture."
)


class Studio:
    """Every page is a view of the one session, and shows the one export form."""

    def __init__(self, scene: SceneRef, settings: Settings) -> None:
        self._inbox = SimpleQueue[tuple[Send, Mapping[str, Any] | None]]()
        self.files = page_files()
        self._controller = Controller(scene, settings, self._publish)
        self.session = self._controller.session
        self.osc: OscInput | None = None
        self._folder = Path.cwd()
        self._fields: Mapping[str, Any] | None = None  # the form as typed
        self._form: Form | None = None  # as it last made sense
        self._export: Export | None = None
        self._told: dict[str, Notice] = {}  # the last notice of each type, for pages yet to come

    def close(self) -> None:
        self._controller.close()

    def run(self) -> None:
        """Work until interrupted. An export that is under way is then cancelled."""
        due = 0.0
        try:
            while True:
                with suppress(Empty):
                    self._hear(*self._inbox.get(timeout=_POLL_INTERVAL))
                if time.monotonic() >= due:
                    self._poll()
                    due = time.monotonic() + _POLL_INTERVAL
        finally:
            if self._export:
                self._export.cancel()
                self._export.wait()

    def post(self, send: Send, message: Mapping[str, Any] | None) -> None:
        """From any thread, queue a page's message, which is None once the page has gone."""
        self._inbox.put((send, message))

    def _publish(self, file: Path, kind: str) -> str:
        name = f"{len(self.files)}-{file.name}"
        self.files[name] = kind, file
        return name

    def _hear(self, send: Send, message: Mapping[str, Any] | None) -> None:
        if message is None:
            self._controller.drop(send)
            return
        try:
            if self.osc:
                self.osc.poll(time.monotonic())
            match message["type"]:
                case "form":
                    self._take_form(send, message)
                case "export":
                    self._take_form(send, message)
                    self._start_export(send, message["replace"] is True)
                case "cancel":
                    if self._export:
                        self._export.cancel()
                case "save take":
                    self._save_take()
                case "replay":
                    self._replay(message["name"])
                case "hello":
                    self._welcome(send)
                    self._controller.hear(send, send, message)
                case _:
                    self._controller.hear(send, send, message)
        except Exception as error:
            send({"type": "mistake", "message": str(explain(error))})

    def _poll(self) -> None:
        session, export = self.session, self._export
        # A reload replaces the modules that an export is still using, so it waits its turn.
        session.may_reload = not (export and export.is_running)
        if export and export.state != self._told.get("export"):
            self._tell(export.state)
            if not export.is_running:
                self._list_takes()
        if self.osc:
            self.osc.poll(time.monotonic())
            if not session.is_idle and session.paused:
                self._controller.wake()
        self._controller.poll()
        self._controller.publish()
        if self._form:
            self._tell(self._commands(self._form))

    def _tell(self, notice: Notice) -> None:
        if self._told.get(notice["type"]) != notice:
            self._told[notice["type"]] = notice
            self._controller.broadcast(notice)

    def _welcome(self, send: Send) -> None:
        formats = [
            {"suffix": suffix, "name": each.name, "fps": each.usual_fps}
            | {"holds": [what.name for what in each.holds]}
            for suffix, each in {
                **FORMATS,
                SEQUENCE_SUFFIX: replace(SEQUENCE, name="PNG frames"),
            }.items()
        ]
        file = self.session.scene.file if self.session.reference else None
        self._list_takes()
        send(
            {
                "type": "studio",
                "formats": formats,
                "seconds": USUAL_SECONDS,
                "folder": str(self._folder),
                "file": file and str(file),
                "osc": self.osc and "{}:{}".format(*self.osc.address),
                "form": self._fields,
            }
        )
        for notice in self._told.values():
            send(notice)

    def _take_form(self, send: Send, message: Mapping[str, Any]) -> None:
        """What is still being typed is kept, but not acted on."""
        self._fields = dict(message["fields"])
        self._controller.broadcast({"type": "form", "fields": self._fields}, but=send)
        if message.get("isDraft"):
            return
        form, session = Form.read(self._fields), self.session
        self._form, is_usual = form, form.size == session.take.size_for(session.scene)
        session.preview(None if is_usual else form.size, form.duration if form.loop else None)
        self._controller.publish()
        self._controller.wake()

    def _start_export(self, send: Send, may_replace: bool) -> None:
        session, form = self.session, self._form
        assert form is not None
        if self._export and self._export.is_running:
            raise VivantError("Another export is under way.")
        if form.kind != "settings":
            session.pause(True)
            session.frame(time.monotonic())  # It comes to rest on a step.
            self._controller.publish()
            self._controller.wake()
        if session.problem:
            raise VivantError("Fix the scene's error first.")
        if form.kind == "performance" and not session.performance_steps:
            raise VivantError("Nothing has been played since the last restart.")
        if (taken := taken_by(form, self._folder)) and not may_replace:
            free = free_name(form, self._folder)
            send({"type": "export", "phase": "taken", "file": taken, "free": free})
            return
        settings = form.settings(session, session.t)
        take = session.performance() if form.needs_take(session) else None
        scene = self._as_shown(form, settings)
        notes = () if self._is_repeatable(form) else (_UNREPEATABLE,)
        session.may_reload = False
        self._export = Export(
            scene, self._folder, form, settings, take, may_replace=may_replace, notes=notes
        )
        self._told.pop("export", None)
        self._tell(self._export.state)

    def _as_shown(self, form: Form, settings: Settings) -> Scene:
        """The scene to render. Where that could differ from the screen, the screen follows it."""
        session, stage = self.session, self.session.scene.stage
        if form.kind == "still" and stage.clear and not form.blur and not session.is_seeking:
            view = session.view_at(settings.at or 0.0)
            return replace(session.scene, code=lambda f, **_: view)
        if not self._is_repeatable(form):
            session.rewind()
            self._controller.wake()
        return session.scene

    def _is_repeatable(self, form: Form) -> bool:
        return form.kind in ("settings", "sheet") or self.session.is_repeatable

    def _commands(self, form: Form) -> Notice:
        session, stage = self.session, self.session.scene.stage
        # The text must hold still long enough to be read.
        t = session.t if session.paused else int(session.t)
        shared = arguments_of(chosen(session))
        verbs = {"render": {"output": form.output, **arguments_of(form.settings(session, t))}}
        verbs |= dict.fromkeys(["play", "studio"], shared)
        spell, name = (
            (command, session.reference) if session.reference else (call, session.scene.name)
        )
        remarks = [f"Export saves {form.take} for this command."] * form.needs_take(session)
        remarks += [_UNREPEATABLE] * (not self._is_repeatable(form))
        seconds = session.performance_steps / stage.rate
        return {
            "type": "commands",
            "lines": {verb: spell(verb, name, arguments) for verb, arguments in verbs.items()},
            "remark": " ".join(remarks),
            "performance": seconds if session.paused else int(seconds),
            "isPerformed": session.has_performance,
            "isMeant": session.paused
            and session.is_performed
            and not (stage.loop or stage.duration),
        }

    def _save_take(self) -> None:
        file = numbered_file(self._folder, self.session.scene.name, ".jsonl")
        self.session.save_take(file)
        self.session.say(f"Saved {file.name}.")
        self._list_takes()
        self._controller.publish()

    def _replay(self, name: str | None) -> None:
        known = self._list_takes()
        if name is not None and name not in known:
            raise unknown("take", name, known)
        try:
            self.session.replay(name)
        finally:
            self._told.pop("takes")
            self._list_takes()
        self._controller.publish()
        self._controller.wake()

    def _list_takes(self) -> list[str]:
        playing = self.session.settings.input and os.fspath(self.session.settings.input)
        found = {each.name for each in self._folder.glob("*.jsonl") if self._is_own_take(each)}
        names = sorted(found | ({playing} if playing else set()))
        self._tell({"type": "takes", "names": names, "playing": playing})
        return names

    def _is_own_take(self, file: Path) -> bool:
        with suppress(OSError, ValueError, AttributeError), file.open("rb") as lines:
            return bool(
                json.loads(lines.readline(_HEADER_BYTES)).get("scene") == self.session.scene.name
            )
        return False
