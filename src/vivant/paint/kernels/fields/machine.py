"""From a function in LLVM's IR to machine code for this processor."""

import ctypes
from typing import Any

from llvmlite import binding, ir

from vivant.paint.kernels.fields.vectors import LONG, POINTER, Code


def new_function(pointers: int) -> Code:
    """A builder at the start of a function that takes so many pointers and gives nothing."""
    kind = ir.FunctionType(ir.VoidType(), [POINTER] * pointers)
    function = ir.Function(ir.Module(), kind, "run")
    function.attributes.add("nounwind")
    return Code(function.append_basic_block())


class Compiled:
    """It runs without the GIL. Its code is freed with it, so it holds those that it calls."""

    def __init__(self, code: Code, callees: list["Compiled"]) -> None:
        self._callees, self._kind = callees, code.function.function_type
        module = binding.parse_assembly(str(code.module))
        self._engine = binding.create_mcjit_compiler(module, _target_machine())
        self._engine.finalize_object()
        self._address = self._engine.get_function_address("run")
        signature = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(self._kind.args))
        self._function = signature(self._address)

    def __call__(self, *addresses: int) -> None:
        self._function(*addresses)

    def call_from(self, code: Code, *pointers: Any) -> None:
        code.call(code.inttoptr(LONG(self._address), self._kind.as_pointer()), pointers)


def _target_machine() -> Any:
    """An engine takes its machine for its own."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = binding.get_host_cpu_features().flatten()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(binding.get_host_cpu_name(), features, opt=2, jit=True)
