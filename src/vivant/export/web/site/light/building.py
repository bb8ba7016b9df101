"""Compiling a scene."""

from dataclasses import dataclass

from vivant.errors import Problem


@dataclass(frozen=True)
class LightScene:
    program: str  # a JavaScript expression


def compile_scene(*_: object) -> LightScene | Problem:
    return Problem("There is no compiler yet.")
