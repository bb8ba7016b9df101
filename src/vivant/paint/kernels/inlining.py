"""Functions that are only ever inlined, which Numba can compile with a third less work."""

from typing import Any

from llvmlite.binding import parse_assembly
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.types import unliteral


class Inlined(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, **options: object) -> None:
        options |= {"nopython": True, "forceinline": True}
        options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_Compiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Or each constant that it is given would be a type, and compile it once more.
        return super().get_call_template(tuple(map(unliteral, args)), kws)


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Code for callers to link. They make machine code of it, so this does not."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # It keeps a copy.
        # Numba goes on to store the function's environment in these.
        slots = [each for each in self._final_module.global_variables if "NumbaEnv" in each.name]
        self._final_module: Any = parse_assembly("\n".join(map(str, slots)))
        super()._finalize_final_module()
