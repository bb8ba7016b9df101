"""What a scene keeps: all that its functions can still reach once its file has run."""

import gc
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from types import CodeType, FrameType, FunctionType, ModuleType

import numpy as np

from vivant.errors import is_users_file
from vivant.picture.artwork import Artwork
from vivant.picture.assets import Assets, File
from vivant.picture.nodes import Node
from vivant.scene.stage import Stage

_NUMBERS = frozenset([int, float, bool, type(None)])


@dataclass
class Reachable:
    strings: set[str] = field(default_factory=set)  # in values, with paths as text
    constants: set[str] = field(default_factory=set)  # in the user's code
    names: set[str] = field(default_factory=set)  # of the globals and attributes in that code
    files: set[File] = field(default_factory=set)
    artworks: set[Artwork] = field(default_factory=set)
    pictures: list[Node] = field(default_factory=list)

    def add(self, *roots: object) -> None:
        # Objects are held, so that no address is used twice.
        pending, seen, modules = list(roots), dict[int, object](), dict[str, ModuleType]()
        while pending:
            while pending:
                value = pending.pop()
                if type(value) not in _NUMBERS and id(value) not in seen:
                    seen[id(value)] = value
                    if isinstance(value, ModuleType):
                        modules[value.__name__] = value
                    else:
                        pending += self._visit(value)
            # Any function may have been handed any module, or may import one.
            modules |= {name: sys.modules[name] for name in self.names & sys.modules.keys()}
            members = (each for module in modules.values() for each in self._members(module))
            pending = [e for e in members if type(e) not in _NUMBERS and id(e) not in seen]

    def _members(self, module: ModuleType) -> list[object]:
        own = vars(module)
        is_users = _is_users(module) or ("__path__" in own and not own.get("__file__"))
        return [own[name] for name in self.names & own.keys()] if is_users else []

    def _visit(self, value: object) -> Iterable[object]:
        """Note the value, and return what it leads to."""
        match value:
            case str():
                self.strings.add(value)
            case PurePath() | os.DirEntry():
                self.strings.add(os.fsdecode(value))
            case File():
                self.files.add(value)
            case Artwork():
                self.artworks.add(value)  # To keep it is not to keep all of its parts.
            case Assets() | FrameType() | CodeType():
                pass  # These hold all that was ever found, whether or not it is used.
            case Stage():
                pass  # Its sound may be a video, whose pictures must not be published.
            case np.ndarray():
                return value.ravel().tolist() if value.dtype.kind in "OTU" else ()
            case dict():
                return [*value, *value.values()]
            case FunctionType():
                return self._uses(value)
            case type():
                is_users = _is_users(sys.modules.get(value.__module__))
                # A simulation's `_options` are those of its stage.
                own = [each for name, each in vars(value).items() if name != "_options"]
                return [*own, *value.__bases__] if is_users else ()
            case _:
                if isinstance(value, Node):
                    self.pictures.append(value)
                return gc.get_referents(value)
        return ()

    def _uses(self, function: FunctionType) -> Iterator[object]:
        yield from function.__closure__ or ()
        if not is_users_file(function.__code__.co_filename):
            return
        yield from (function.__defaults__, function.__kwdefaults__)
        pending: list[object] = [function.__code__]
        while pending:
            match pending.pop():
                case CodeType(co_names=names, co_consts=constants):
                    self.names.update(names)
                    pending += constants
                    yield from map(function.__globals__.get, names)
                case tuple(items) | frozenset(items):
                    pending += items
                case str(text):
                    self.constants.add(text)


def _is_users(module: ModuleType | None) -> bool:
    return module is not None and is_users_file(vars(module).get("__file__") or "")
