"""`play`: the window's loop, and its own keys."""

import gc
import math
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pygame

from vivant.errors import VivantError
from vivant.export.atomic import atomic_file
from vivant.geometry.arrays import PointLike
from vivant.geometry.box import Box
from vivant.hosts.osc import OscInput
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
from vivant.hosts.window.show import Show
from vivant.loading import SceneRef, end_script_if_loading, open_run
from vivant.paint.painters import rasterize
from vivant.picture.assets import FileName
from vivant.picture.nodes import Picture, group
from vivant.picture.shapes import rect
from vivant.scene.run import Run
from vivant.scene.settings import Settings
from vivant.scene.stage import Stage

_NOTICE_TIME = 2.5
# Where the display does not say how often it refreshes.
_USUAL_REFRESH = 60


def play(
    scene: SceneRef,
    *,
    size: PointLike | None = None,
    seed: int | None = None,
    params: Mapping[str, object] | None = None,
    pointer: PointLike | str | None = None,
    input: FileName | None = None,
    record: FileName | None = None,
    osc: int | str | None = None,
    fullscreen: bool = False,
    kiosk: bool = False,
    painter: str | None = None,
) -> Run:
    """Show a scene in a window until it is closed, and return the run as it then stands.

    A scene given by its file's name reloads on save. `record` writes all input to a new take, and
    `input` replays one. `osc` is a port to listen on, or "HOST:PORT". A `kiosk` fills the screen,
    hides the cursor and restarts a scene that fails.
    """
    end_script_if_loading()
    run = open_run(
        scene, Settings(size=size, seed=seed, params=params or {}, pointer=pointer, input=input)
    )
    start_display()
    with ExitStack() as closing:
        closing.callback(pygame.display.quit)
        title = f"{run.scene.name} - Vivant"
        opening = within_desktop(run.size) if size is None else run.size
        screen = open_screen(title, opening, painter)
        closing.callback(screen.window.destroy)
        if fullscreen or kiosk:
            fill_desktop(screen.window)
        if input is None:
            # The scene opens in the window's real shape.
            run = Run(run.scene, size=screen.size, seed=run.seed, pointer=run.script)
        window = Window(scene, run, screen, fullscreen=fullscreen or kiosk, kiosk=kiosk)
        if osc is not None:
            window.osc = OscInput(osc, window.show.live, _tell)
            closing.callback(window.osc.close)
            _tell("Listening for OSC and TUIO on {}:{}.".format(*window.osc.address))
        if record is not None:
            window.show.record_to(Path(record))
            closing.callback(window.show.close)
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
    return run


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class _Shortcut(NamedTuple):
    label: str
    does: str
    action: Callable[[], None]


