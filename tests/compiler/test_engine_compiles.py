"""All that a scene can call compiles with no gap."""

import importlib
import inspect
import pkgutil
from functools import cached_property

import pytest

import vivant as v
from vivant import kit
from vivant.export.web.site.bundle import why_not_light
from vivant.export.web.site.light import building

# These define scenes or show them, and are never called from one.
OUTSIDE_SCENES = {"animation", "load", "new", "param", "play", "rasterize", "render", "studio"}
OUTSIDE_SCENES |= {"web", "widget", "Run", "Scene", "Simulation"}
SCENE = """
import vivant as v
{imports}

def everything(x):
    return [
        {uses}
    ]

@v.animation
def scene(f):
    yield v.circle((9, 9), 9) if f.t >= 0 else everything(f)
"""


@pytest.fixture
def programs(monkeypatch):
    """Those that exports compile during the test."""
    made, compile_program = [], building.compile_program

    def noting(*arguments):
        made.append(compile_program(*arguments))
        return made[-1]

    monkeypatch.setattr(building, "compile_program", noting)
    return made


def public_names():
    names = {f"v.{name}": getattr(v, name) for name in v.__all__ if name not in OUTSIDE_SCENES}
    return {name: each for name, each in names.items() if is_code(each)}, []


def kit_names():
    modules = [each.name for each in pkgutil.walk_packages(kit.__path__, f"{kit.__name__}.")]
    names = {
        f"{module}.{name}": each
        for module in modules
        for name, each in vars(importlib.import_module(module)).items()
        if is_code(each) and each.__module__ == module
    }
    return names, [f"import {module}" for module in modules]


def is_code(value):
    return inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value))


def members(cls):
    kinds = property, cached_property, staticmethod, classmethod
    return [
        name
        for base in cls.__mro__
        if base.__module__.startswith("vivant")
        for name, member in vars(base).items()
        if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, kinds))
    ]


@pytest.mark.parametrize("listing", [public_names, kit_names])
def test_all_that_a_scene_can_call_compiles(listing, programs, tmp_path):
    names, imports = listing()
    classes = [*filter(inspect.isclass, names.values()), *v.Picture.__args__]
    uses = [*names, *sorted({f"x.{name}" for cls in classes for name in members(cls)})]
    assert len(uses) > 80
    file = tmp_path / "everything.py"
    file.write_text(SCENE.format(imports="\n".join(imports), uses=",\n        ".join(uses)))
    assert why_not_light(str(file)) is None
    assert not programs[0].gaps, "\n".join(map(str, programs[0].gaps))
