"""The native base of `random.Random`. Its methods are compiled from Python's own source."""

import random
from typing import Any

from vivant.export.web.library import js

SUBSTITUTES = [(random.Random.__base__, js.twisterType)]


@js.freezes(random.Random)
def _freeze(generator: random.Random) -> tuple[object, tuple[object, ...]]:
    _, words, spare = generator.getstate()
    return _restore, (type(generator), words, spare)


def _restore(cls: type, words: tuple[int, ...], spare: float | None) -> Any:
    generator: Any = object.__new__(cls)
    js.setTwisterState(generator, words)
    generator.gauss_next = spare
    return generator
