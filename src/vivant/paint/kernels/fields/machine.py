"""Each program's machine code, compiled at its first use."""

import ctypes
from functools import lru_cache
from typing import Any

from llvmlite import binding

from vivant.paint.kernels.fields.emitter import Arguments, emit
from vivant.picture.fields.program import Program

_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.POINTER(Arguments))


class Kernel:
    """It runs without the GIL. Its code is freed with it."""

    def __init__(self, program: Program, is_upright: bool) -> None:
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        self._context = binding.create_context()
        module = binding.parse_assembly(str(emit(program, is_upright)), self._context)
        self._engine = binding.create_mcjit_compiler(module, _target_machine())
        self._engine.finalize_object()
        self._function = _SIGNATURE(self._engine.get_function_address("paint"))

    def __call__(self, arguments: Arguments) -> None:
        self._function(arguments)


def _target_machine() -> Any:
    """An engine takes its machine for its own."""
    features = binding.get_host_cpu_features().flatten()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(binding.get_host_cpu_name(), features, opt=2, jit=True)


@lru_cache(maxsize=256)
def kernel_for(program: Program, is_upright: bool) -> Kernel:
    return Kernel(program, is_upright)
