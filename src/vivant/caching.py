"""Caches that share one memory budget. What was used longest ago goes first, whichever holds it."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import wraps
from itertools import count
from typing import Any, Generic, ParamSpec, TypeVar
from weakref import WeakSet

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_Arguments = ParamSpec("_Arguments")

# In bytes, for the whole process. Half holds a 50-megapixel photo beside its smaller copies.
BUDGET = 512 * 2**20

_caches: WeakSet["Cache[Any, Any]"] = WeakSet()
_clock = count()
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):  # Or a child could inherit the lock from another thread.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@dataclass(slots=True, eq=False)
class _Entry(Generic[_Key, _Value]):
    key: _Key
    value: _Value
    size: int
    used: int


class Cache(Generic[_Key, _Value]):
    """A least-recently-used cache, safe for threads. It gives its bytes back when it is dropped.

    It takes at most `share` of the budget, so that a stream of things that are used only once,
    such as a counter's digits, cannot push all else out.
    """

    # No less than all caches hold together, which is slow to add up.
    _most_in_use = 0

    def __init__(self, share: float = 1.0) -> None:
        self.size_in_bytes, self._share = 0, share
        self._entries: dict[_Key, _Entry[_Key, _Value]] = {}
        # By the time of last use, so that a hit hashes its key only once.
        self._by_age: OrderedDict[_Entry[_Key, _Value], None] = OrderedDict()
        with _lock:
            _caches.add(self)

    def get(self, key: _Key) -> _Value | None:
        with _lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._by_age.move_to_end(entry)
            entry.used = next(_clock)
            return entry.value

    def put(self, key: _Key, value: _Value, size: int) -> None:
        """`size` is the bytes that the key and the value hold. Too large a value is not kept."""
        most = self._share * BUDGET
        with _lock:
            entry = _Entry(key, value, size, next(_clock))
            if (old := self._entries.setdefault(key, entry)) is not entry:
                del self._by_age[old]
                self.size_in_bytes -= old.size
                self._entries[key] = entry
            if size > most:
                del self._entries[key]
                return
            self._by_age[entry] = None
            self.size_in_bytes += size
            while self.size_in_bytes > most:
                self._drop_oldest()
            Cache._most_in_use += size
            while Cache._most_in_use > BUDGET:
                Cache._most_in_use = bytes_in_use()
                if Cache._most_in_use > BUDGET:
                    min((it for it in _caches if it._by_age), key=Cache._oldest_use)._drop_oldest()

    def drop_unused_since(self, moment: int) -> None:
        """Let go of what has not been used since `now()` gave this."""
        with _lock:
            while self._by_age and self._oldest_use() < moment:
                self._drop_oldest()

    def _oldest_use(self) -> int:
        return next(iter(self._by_age)).used

    def _drop_oldest(self) -> None:
        entry, _ = self._by_age.popitem(last=False)
        del self._entries[entry.key]
        self.size_in_bytes -= entry.size


def now() -> int:
    return next(_clock)


def bytes_in_use() -> int:
    with _lock:
        return sum([cache.size_in_bytes for cache in _caches])


def cached(
    weigh: Callable[[Any], int], *, share: float, key: Callable[..., Hashable] = lambda *it: it
) -> Callable[[Callable[_Arguments, _Value]], Callable[_Arguments, _Value]]:
    """Keep a function's results, by its positional arguments. `weigh` gives a result's bytes."""

    def decorate(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
        results: Cache[Hashable, tuple[_Value]] = Cache(share)

        @wraps(function)
        def keeping(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Value:
            found = results.get(name := key(*arguments, **keywords))
            if found is None:
                found = (function(*arguments, **keywords),)
                results.put(name, found, weigh(found[0]))
            return found[0]

        return keeping

    return decorate
