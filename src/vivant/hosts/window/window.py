"""`play`: the window's loop, and its own keys."""

import gc
import math
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, Unpack

import pygame

from vivant.errors import Problem, VivantError
from vivant.export.files.atomic import atomic_file
from vivant.geometry.box import Box
from vivant.hosts.osc.listener import OscInput
from vivant.hosts.senses import Device, window_devices
from vivant.hosts.window import overlay
from vivant.hosts.window.devices import Devices
from vivant.hosts.window.screen import (
    Screen,
    fill_desktop,
    leave_desktop,
    open_screen,
    start_display,
    within_desktop,
)
from vivant.live.local import LocalSession
from vivant.live.recording import numbered_file
from vivant.loading import SceneRef, end_script_if_loading
from vivant.paint.painters import rasterize
from vivant.paint.renderer import SceneRenderer
from vivant.picture.assets import FileName
from vivant.picture.constructors.shapes import rect
from vivant.picture.nodes import Picture, group
from vivant.scene.run import Run
from vivant.scene.settings import RunOptions, Settings
from vivant.scene.stage import Stage

_NOTICE_TIME = 2.5
# Where the display does not say how often it refreshes.
_USUAL_REFRESH = 60


def play(
    scene: SceneRef,
    *,
    record: FileName | None = None,
    osc: int | str | None = None,
    fullscreen: bool = False,
    kiosk: bool = False,
    painter: str | None = None,
    **options: Unpack[RunOptions],
) -> Run:
    """Show a scene in a window until it is closed, and return the run as it then stands.

    A scene given by its file's name reloads on save. `record` writes all input to a new take, and
    `input` replays one. `osc` is a port to listen on, or "HOST:PORT". A `kiosk` fills the screen,
    hides the cursor and restarts a scene that fails.
    """
    end_script_if_loading()
    settings = Settings.of(options)
    with ExitStack() as closing:
        session = LocalSession(scene, settings, _tell, is_kiosk=kiosk)
        closing.callback(session.close)
        start_display()
        closing.callback(pygame.display.quit)
        opening = within_desktop(session.run.size) if settings.size is None else session.run.size
        screen = open_screen(f"{session.scene.name} - Vivant", opening, painter)
        closing.callback(screen.window.destroy)
        if fullscreen or kiosk:
            fill_desktop(screen.window)
        window = Window(session, screen, fullscreen=fullscreen or kiosk, kiosk=kiosk)
        if osc is not None:
            window.osc = OscInput(osc, session, _tell)
            closing.callback(window.osc.close)
            _tell("Listening for OSC and TUIO on {}:{}.".format(*window.osc.address))
        for device in window_devices(session, _tell, kiosk):
            closing.callback(device.close)
            window.senses.append(device)
        if record is not None:
            session.record(Path(record))
        clock = pygame.time.Clock()
        refresh = max(pygame.display.get_desktop_refresh_rates()[0], _USUAL_REFRESH)
        with suppress(KeyboardInterrupt):
            window.frame(time.perf_counter())
            # What is loaded by now stays, and each search of it for garbage would drop a frame.
            gc.freeze()
            closing.callback(gc.unfreeze)
            while window.is_open:
                window.frame(time.perf_counter())
                clock.tick(refresh)
                window.frame_rate = clock.get_fps()
    return session.run


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class _Shortcut(NamedTuple):
    label: str
    does: str
    action: Callable[[], None]


