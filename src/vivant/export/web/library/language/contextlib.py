"""`contextlib`."""

import contextlib
from collections.abc import Callable, Generator
from typing import Any

from vivant.export.web.library import js

__all__ = ["contextmanager", "nullcontext", "suppress"]


class nullcontext:
    def __init__(self, enter_result: object = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> object:
        return self.enter_result

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        return None


class suppress:
    def __init__(self, *exceptions: type[BaseException]) -> None:
        self._exceptions = exceptions

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: object, trace: object) -> bool:
        return isinstance(error, self._exceptions)


class _GeneratorManager:
    def __init__(self, steps: Generator[Any]) -> None:
        self._steps = steps

    def __enter__(self) -> Any:
        return next(self._steps)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        try:
            if error is None:
                next(self._steps)
            else:
                self._steps.throw(error)
        except StopIteration:
            return error is not None
        raise RuntimeError("generator didn't stop")


def contextmanager(func: Callable[..., Generator[Any]]) -> Callable[..., _GeneratorManager]:
    def manager(*arguments: object, **keywords: object) -> _GeneratorManager:
        return _GeneratorManager(func(*arguments, **keywords))

    return manager


def _nothing() -> Generator[None]:
    yield


# Every function that the native decorator has made shares this code.
js.WRAPPERS[contextlib.contextmanager(_nothing).__code__] = lambda made: (
    contextmanager,
    (made.__wrapped__,),
)
