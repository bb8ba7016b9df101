"""Copies of a run's memory, for a seek, a reload or a worker, in which aliasing holds.

`pickle` and `deepcopy` give each array memory of its own, so a view stops following its base.
Here memory is stored once, in blocks, and each array as its place in a block.
"""

import array
import hashlib
import io
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from vivant.errors import VivantError

_T = TypeVar("_T")
_Memory: TypeAlias = "NDArray[Any] | bytearray | array.array[Any]"

_UNPICKLABLE = (TypeError, AttributeError, pickle.PicklingError, RecursionError)
_PLAIN = frozenset([float, int, str, bool, tuple, list, dict, type(None)])
# Blocks start where they did within this many bytes, so that each array stays aligned.
_ALIGNMENT = 16
# A lone view that covers less of its span than one part in this many is stored by itself.
_SPARSEST = 16


class _View(NamedTuple):
    block: int
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]
    writeable: bool


@dataclass(frozen=True)
class Snapshot(Generic[_T]):
    """A value as it was. It pickles, as far as its `references` do."""

    stream: bytes
    blocks: list[_Memory]
    places: list[_View | int]  # of each array and buffer; a number means all of that block
    references: list[object]  # classes, functions and modules, which are not copied

    @staticmethod
    def of(value: _T, by_reference: tuple[type, ...] = ()) -> "Snapshot[_T]":
        """Instances of the classes `by_reference` join the references."""
        stream = io.BytesIO()
        pickler = _Pickler(stream, by_reference)
        try:
            pickler.dump(value)
        except _UNPICKLABLE as error:
            raise VivantError(f"A simulation's state must pickle, but: {error}.") from None
        return Snapshot(stream.getvalue(), *_lay_out(pickler.memories), pickler.references)

    def restore(self, resolve: Callable[[Any], object] = lambda reference: reference) -> _T:
        """A new copy. `resolve` may put something else in the place of each reference."""
        memories = _memories([_copy(block) for block in self.blocks], self.places)
        references = [resolve(each) for each in self.references]

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, index: int) -> object:
                return memories[index] if index >= 0 else references[~index]

        copy: _T = Unpickler(io.BytesIO(self.stream)).load()
        return copy

    @property
    def nbytes(self) -> int:
        return len(self.stream) + sum(_as_array(block).nbytes for block in self.blocks)

    def digest(self) -> bytes:
        """Equal for equal values, with classes and functions taken by name."""
        digest = hashlib.sha256(self.stream)
        for each in self.references:
            name = getattr(each, "__module__", ""), getattr(each, "__qualname__", each)
            digest.update(repr(name).encode())
        for values in map(_as_array, _memories(self.blocks, self.places)):
            digest.update(repr((values.shape, values.dtype)).encode() + values.tobytes())
        return digest.digest()


class _Template(NamedTuple):
    """Marks a nested function as a reference, to be copied with variables of its own."""

    function: FunctionType


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, by_reference: tuple[type, ...]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self.memories: list[_Memory] = []
        self.references: list[object] = []
        self._by_reference = (type, ModuleType, *by_reference)
        self._indices: dict[int, int] = {}

    def persistent_id(self, part: Any) -> int | None:
        """An index into `memories`, or the complement of one into `references`."""
        kind = type(part)
        if kind in _PLAIN:
            return None
        if kind in (bytearray, array.array) or (kind is np.ndarray and not part.dtype.hasobject):
            return self._index(part, self.memories)
        if kind is _Template:
            part = part.function
        elif kind is FunctionType:
            # Ours have names, and the unpickler calls them.
            if "<locals>" in part.__qualname__ or part.__module__ == __name__:
                return None
        elif not isinstance(part, self._by_reference):
            return None
        return ~self._index(part, self.references)

    def _index(self, part: object, parts: list[Any]) -> int:
        index = self._indices.setdefault(id(part), len(parts))
        if index == len(parts):
            parts.append(part)
        return index

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, FunctionType) and part.__module__ != __name__:
            state = part.__defaults__, part.__kwdefaults__, vars(part)
            arguments = _Template(part), part.__closure__
            return _closure, arguments, state, None, None, _fill_function
        if isinstance(part, CellType):
            with suppress(ValueError):  # It is empty.
                return _cell, (), (part.cell_contents,), None, None, _fill_cell
            return _cell, ()
        if not isinstance(part, np.ndarray):
            return NotImplemented
        if isinstance(part, np.memmap):
            return np.asarray, (part.view(np.ndarray),)
        if type(part) is not np.ndarray and part is not np.ma.masked:
            return _subclass, (part.view(np.ndarray), type(part), getattr(part, "__dict__", {}))
        base = part.base
        if part.dtype == object and type(base) is np.ndarray and base.dtype == object:
            start = (part.ctypes.data - base.ctypes.data) // base.itemsize
            return _object_view, (base, start, part.shape, part.strides)
        return NotImplemented