class Window:
    """One frame at a time: input into the session, and its picture out to the screen."""

    def __init__(
        self,
        session: LocalSession,
        screen: Screen,
        *,
        fullscreen: bool = False,
        kiosk: bool = False,
    ) -> None:
        self.session, self.screen = session, screen
        self.osc: OscInput | None = None
        self.senses: list[Device] = []
        self.is_open, self.frame_rate = True, 0.0
        self._kiosk, self._fullscreen, self._shows_keys = kiosk, fullscreen, False
        self._windowed = within_desktop(session.scene.stage.pixels)
        self._devices = Devices(session, screen.window)
        self._good: tuple[Picture, Box] = group(), Box(*screen.size)
        self._told: Problem | None = None
        self._kept: tuple[int, SceneRenderer] | None = None  # with the session's `paint_epoch`
        session.on_paint.append(self._keep_paint)
        session.resize(screen.size)
        self._now, self._notice, self._notice_until = 0.0, "", -math.inf
        close = _Shortcut("Esc", "close", self._close)
        self._shortcuts = {pygame.K_ESCAPE: close} if kiosk else {
            pygame.K_SPACE: _Shortcut("Space", "pause or carry on", self._pause),
            pygame.K_PERIOD: _Shortcut(".", "one step", session.step_once),
            pygame.K_r: _Shortcut("R", "restart", lambda: session.restart(session.seed)),
            pygame.K_n: _Shortcut("N", "restart with the next seed", self._reseed),
            pygame.K_p: _Shortcut("P", "save this picture as a PNG", self._save_picture),
            pygame.K_t: _Shortcut("T", "save the take so far", self._save_take),
            pygame.K_f: _Shortcut("F", "full screen", self._toggle_fullscreen),
            pygame.K_h: _Shortcut("H", "show or hide these keys", self._toggle_keys),
            pygame.K_ESCAPE: close,
        }  # fmt: skip
        pygame.mouse.set_visible(not kiosk)

    def frame(self, now: float) -> None:
        """Take input, move on to wall time `now`, and show the result."""
        self._now, session = now, self.session
        self._take_input()
        picture: Picture | None = session.frame(now)
        try:
            if picture is not None:
                if self._kept and not session.run.stage.clear:
                    picture = self._kept[1].picture(session.step / session.run.stage.rate)
                self._present(picture)
                self._good, self._told = (picture, Box(*session.run.size)), None
                return
        except Exception as error:
            # A broken image or font only shows itself when it is painted.
            session.fail(error)
        if session.problem not in (None, self._told):
            self._told = session.problem
            _tell(f"Error: {session.problem}")
        good, box = self._good
        try:
            self._present(group(good).transformed(Stage().viewport(box, self.screen.size)))
        except VivantError:
            # The last good picture may itself use the file that has broken.
            self._good = group(), box

    def _keep_paint(self) -> None:
        session = self.session
        if self._kept is None or self._kept[0] != session.paint_epoch:
            self._kept = session.paint_epoch, SceneRenderer(session.run)
        self._kept[1].catch_up()

    def _take_input(self) -> None:
        events = pygame.event.get()
        self.session.resize(self.screen.size)
        for event in events:
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._close()
            elif event.type == pygame.KEYDOWN and event.key in self._shortcuts:
                self._shortcuts[event.key].action()
            self._devices.handle(event)
        if self._kiosk:
            self._devices.drop_parked_mouse(self._now)
        if self.osc:
            self.osc.poll(self._now)
        for device in self.senses:
            device.poll(self._now)

    def _present(self, picture: Picture) -> None:
        background = self.session.scene.stage.background
        is_opaque = background is not None and background.a == 1 and not self.session.problem
        backdrop = None if is_opaque else rect(0, 0, *self.screen.size, fill="white")
        self.screen.show(group(backdrop, picture, None if self._kiosk else self._overlay()))

    def _overlay(self) -> Picture | None:
        session, (width, height) = self.session, self.screen.window.size
        parts: list[Picture] = []
        if session.problem:
            advice = "Save a fix to carry on."
            parts.append(overlay.problem_panel(session.problem, width, height, advice))
        if self._shows_keys:
            parts += filter(None, (each.inspect(width, height) for each in self.senses))
            pace = f"{self.frame_rate:.0f} frames a second"
            status = f"{pace} · {session.t:.1f} s · seed {session.seed}"
            parts.append(
                overlay.keys_panel([each[:2] for each in self._shortcuts.values()], status)
            )
        if self._now < self._notice_until:
            parts.append(overlay.notice(self._notice, width))
        elif session.paused:
            parts.append(overlay.notice("Paused", width))
        return group(parts).scale(self.screen.size[0] / width) if parts else None

    def _announce(self, message: str) -> None:
        self._notice, self._notice_until = message, self._now + _NOTICE_TIME
        _tell(message)

    def _close(self) -> None:
        self.is_open = False

    def _pause(self) -> None:
        self.session.pause(not self.session.paused)

    def _toggle_keys(self) -> None:
        self._shows_keys = not self._shows_keys

    def _reseed(self) -> None:
        seed = self.session.seed + 1
        self.session.restart(seed)
        self._announce(f"Seed {seed}")

    def _toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self._windowed = self.screen.window.size
            fill_desktop(self.screen.window)
        else:
            leave_desktop(self.screen.window, self._windowed)

    def _save_picture(self) -> None:
        from PIL import Image

        def write(file: Path) -> None:
            with atomic_file(file) as draft:
                Image.fromarray(rasterize(*self._good)).save(draft, "PNG")

        self._save(".png", write)

    def _save_take(self) -> None:
        self._save(".jsonl", self.session.save_take)

    def _save(self, suffix: str, write: Callable[[Path], None]) -> None:
        file = numbered_file(Path(), self.session.scene.name, suffix)
        try:
            write(file)
        except (OSError, VivantError) as error:
            self._announce(f"Could not save {file}: {error}")
        else:
            self._announce(f"Saved {file}")
