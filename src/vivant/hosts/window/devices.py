"""The mouse, fingers and keys, as a scene's events."""

import math
import re
from itertools import count

import pygame

from vivant.geometry.arrays import Point
from vivant.hosts.osc.visitors import PATIENCE
from vivant.live.session import Session
from vivant.scene.input.events import Key, PointerAt, PointerGone

_MOUSE = 0
# SDL's names for keys that browsers call something else. Scenes see one name in every host.
_KEY_NAMES = {"return": "enter", "break": "pause", "equals": "=", "menu": "contextmenu"}
# Which shift it is, and the brackets round the keys of the number pad.
_WHEREABOUTS = re.compile(r"^(left|right) | |^\[(?=.\]$)|(?<=^\[.)\]$")


def key_name(key: int) -> str:
    """What a browser's scene calls the same key."""
    # pygame's own names are the same on every system, but it has none beyond ASCII.
    name = pygame.key.name(key) or pygame.key.name(key, use_compat=False)
    name = _WHEREABOUTS.sub("", name.lower())
    return _KEY_NAMES.get(name, name)


class Devices:
    def __init__(self, session: Session, window: pygame.Window) -> None:
        self._session, self._window = session, window
        self._fingers: dict[tuple[int, int], int] = {}
        self._buttons: set[int] = set()
        self._mouse_stirred, self._mouse_heard = False, math.inf

    def handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._mouse(event)
            case pygame.WINDOWLEAVE:
                self._session.send(PointerGone(_MOUSE))
            case pygame.FINGERDOWN | pygame.FINGERMOTION:
                finger = event.touch_id, event.finger_id
                if finger not in self._fingers:
                    taken = set(self._fingers.values())
                    self._fingers[finger] = next(id for id in count(_MOUSE + 1) if id not in taken)
                self._session.send(
                    PointerAt(self._fingers[finger], self._at(event.x, event.y), True)
                )
            case pygame.FINGERUP:
                if id := self._fingers.pop((event.touch_id, event.finger_id), None):
                    self._session.send(PointerGone(id))
            case pygame.KEYDOWN | pygame.KEYUP:
                if name := key_name(event.key):
                    self._session.send(Key(name, event.type == pygame.KEYDOWN))

    def drop_parked_mouse(self, now: float) -> None:
        """Where the cursor is hidden, a mouse that nobody holds must not pass for a visitor."""
        if self._mouse_stirred:
            self._mouse_stirred, self._mouse_heard = False, now
        elif now - self._mouse_heard > PATIENCE and not self._buttons:
            self._mouse_heard = math.inf
            self._session.send(PointerGone(_MOUSE))

    def _mouse(self, event: pygame.event.Event) -> None:
        self._mouse_stirred = True
        # pygame reports the wheel as more buttons.
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._buttons.add(event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._buttons.discard(event.button)
        (x, y), (width, height) = event.pos, self._window.size
        self._session.send(PointerAt(_MOUSE, self._at(x / width, y / height), bool(self._buttons)))

    def _at(self, across: float, down: float) -> Point:
        x, y = self._session.to_scene(across, down)
        return round(x, 2), round(y, 2)
