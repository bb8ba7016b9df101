"""The events that wait for the next step."""

from vivant.scene.events import Event, Key, PointerAt, PointerGone, Resize, SetParam
from vivant.scene.params import Value


class InputQueue:
    """It stays short however long no step is taken: a new event replaces those it outdates."""

    def __init__(self) -> None:
        self._waiting: list[Event] = []
        self._held: dict[str, Event] = {}  # the pointers that are here and the keys that are down

    def add(self, event: Event) -> None:
        subject = _subject(event)
        if isinstance(event, PointerGone) or (isinstance(event, Key) and not event.down):
            if self._held.pop(subject, None) is None:
                return
        elif isinstance(event, PointerAt | Key):
            self._held[subject] = event
        earlier = [n for n, each in enumerate(self._waiting) if _subject(each) == subject]
        if earlier and _supersedes(event, self._waiting[earlier[-1]]):
            del self._waiting[earlier[-1]]
        elif len(earlier) > 2:  # Enough for an arrival, a press and its end.
            del self._waiting[earlier[0]]
        self._waiting.append(event)

    def restart(self) -> None:
        """For a new run, which must learn of the pointers and keys that are still held."""
        self._waiting = list(self._held.values())

    def values(self) -> dict[str, Value]:
        return {each.name: each.value for each in self._waiting if isinstance(each, SetParam)}

    def take(self) -> list[Event]:
        """A key that is let go as soon as it is pressed stays down for this step, to be seen."""
        keys = [each for each in self._waiting if isinstance(each, Key)]
        pressed = {key.name for key in keys if key.down}
        final = {key.name: key for key in keys if key.name in pressed}
        later: list[Event] = [key for key in final.values() if not key.down]
        due, self._waiting = [each for each in self._waiting if each not in later], later
        return due

    def take_changes(self) -> list[Event]:
        """Only the changes of value and of box."""
        due: list[Event] = [each for each in self._waiting if isinstance(each, SetParam | Resize)]
        self._waiting = [each for each in self._waiting if each not in due]
        return due


def _subject(event: Event) -> str:
    if isinstance(event, PointerAt | PointerGone):
        return f"pointer {event.id}"
    if isinstance(event, Key):
        return f"key {event.name}"
    if isinstance(event, SetParam):
        return f"set {event.name}"
    return "resize" if isinstance(event, Resize) else "restart"


def _supersedes(new: Event, old: Event) -> bool:
    if isinstance(new, PointerAt):
        return isinstance(old, PointerAt) and old.down == new.down
    return not isinstance(new, PointerGone | Key) or new == old
