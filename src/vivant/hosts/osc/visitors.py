"""People whom a tracker reports, as pointers."""

from collections import deque
from dataclasses import dataclass

from vivant.live.session import Session
from vivant.scene.input.events import PointerAt, PointerGone

# Seconds without a report before a visitor is dropped. TUIO trackers repeat once a second.
PATIENCE = 3.0
MOST_VISITORS = 256
# Above the ids of the mouse and of fingers on the window.
_FIRST_ID = 1_000

# Who reports the visitor, and what they call them.
Name = tuple[str, str]


@dataclass(slots=True)
class _Visitor:
    id: int
    heard: float
    last: PointerAt | None = None


class Visitors:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._present: dict[Name, _Visitor] = {}
        # The id that has been free the longest goes first, so a newcomer is not a leaver's twin.
        self._free = deque(range(_FIRST_ID, _FIRST_ID + MOST_VISITORS))

    def report(self, name: Name, across: float, down: float, pressing: bool, now: float) -> None:
        """`across` and `down` are shares of the scene's box."""
        if name not in self._present:
            if not self._free:
                return
            self._present[name] = _Visitor(self._free.popleft(), now)
        visitor, box = self._present[name], self._session.box
        at = round(across * box.width, 2), round(down * box.height, 2)
        event = PointerAt(visitor.id, at, pressing)
        if event != visitor.last:
            self._session.send(event)
        visitor.heard, visitor.last = now, event

    def leave(self, name: Name) -> None:
        if visitor := self._present.pop(name, None):
            self._session.send(PointerGone(visitor.id))
            self._free.append(visitor.id)

    def keep_only(self, tracker: str, alive: set[str], now: float) -> None:
        """A tracker lists who is still there, whether or not they have moved."""
        for name in [name for name in self._present if name[0] == tracker]:
            if name[1] in alive:
                self._present[name].heard = now
            else:
                self.leave(name)

    def drop_silent(self, now: float) -> None:
        for name in [name for name, each in self._present.items() if now - each.heard > PATIENCE]:
            self.leave(name)
