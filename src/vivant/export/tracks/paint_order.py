"""The one order of all the things that a group or crowd ever shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

_Thing = TypeVar("_Thing")
# How many places are looked at for one that is free. It keeps long animations linear in time.
_MOST_TRIED = 48


class PaintOrder(Generic[_Thing]):
    """A linked list. Things keep their order for good, and a new one is put in among them."""

    def __init__(self) -> None:
        self._next: dict[_Thing | None, _Thing | None] = {None: None}

    def insert(self, thing: _Thing, after: _Thing | None) -> None:
        self._next[thing], self._next[after] = self._next[after], thing

    def vacancies(
        self, after: _Thing | None, is_free: Callable[[_Thing], bool]
    ) -> Iterator[_Thing]:
        """The free places that follow `after`, up to the next that is taken."""
        for _ in range(_MOST_TRIED):
            after = self._next[after]
            if after is None or not is_free(after):
                return
            yield after

    def __iter__(self) -> Iterator[_Thing]:
        thing = self._next[None]
        while thing is not None:
            yield thing
            thing = self._next[thing]
