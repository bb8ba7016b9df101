"""`array`, as a list that checks what it is given."""

import array as native
from collections.abc import Iterable, Iterator
from typing import Any

from vivant.export.web.library import js

__all__ = ["array"]


class array:
    def __init__(self, typecode: str, initializer: Iterable[Any] = ()) -> None:
        self.typecode, self.itemsize = typecode, js.binarySize(typecode)
        self._items: list[Any] = []
        if isinstance(initializer, bytes | bytearray):
            self._items = js.unpackNumbers(typecode, initializer, True)
        else:
            self.extend(initializer)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __getitem__(self, key: Any) -> Any:
        return (
            array(self.typecode, self._items[key]) if isinstance(key, slice) else self._items[key]
        )

    def __setitem__(self, key: int, value: Any) -> None:
        self._items[key] = js.storedNumber(self.typecode, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, array) and self._items == other._items

    def append(self, value: Any) -> None:
        self._items.append(js.storedNumber(self.typecode, value))

    def extend(self, values: Iterable[Any]) -> None:
        code = self.typecode
        self._items += [js.storedNumber(code, each) for each in values]

    def tolist(self) -> list[Any]:
        return self._items.copy()

    def tobytes(self) -> Any:
        return js.packNumbers(self.typecode, self._items, True)


@js.freezes(native.array)
def _freeze(value: Any) -> tuple[object, tuple[object, ...]]:
    return array, (value.typecode, value.tolist())
