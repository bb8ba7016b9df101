"""Scenes with a memory."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, Unpack

import numpy as np

from vivant.errors import VivantError, unknown
from vivant.geometry.box import Box
from vivant.picture.display import mimebundle
from vivant.picture.nodes import Pictures
from vivant.scene.moments import Frame, Tick
from vivant.scene.params import Declaration, Param, Value
from vivant.scene.stage import Options, Stage

State = TypeVar("State")
_ENGINES = {"_values", "_reads", "_loop", "_is_running"}
_ARGUMENTS = {"start": "self, box, rng", "step": "self, state, tick", "view": "self, state, f"}


class _ShowsItself:
    """A method of an instance and of the class alike, so that a notebook shows either."""

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        return MethodType(_show, owner if instance is None else instance)


def _show(simulation: object, **_: object) -> Any:
    return None if simulation is Simulation else mimebundle(simulation)


class Simulation(Generic[State]):
    """A scene that steps at a fixed rate. Subclass it with `start`, `step` and `view`.

    All of its memory is in the state, which must pickle. Class keywords set the stage, as in
    `class Pond(v.Simulation[Flock], size=(960, 540))`, and `Pond(count=5)` sets parameters.
    """

    stage: ClassVar[Stage] = Stage()
    parameters: ClassVar[Mapping[str, Param]] = {}
    _options: ClassVar[Options] = {}

    def __init_subclass__(cls, **options: Unpack[Options]) -> None:
        super().__init_subclass__()
        cls._options = {**cls._options, **options}
        cls.stage = Stage.of(**cls._options)
        annotations, declared = inspect.get_annotations(cls), dict(cls.parameters)
        scope = getattr(sys.modules.get(cls.__module__), "__dict__", {})
        for name, value in list(vars(cls).items()):
            if isinstance(value, Declaration):
                if hasattr(Simulation, name):
                    raise VivantError(f"A simulation already has a {name!r}. Rename the parameter.")
                declared[name] = value.named(name, annotations.get(name), scope)
            elif name in declared:
                declared[name] = replace(declared[name], default=declared[name].parse(value))
            else:
                continue
            setattr(cls, name, _reader(name))
        cls.parameters = declared
        _check_definition(cls)

    def __init__(self, **values: object) -> None:
        self._values = {name: each.default for name, each in self.parameters.items()}
        self._values |= parse_values(self.parameters, values)

    # The engine notes here which parameters are read, to learn those that `start` depends on.
    _reads: set[str] | None = None
    _loop: float | None = None
    _is_running = False

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            # Seeking, reloading and workers carry the state, and would lose what is kept here.
            if self._is_running and name not in _ENGINES and name not in self.parameters:
                raise VivantError(
                    f"A simulation cannot remember `self.{name}`. Return it from `start` as part "
                    "of the state, which `step` and `view` are given."
                )
            super().__setattr__(name, value)

    @property
    def loop(self) -> float | None:
        """The length at which the output repeats, if it does. See `closes_loop`."""
        return self._loop

    def start(self, box: Box, rng: np.random.Generator) -> State:
        """The state at time 0."""
        raise VivantError(f"{type(self).__name__} needs a `start(self, box, rng)` method.")

    def step(self, state: State, tick: Tick) -> State:
        """The state `tick.dt` later. It may change `state` in place, and must return it."""
        if hasattr(self, "update"):
            raise VivantError(f"Rename {type(self).__name__}'s `update` to `step`, to have it run.")
        return state

    def view(self, state: State, f: Frame) -> Pictures:
        """The pictures of `state`, carried on by `f.since_step`. It only reads."""
        raise VivantError(f"{type(self).__name__} needs a `view(self, state, f)` method.")

    _repr_mimebundle_ = _ShowsItself()


def _check_definition(cls: type[Simulation[Any]]) -> None:
    for name, arguments in _ARGUMENTS.items():
        method = vars(cls).get(name)
        if not inspect.isfunction(method):
            continue
        try:
            inspect.signature(method).bind(*arguments.split(","))
        except TypeError:
            raise VivantError(f"Write {cls.__name__}.{name} as `{name}({arguments})`.") from None
        if name != "view" and inspect.isgeneratorfunction(method):
            raise VivantError(f"{cls.__name__}.{name} returns the state. Only `view` can yield.")
    for name, kinds in (("size", tuple), ("background", (str, tuple))):
        if isinstance(value := vars(cls).get(name), kinds) and name not in cls._options:
            raise VivantError(
                f"To set the scene's {name}, write `class {cls.__name__}(v.Simulation, "
                f"{name}={value!r})`. If it is something else, give it another name."
            )


def _reader(name: str) -> property:
    def read(self: Simulation[Any]) -> object:
        if self._reads is not None and self.parameters[name].restarts:
            self._reads.add(name)
        return self.parameters[name].for_scene(self._values[name])

    def refuse(self: Simulation[Any], value: object) -> None:
        raise VivantError(f"{name} is a parameter, which only users set. Keep memory in the state.")

    return property(read, refuse)


def parse_values(parameters: Mapping[str, Param], values: Mapping[str, object]) -> dict[str, Value]:
    """Checked values under their declared names. Letter case and hyphens are forgiven."""
    spellings = {name.casefold(): name for name in parameters}
    parsed = {}
    for given, value in values.items():
        name = given if given in parameters else spellings.get(given.casefold().replace("-", "_"))
        if name is None:
            if not parameters:
                raise VivantError(f"Unknown parameter {given!r}. This scene has none.")
            raise unknown("parameter", given, parameters)
        parsed[name] = parameters[name].parse(value)
    return parsed
