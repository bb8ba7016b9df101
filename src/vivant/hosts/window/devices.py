"""The mouse, fingers and keys, as a scene's events."""

from itertools import count

import pygame

from vivant.geometry.arrays import Point
from vivant.scene.events import Key, PointerAt, PointerGone
from vivant.scene.live import Live

_MOUSE = 0
# SDL's names for keys that browsers call something else. Scenes see one name in every host.
_KEY_NAMES = {"return": "enter", "ctrl": "control", "gui": "meta"}


class Devices:
    def __init__(self, live: Live, window: pygame.Window) -> None:
        self._live, self._window = live, window
        self._fingers: dict[tuple[int, int], int] = {}
        self._buttons: set[int] = set()

    def handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._mouse(event)
            case pygame.WINDOWLEAVE:
                self._live.send(PointerGone(_MOUSE))
            case pygame.FINGERDOWN | pygame.FINGERMOTION:
                finger = event.touch_id, event.finger_id
                if finger not in self._fingers:
                    taken = set(self._fingers.values())
                    self._fingers[finger] = next(id for id in count(_MOUSE + 1) if id not in taken)
                self._live.send(PointerAt(self._fingers[finger], self._at(event.x, event.y), True))
            case pygame.FINGERUP:
                if id := self._fingers.pop((event.touch_id, event.finger_id), None):
                    self._live.send(PointerGone(id))
            case pygame.KEYDOWN | pygame.KEYUP:
                name = pygame.key.name(event.key).lower().removeprefix("left ")
                name = name.removeprefix("right ").replace(" ", "")
                self._live.send(Key(_KEY_NAMES.get(name, name), event.type == pygame.KEYDOWN))

    def _mouse(self, event: pygame.event.Event) -> None:
        # pygame reports the wheel as more buttons.
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._buttons.add(event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._buttons.discard(event.button)
        (x, y), (width, height) = event.pos, self._window.size
        self._live.send(PointerAt(_MOUSE, self._at(x / width, y / height), bool(self._buttons)))

    def _at(self, across: float, down: float) -> Point:
        width, height = self._live.run.size
        x, y = self._live.to_scene((across * width, down * height))
        return round(x, 2), round(y, 2)
