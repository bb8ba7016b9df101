"""The parts of `collections` that are native. `Counter` is compiled from Python's own source."""

import collections
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from vivant.export.web.library import js

__all__ = ["OrderedDict", "_count_elements", "defaultdict", "deque"]


def _count_elements(counts: dict[Any, int], items: Iterable[Any]) -> None:
    for item in items:
        counts[item] = counts.get(item, 0) + 1


class defaultdict(dict[Any, Any]):
    def __init__(
        self, factory: Callable[[], Any] | None = None, /, *items: Any, **named: Any
    ) -> None:
        self.default_factory = factory
        super().__init__(*items, **named)

    def __missing__(self, key: object) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def __repr__(self) -> str:
        return f"defaultdict({self.default_factory!r}, {dict(self)!r})"

    def copy(self) -> "defaultdict":
        return defaultdict(self.default_factory, self)


class OrderedDict(dict[Any, Any]):
    def __eq__(self, other: object) -> Any:
        if isinstance(other, OrderedDict):
            return list(self.items()) == list(other.items())
        return dict(self) == other

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> Any:
        return cls(dict.fromkeys(iterable, value))

    def copy(self) -> "OrderedDict":
        return OrderedDict(self)

    def move_to_end(self, key: object, last: bool = True) -> None:
        value = self.pop(key)
        others = {} if last else dict(self)
        if others:
            self.clear()
        self[key] = value
        self.update(others)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("dictionary is empty")
        key = next(reversed(self) if last else iter(self))
        return key, self.pop(key)


class deque:
    """The items are those of a list from `_first` on, so that both ends change in constant time."""

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        self._items: list[Any] = []
        self._first, self.maxlen = 0, maxlen
        self.extend(iterable)

    def _compact(self) -> list[Any]:
        if self._first:
            self._items, self._first = self._items[self._first :], 0
        return self._items

    def _place(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError("deque index out of range")
        return index if index < 0 else index + self._first

    def __len__(self) -> int:
        return len(self._items) - self._first

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items[self._first :])

    def __getitem__(self, index: int) -> Any:
        return self._items[self._place(index)]

    def __setitem__(self, index: int, value: object) -> None:
        self._items[self._place(index)] = value

    def __delitem__(self, index: int) -> None:
        del self._items[self._place(index)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, deque) and list(self) == list(other)

    def __add__(self, other: "deque") -> "deque":
        return deque([*self, *other], self.maxlen)

    def __iadd__(self, other: Iterable[Any]) -> "deque":
        self.extend(other)
        return self

    def __copy__(self) -> "deque":
        return deque(self, self.maxlen)

    copy = __copy__

    def __repr__(self) -> str:
        return f"deque({list(self)!r}{'' if self.maxlen is None else f', maxlen={self.maxlen}'})"

    def append(self, item: object) -> None:
        self._items.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item: object) -> None:
        if not self._first:
            self._first = len(self._items) + 4
            self._items = [None] * self._first + self._items
        self._first -= 1
        self._items[self._first] = item
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def pop(self) -> Any:
        if not self:
            raise IndexError("pop from an empty deque")
        return self._items.pop()

    def popleft(self) -> Any:
        if not self:
            raise IndexError("pop from an empty deque")
        item, self._items[self._first] = self._items[self._first], None
        self._first += 1
        if self._first > 2 * len(self) + 16:
            self._compact()
        return item

    def extend(self, items: Iterable[Any]) -> None:
        for item in items:
            self.append(item)

    def extendleft(self, items: Iterable[Any]) -> None:
        for item in items:
            self.appendleft(item)

    def rotate(self, n: int = 1) -> None:
        if items := self._compact():
            cut = -n % len(items)
            self._items = items[cut:] + items[:cut]

    def insert(self, index: int, item: object) -> None:
        if len(self) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        self._compact().insert(index, item)

    def clear(self) -> None:
        self._compact().clear()

    def count(self, item: object) -> int:
        return self._compact().count(item)

    def index(self, item: object, *bounds: int) -> int:
        return self._compact().index(item, *bounds)

    def remove(self, item: object) -> None:
        self._compact().remove(item)

    def reverse(self) -> None:
        self._compact().reverse()


@js.freezes(collections.deque)
def _freeze_deque(value: Any) -> tuple[object, tuple[object, ...]]:
    return type(value), (list(value), value.maxlen)


class _NamedTuple:
    @classmethod
    def _make(cls: Any, iterable: Iterable[Any]) -> Any:
        made = tuple.__new__(cls, iterable)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self: Any, /, **changes: object) -> Any:
        items = [changes.pop(name, self[n]) for n, name in enumerate(self._fields)]
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return tuple.__new__(type(self), items)

    def _asdict(self: Any) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self: Any) -> str:
        shown = [f"{name}={self[n]!r}" for n, name in enumerate(self._fields)]
        return f"{type(self).__name__}({', '.join(shown)})"


NAMED_TUPLE_METHODS = {
    name: vars(_NamedTuple)[name] for name in ("_make", "_replace", "_asdict", "__repr__")
}
