"""Compiles what is in memory to JavaScript. docs/compiler.md explains the passes."""

from vivant.export.web.compiler.engine import Engine, ScriptError
from vivant.export.web.compiler.errors import CompileError, Gap
from vivant.export.web.compiler.program import Program, compile_program

__all__ = ["CompileError", "Engine", "Gap", "Program", "ScriptError", "compile_program"]
