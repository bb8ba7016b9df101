"""The events that wait for the next step."""

from vivant.scene.input.events import Event, Key, PointerAt, PointerGone, Resize, Sense, SetParam
from vivant.scene.params import Value

# Enough for an arrival, a press and its end before the latest event.
_MOST_EARLIER = 3


class InputQueue:
    """It stays short however long no step is taken: a new event replaces those it outdates."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[Event]] = {}  # by what they are about
        self._held: dict[str, Event] = {}  # the pointers that are here and the keys that are down

    def add(self, event: Event) -> None:
        subject = _subject(event)
        if isinstance(event, PointerGone) or (isinstance(event, Key) and not event.down):
            if self._held.pop(subject, None) is None:
                return
        elif isinstance(event, PointerAt | Key):
            self._held[subject] = event
        earlier = self._waiting.get(subject, [])
        if earlier and _supersedes(event, earlier[-1]):
            earlier = earlier[:-1]
        self._waiting[subject] = [*earlier[-_MOST_EARLIER:], event]

    def restart(self) -> None:
        """For a new run, which must learn of the pointers and keys that are still held."""
        self._waiting = {subject: [event] for subject, event in self._held.items()}

    def values(self) -> dict[str, Value]:
        latest = [events[-1] for events in self._waiting.values()]
        return {each.name: each.value for each in latest if isinstance(each, SetParam)}

    def take(self) -> list[Event]:
        """A key that is let go as soon as it is pressed stays down for this step, to be seen."""
        waiting, self._waiting = self._waiting, {}
        due: list[Event] = []
        for subject, events in waiting.items():
            last = events[-1]
            if isinstance(last, Key) and not last.down and len(events) > 1:
                self._waiting[subject] = [events.pop()]
            due += events
        return due

    def take_values(self) -> list[Event]:
        return [self._waiting.pop(f"set {name}")[-1] for name in self.values()]

    def take_changes(self) -> list[Event]:
        """Only the changes of value, of box and of senses."""
        others = [each for each in self._waiting if each.startswith(("resize", "sense"))]
        return [*self.take_values(), *[self._waiting.pop(each)[-1] for each in others]]


def _subject(event: Event) -> str:
    if isinstance(event, PointerAt | PointerGone):
        return f"pointer {event.id}"
    if isinstance(event, Key):
        return f"key {event.name}"
    if isinstance(event, SetParam):
        return f"set {event.name}"
    if isinstance(event, Sense):
        return f"sense {event.name}"
    return "resize" if isinstance(event, Resize) else "restart"


def _supersedes(new: Event, old: Event) -> bool:
    if isinstance(new, PointerAt):
        return isinstance(old, PointerAt) and old.down == new.down
    return not isinstance(new, PointerGone | Key) or new == old