class Window:
    """One frame at a time: input in, and the show out to the screen with its messages."""

    def __init__(
        self,
        reference: SceneRef,
        run: Run,
        screen: Screen,
        *,
        fullscreen: bool = False,
        kiosk: bool = False,
    ) -> None:
        self.show, self.screen = Show(reference, run, _tell, kiosk=kiosk), screen
        self.osc: OscInput | None = None
        self.is_open, self.frame_rate = True, 0.0
        self._run, self._kiosk, self._fullscreen, self._shows_keys = run, kiosk, fullscreen, False
        self._windowed = within_desktop(run.stage.pixels)
        self._devices = Devices(self.show.live, screen.window)
        self._good: tuple[Picture, Box] = group(), Box(*run.size)
        self._now, self._notice, self._notice_until = 0.0, "", -math.inf
        close = _Shortcut("Esc", "close", self._close)
        self._shortcuts = {pygame.K_ESCAPE: close} if kiosk else {
            pygame.K_SPACE: _Shortcut("Space", "pause or carry on", self._pause),
            pygame.K_PERIOD: _Shortcut(".", "one step", self.show.step),
            pygame.K_r: _Shortcut("R", "restart", lambda: self.show.restart(run.world.seed)),
            pygame.K_n: _Shortcut("N", "restart with the next seed", self._reseed),
            pygame.K_p: _Shortcut("P", "save this picture as a PNG", self._save),
            pygame.K_f: _Shortcut("F", "full screen", self._toggle_fullscreen),
            pygame.K_h: _Shortcut("H", "show or hide these keys", self._toggle_keys),
            pygame.K_ESCAPE: close,
        }  # fmt: skip
        pygame.mouse.set_visible(not kiosk)

    def frame(self, now: float) -> None:
        """Take input, move on to wall time `now`, and show the result."""
        self._now, live = now, self.show.live
        self._take_input()
        picture = self.show.frame(now)
        if picture is not None:
            try:
                self._present(picture)
            except Exception as error:
                # A broken image or font only shows itself when it is painted.
                self.show.fail(error, now)
            else:
                self._good = picture, Box(*live.run.size)
                return
        good, box = self._good
        try:
            self._present(group(good).transformed(Stage().viewport(box, self._run.size)))
        except VivantError:
            # The last good picture may itself use the file that has broken.
            self._good = group(), box

    def _take_input(self) -> None:
        live, events = self.show.live, pygame.event.get()
        # A take keeps the box that it was played in, whatever the window does.
        is_replaying = self._run.world.step < self._run.timeline.end
        if is_replaying:
            self._run.size = self.screen.size
        elif self.screen.size != self._run.size:
            live.resize(self.screen.size)
        for event in events:
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._close()
            elif event.type == pygame.KEYDOWN and event.key in self._shortcuts:
                self._shortcuts[event.key].action()
            if not is_replaying:
                self._devices.handle(event)
        if self._kiosk:
            self._devices.drop_parked_mouse(self._now)
        if self.osc:
            self.osc.poll(self._now, discard=live.paused or bool(self.show.problem) or is_replaying)

    def _present(self, picture: Picture) -> None:
        size, background = self._run.size, self._run.stage.background
        is_opaque = background is not None and background.a == 1 and not self.show.problem
        backdrop = None if is_opaque else rect(0, 0, *size, fill="white")
        self.screen.show(group(backdrop, picture, None if self._kiosk else self._overlay()))

    def _overlay(self) -> Picture | None:
        width, height = self.screen.window.size
        parts: list[Picture] = []
        if self.show.problem:
            advice = "Save a fix to carry on."
            parts.append(overlay.problem_panel(self.show.problem, width, height, advice))
        if self._shows_keys:
            world = self._run.world
            seconds = (world.step - world.origin) / self._run.stage.rate
            status = f"{self.frame_rate:.0f} frames a second · {seconds:.1f} s · seed {world.seed}"
            parts.append(
                overlay.keys_panel([each[:2] for each in self._shortcuts.values()], status)
            )
        if self._now < self._notice_until:
            parts.append(overlay.notice(self._notice, width))
        elif self.show.live.paused:
            parts.append(overlay.notice("Paused", width))
        return group(parts).scale(self._run.size[0] / width) if parts else None

    def _announce(self, message: str) -> None:
        self._notice, self._notice_until = message, self._now + _NOTICE_TIME
        _tell(message)

    def _close(self) -> None:
        self.is_open = False

    def _pause(self) -> None:
        self.show.live.paused = not self.show.live.paused

    def _toggle_keys(self) -> None:
        self._shows_keys = not self._shows_keys

    def _reseed(self) -> None:
        seed = self._run.world.seed + 1
        self.show.restart(seed)
        self._announce(f"Seed {seed}")

    def _toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self._windowed = self.screen.window.size
            fill_desktop(self.screen.window)
        else:
            leave_desktop(self.screen.window, self._windowed)

    def _save(self) -> None:
        from PIL import Image

        names = (Path(f"{self._run.scene.name}-{number:03}.png") for number in count(1))
        file = next(name for name in names if not name.exists())
        try:
            with atomic_file(file) as draft:
                Image.fromarray(rasterize(*self._good)).save(draft, "PNG")
        except (OSError, VivantError) as error:
            self._announce(f"Could not save {file}: {error}")
        else:
            self._announce(f"Saved {file}")