def _lay_out(memories: list[_Memory]) -> tuple[list[_Memory], list[_View | int]]:
    """Copy each stretch of memory once, and place every array in its copy."""
    blocks: list[_Memory] = []
    places: dict[int, _View | int] = {}
    arrays = [_as_array(each) for each in memories]
    for low, high, members in _overlapping(arrays):
        first = arrays[members[0]]
        owner = next((n for n in members if not isinstance(memories[n], np.ndarray)), None)
        is_simple = first.flags.forc or high - low > _SPARSEST * first.nbytes
        if owner is None and len(members) == 1 and is_simple:
            owner = members[0]
        if owner is None:
            lead = low % _ALIGNMENT
            block = np.zeros(lead + high - low, np.uint8)
            low -= lead
        else:
            places[owner] = len(blocks)
        for index in members:
            if index != owner:
                each = arrays[index]
                layout = each.shape, each.strides, each.dtype, each.flags.writeable
                places[index] = place = _View(len(blocks), each.ctypes.data - low, *layout)
                if owner is None:
                    _view(block, place._replace(writeable=True))[...] = each
        blocks.append(block if owner is None else _copy(memories[owner]))
    return blocks, [places[index] for index in range(len(memories))]


def _overlapping(arrays: list[NDArray[Any]]) -> Iterator[tuple[int, int, list[int]]]:
    """Ranges of addresses, each with the arrays that lie in it."""
    if all(each.base is None for each in arrays):
        yield from ((0, 0, [index]) for index in range(len(arrays)))
        return
    yield from ((0, 0, [index]) for index, each in enumerate(arrays) if not each.size)
    spans = sorted((*byte_bounds(each), index) for index, each in enumerate(arrays) if each.size)
    low, high, members = 0, 0, list[int]()
    for start, stop, index in spans:
        if members and start >= high:
            yield low, high, members
            members = []
        low, high = (low, max(high, stop)) if members else (start, stop)
        members.append(index)
    if members:
        yield low, high, members


def _memories(blocks: list[_Memory], places: list[_View | int]) -> list[_Memory]:
    return [blocks[at] if isinstance(at, int) else _view(blocks[at.block], at) for at in places]


def _as_array(memory: _Memory) -> NDArray[Any]:
    return memory if isinstance(memory, np.ndarray) else np.frombuffer(memory, np.uint8)


def _copy(memory: _Memory) -> _Memory:
    if not isinstance(memory, np.ndarray):
        return memory[:]
    copy = memory.copy("K")
    copy.flags.writeable = memory.flags.writeable
    return copy


def _view(block: _Memory, place: _View) -> NDArray[Any]:
    view: NDArray[Any] = np.ndarray(place.shape, place.dtype, block, place.offset, place.strides)
    view.flags.writeable = place.writeable
    return view


def _subclass(plain: NDArray[Any], kind: type[NDArray[Any]], attributes: dict[str, Any]) -> object:
    made = plain.view(kind)
    if attributes:
        vars(made).update(attributes)
    return made


def _object_view(
    base: NDArray[Any], start: int, shape: tuple[int, ...], strides: tuple[int, ...]
) -> NDArray[Any]:
    return as_strided(base.ravel("K")[start:], shape, strides)


def _closure(template: FunctionType, cells: tuple[CellType, ...] | None) -> FunctionType:
    return FunctionType(template.__code__, template.__globals__, template.__name__, None, cells)


def _fill_function(function: FunctionType, state: tuple[Any, Any, dict[str, Any]]) -> None:
    function.__defaults__, function.__kwdefaults__, function.__dict__ = state


def _cell() -> CellType:
    return CellType()


def _fill_cell(cell: CellType, state: tuple[object]) -> None:
    cell.cell_contents = state[0]
