"""The way from Python to the runtime: `js.name` stands for the declaration of that name."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any, TypeAlias, TypeVar

Freezer: TypeAlias = Callable[[Any], tuple[object, tuple[object, ...]]]
_Class = TypeVar("_Class", bound=type)
_Freezer = TypeVar("_Freezer", bound=Freezer)

NAMES: dict[str, "Name"] = {}
FREEZERS: dict[type, Freezer] = {}
# By the code of a native decorator's wrapper.
WRAPPERS: dict[CodeType, Freezer] = {}
# A large function or method that only users' code can lead to: its stand-in, and the functions,
# classes, attribute names and patterns of strings by which they would. It is compiled only if
# they use one of those.
ON_REQUEST: dict[object, tuple[object, tuple[object, ...]]] = {}
# Tables of ours that keep an entry only if a string of the program spells its key.
BY_NAME: list[dict[str, Any]] = []
# Attributes that are false throughout our own code, unless the user's code has that word in it.
FALSE_ON_A_PAGE: set[str] = set()
EXTENSIONS: defaultdict[str, list[type]] = defaultdict(list)


@dataclass(frozen=True, eq=False)
class Name:
    name: str

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        raise RuntimeError(f"{self.name} runs only in a compiled program.")


@dataclass(frozen=True, eq=False)
class Like:
    """Among the ways to a function that is compiled on request: any value that passes a test."""

    test: Callable[[object], bool]


def extends(runtime_type: Name) -> Callable[[_Class], _Class]:
    """Gives a type of the runtime the methods and properties of the decorated class."""

    def register(cls: _Class) -> _Class:
        EXTENSIONS[runtime_type.name].append(cls)
        return cls

    return register


def freezes(*classes: type) -> Callable[[_Freezer], _Freezer]:
    """The decorated function runs natively, and gives a call that makes such a value on a page."""

    def register(freezer: _Freezer) -> _Freezer:
        FREEZERS.update(dict.fromkeys(classes, freezer))
        return freezer

    return register


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return NAMES.setdefault(name, Name(name))
