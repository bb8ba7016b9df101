"""The studio's work: answering pages, reloading and exporting.

It runs on the caller's thread, so Ctrl-C stops even a scene that is stuck in a loop. Besides the
messages of a `Desk`, a page sends `form` (the export form as it stands), `export` and `cancel`.
`page/notices.d.ts` spells out the notices.
"""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from vivant.errors import VivantError, explain
from vivant.export.formats import FORMATS
from vivant.export.spec import USUAL_SECONDS
from vivant.hosts.panel.desk import Desk, Notice, Send
from vivant.hosts.panel.settings import Settings
from vivant.hosts.reloading import Watcher
from vivant.hosts.studio.exporting import Export, free_name
from vivant.hosts.studio.order import Order, call, changes, command
from vivant.hosts.studio.server import Inbox
from vivant.loading import SceneRef, load

# Seconds between looks at the scene's files, at an export's progress and at the command.
_BEAT = 0.08


@dataclass
class _Page:
    desk: Desk
    order: Order | None = None
    commands_of: object = None  # all that the commands last sent were made from


class Workshop:
    """Each open page has a run of its own. A new page starts with the settings last used."""

    def __init__(self, reference: SceneRef, settings: Settings) -> None:
        self.inbox: Inbox = SimpleQueue()
        self._scene = load(reference)
        self._reference = os.fspath(reference) if isinstance(reference, str | os.PathLike) else None
        self._settings = settings.checked(self._scene)
        self._folder = Path.cwd()
        self._watcher = Watcher(self._scene)
        self._mistake: BaseException | None = None  # why the files as last saved do not load
        self._pages: dict[Send, _Page] = {}
        self._export: Export | None = None
        self._export_told: Notice | None = None

    def run(self) -> None:
        """Work until interrupted. An export that is under way is then cancelled."""
        beat = 0.0
        try:
            while True:
                with suppress(Empty):
                    self._hear(*self.inbox.get(timeout=_BEAT))
                if time.monotonic() >= beat:
                    self._look_round()
                    beat = time.monotonic() + _BEAT
        finally:
            if self._export:
                self._export.cancel()
                self._export.wait()

    def _hear(self, send: Send, message: Mapping[str, Any] | None) -> None:
        if message is None:
            self._pages.pop(send, None)
            return
        try:
            page = self._pages.get(send) or self._welcome(send)
            before = page.desk.settings
            match message["type"]:
                case "form":
                    self._read_form(page, message)
                case "export":
                    order = self._read_form(page, message)
                    self._start_export(page.desk, order, message["t"], message["replace"] is True)
                case "cancel" if self._export:
                    self._export.cancel()
                case _:
                    page.desk.hear(message)
            if page.desk.settings != before:
                self._settings = replace(page.desk.settings, loop=None)
        except Exception as error:
            send({"type": "mistake", "message": str(explain(error))})

    def _welcome(self, send: Send) -> _Page:
        page = self._pages[send] = _Page(Desk(self._scene, self._settings, send))
        formats = [
            {"suffix": suffix, "fps": each.usual_fps}
            | {key: getattr(each, key) for key in ("name", "still", "moves")}
            for suffix, each in FORMATS.items()
        ]
        file = self._scene.file if self._reference else None
        send(
            {
                "type": "studio",
                "formats": formats,
                "seconds": USUAL_SECONDS,
                "folder": str(self._folder),
                "file": file and str(file),
            }
        )
        if self._mistake:
            page.desk.fail(self._mistake)
        if self._export and self._export.is_running:
            send(self._export.state)
        return page

    def _read_form(self, page: _Page, form: Mapping[str, Any]) -> Order:
        order, desk = Order.read(form), page.desk
        page.order, framed = order, order.framing(desk.settings)
        if framed.size == Settings(input=framed.input).open(desk.scene).size:
            framed = replace(framed, size=None)  # It follows the file.
        if (framed.size, framed.loop) != (desk.settings.size, desk.settings.loop):
            desk.show(self._scene, framed)
            if self._mistake:
                desk.fail(self._mistake)
        return order

    def _start_export(self, desk: Desk, order: Order, t: float, replace: bool) -> None:
        if self._mistake:
            raise VivantError("Fix the scene's error first.")
        if self._export and self._export.is_running:
            raise VivantError("Another export is under way.")
        output = self._folder / order.file
        if os.path.lexists(output) and not replace:
            taken = {"phase": "taken", "file": output.name, "free": free_name(output)}
            desk.send({"type": "export", **taken})
            return
        run = desk.settings.open(self._scene)
        # The page has sought that time, and so shows the step before it.
        arguments = order.timing(run.step_at(t) / run.stage.rate)
        arguments |= changes(self._scene, desk.settings)
        self._export = Export(self._scene, output, arguments, replace=replace)

    def _look_round(self) -> None:
        export = self._export
        if export and (state := export.state) is not self._export_told:
            self._export_told = state
            for send in self._pages:
                send(state)
        # A reload replaces the modules that an export is still using, so it waits its turn.
        if not (export and export.is_running) and self._watcher.changed():
            self._reload()
        for page in self._pages.values():
            # A take or an image may have gone, which the page hears of with its next frame.
            with suppress(VivantError, OSError):
                self._tell_commands(page)

    def _reload(self) -> None:
        try:
            old, new = self._scene, load(self._reference or self._scene)
            settings = self._settings.carried(old, new).checked(new)
            carried = [page.desk.settings.carried(old, new) for page in self._pages.values()]
        except (Exception, SystemExit) as error:
            self._mistake = error
            self._watcher.widen()
            for page in self._pages.values():
                page.desk.fail(error)
            return
        self._scene, self._settings, self._mistake = new, settings, None
        self._watcher.follow(new)
        for page, own in zip(self._pages.values(), carried, strict=True):
            page.desk.show(new, own)
            if self._reference:
                page.desk.send({"type": "reloaded"})

    def _tell_commands(self, page: _Page) -> None:
        desk, order = page.desk, page.order
        if order is None:
            return
        # The text must hold still long enough to be read.
        timing = order.timing(desk.t if desk.paused else int(desk.t))
        sources = desk.scene, desk.settings, order, timing
        if sources == page.commands_of:
            return
        page.commands_of, shared = sources, changes(desk.scene, desk.settings)
        verbs = {"render": {"output": order.file, **timing, **shared}}
        verbs |= dict.fromkeys(["play", "studio"], shared)
        spell, name = (command, self._reference) if self._reference else (call, desk.scene.name)
        lines = {verb: spell(verb, name, arguments) for verb, arguments in verbs.items()}
        desk.send({"type": "commands", "lines": lines})
