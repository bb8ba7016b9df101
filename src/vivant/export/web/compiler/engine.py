"""Runs a program in V8, inside this process."""

import asyncio
import json
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Thread
from typing import Any, Self

from vivant.errors import VivantError
from vivant.export.web.compiler.program import Program

_BRIDGE = Path(__file__).with_name("engine.js")
_DECODERS: dict[str, Any] = {
    "bytes": bytes.fromhex,
    "complex": lambda parts: complex(*map(float, parts)),
    "dict": dict,
    "float": float,
    "frozenset": frozenset,
    "int": lambda digits: int(digits, 16),
    "set": set,
    "tuple": tuple,
}


class ScriptError(VivantError):
    """What compiled code raised. `kind` is the exception's name, or "Unsupported"."""

    def __init__(self, kind: str, message: str, file: str | None, line: int | None) -> None:
        super().__init__(kind, message, file, line)
        self.kind, self.message, self.file, self.line = kind, message, file, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}: " if self.file else ""
        return f"{place}{self.kind}: {self.message}"


class Engine:
    """One program in a realm of its own. A call that takes over `timeout` seconds is stopped."""

    def __init__(self, program: Program, timeout: float | None = None) -> None:
        from py_mini_racer import mini_racer

        with ExitStack() as stack:
            # A loop of its own: V8 would take the caller's, as in a notebook, and never time out.
            loop = stack.enter_context(closing(asyncio.new_event_loop()))
            thread = Thread(target=loop.run_forever, daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(loop.call_soon_threadsafe, loop.stop)
            self._context, self._timeout = stack.enter_context(mini_racer(loop)), timeout
            self.eval(f"const program = {program.code};")
            self.eval(f"program.errorTexts.all = {json.dumps(program.error_texts)}; null")
            self.eval(_BRIDGE.read_text("utf-8").replace("export ", ""))
            self._open = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    def eval(self, code: str) -> Any:
        """Run JavaScript, in which `program` is a global."""
        from py_mini_racer import JSEvalException, JSTimeoutException

        try:
            return self._context.eval(code, timeout_sec=self._timeout)
        except JSTimeoutException:
            raise ScriptError(
                "Timeout", f"It ran for over {self._timeout} s.", None, None
            ) from None
        except JSEvalException as error:
            raise ScriptError("JavaScript", str(error)[:2000], None, None) from None

    def call(self, root: str, *arguments: object) -> Any:
        """Call a root with plain values. Built-in values come back exactly."""
        given = json.dumps([_encode(each) for each in arguments])
        text = self.eval(f"callRoot(program, {json.dumps(root)}, {given})")
        result, error = json.loads(text, object_hook=_decode)
        if error:
            raise ScriptError(*error)
        return result


def _encode(value: object) -> object:
    match value:
        case None | bool() | str():
            return value
        case int():
            return value if abs(value) < 2**53 else {"int": str(value)}
        case float():
            return {"float": json.dumps(value)}
        case bytes():
            return {"bytes": list(value)}
        case list():
            return [_encode(each) for each in value]
        case tuple():
            return {"tuple": [_encode(each) for each in value]}
        case dict():
            return {"dict": [[_encode(key), _encode(each)] for key, each in value.items()]}
    raise TypeError(f"Pass {type(value).__name__} to a program as a root, not as an argument.")


def _decode(tagged: dict[str, Any]) -> object:
    ((kind, content),) = tagged.items()
    return _DECODERS[kind](content)
