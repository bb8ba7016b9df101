"""`Scene`: the one form in which the engine holds an animation, a simulation or a still."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias, Unpack, overload

from vivant.errors import VivantError
from vivant.picture.assets import Assets
from vivant.picture.display import mimebundle
from vivant.picture.nodes import Node, Picture, Pictures
from vivant.reads import Reads
from vivant.scene.moments import Frame
from vivant.scene.params import Declaration, Param, Value
from vivant.scene.simulation import Simulation, parse_values
from vivant.scene.stage import Options, Stage

Drawer: TypeAlias = Callable[..., Pictures]


@dataclass(frozen=True, eq=False)
class Scene:
    """A scene's definition. It holds no time and no state: a `Run` does."""

    name: str
    stage: Stage
    parameters: Mapping[str, Param]
    values: Mapping[str, Value]  # the opening value of every parameter
    code: Drawer | type[Simulation[Any]]
    assets: Assets
    file: Path | None = None  # None if it was typed into a notebook or a prompt
    modules: Mapping[str, Path] = field(default_factory=dict)  # imported from beside `file`
    # The code of this scene and of those in it, once seen to show an inset that remembers.
    inset_hosts: set[object] = field(default_factory=set)
    senses_asked: set[str] = field(default_factory=set)  # those that it has been seen to read

    @property
    def reads(self) -> Reads:
        """Every file that it has read so far, its source and modules included."""
        return self.assets.reads

    @property
    def remembers(self) -> bool:
        """Whether it must be stepped to any time: a simulation, or a scene seen to show one."""
        return isinstance(self.code, type) or self.code in self.inset_hosts

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.code.__doc__ or "")

    def __call__(self, **values: object) -> Scene:
        """The same scene with other parameter values."""
        return replace(self, values={**self.values, **parse_values(self.parameters, values)})

    def __repr__(self) -> str:
        return f"<scene {self.name}>"

    def _repr_mimebundle_(self, **_: object) -> Any:
        return mimebundle(self)


SceneLike: TypeAlias = Scene | Simulation[Any] | type[Simulation[Any]] | Picture


@overload
def animation(draw: Drawer, /) -> Scene: ...
@overload
def animation(**options: Unpack[Options]) -> Callable[[Drawer], Scene]: ...
def animation(
    draw: Drawer | None = None, /, **options: Unpack[Options]
) -> Scene | Callable[[Drawer], Scene]:
    """Make a scene of a function from a `Frame` to pictures. It has no memory, so seeks at once.

    Its further arguments are parameters. It takes `size=`, `background=`, `fit=`, `loop=` or
    `duration=` in seconds, and the other keywords of [the stage](tutorial.md#the-stage).
    """
    stage = Stage.of(**options)

    def define(draw: Drawer) -> Scene:
        arguments = list(inspect.signature(draw).parameters.values())
        if not arguments or isinstance(arguments[0].default, Declaration):
            raise VivantError(f"{draw.__name__} must take the frame first: `{draw.__name__}(f)`.")
        scope = getattr(inspect.unwrap(draw), "__globals__", {})
        parameters = {each.name: _parameter(each, scope) for each in arguments[1:]}
        return _scene(draw, stage, parameters)

    return define if draw is None else define(draw)


def _parameter(argument: inspect.Parameter, scope: dict[str, Any]) -> Param:
    default = argument.default
    if default is inspect.Parameter.empty:
        raise VivantError(f"The parameter {argument.name} needs a default: `= v.param(...)`.")
    declared = default if isinstance(default, Declaration) else Declaration(default)
    return declared.named(argument.name, argument.annotation, scope)


def _scene(
    code: Drawer | type[Simulation[Any]], stage: Stage, parameters: Mapping[str, Param]
) -> Scene:
    function = inspect.unwrap(getattr(code, "view", code))
    source = Path(function.__code__.co_filename)
    file = source.resolve() if source.is_file() else None
    defaults = {name: each.default for name, each in parameters.items()}
    assets = Assets(file.parent if file else Path.cwd())
    if file:
        assets.reads.add(file)
    return Scene(code.__name__, stage, parameters, defaults, code, assets, file)


def as_scene(scene: SceneLike) -> Scene:
    """An animation, a simulation or its class, or a lone picture on the usual stage."""
    if isinstance(scene, Scene):
        return scene
    if isinstance(scene, Simulation):
        return replace(as_scene(type(scene)), values=dict(scene._values))
    if inspect.isclass(scene) and issubclass(scene, Simulation):
        return _scene(scene, scene.stage, scene.parameters)
    if isinstance(scene, Node):
        still = scene

        def picture(f: Frame) -> Pictures:
            return still

        return replace(animation(picture), file=None)
    hint = " Put @v.animation(...) above it." if callable(scene) else ""
    raise VivantError(f"Expected a scene, but got {type(scene).__name__}.{hint}")
