"""`numpy.random.RandomState`, on the Mersenne Twister."""

import math
import operator
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.random.draws import Draws

_STATE_WORDS = 624


class RandomState(Draws):
    is_legacy = True

    def __init__(self, seed: Any = None) -> None:
        self._bits = js.newTwister()
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        self._spare_normal: list[float] = []
        if js.hasAxes(seed):
            if not seed[-1]:
                raise js.unsupported("a seed that is a sequence ending in 0")
            self._bits.seed(sum(int(word) << 32 * n for n, word in enumerate(seed)))
            return
        words = [js.freshEntropy() % 2**32 if seed is None else operator.index(seed)]
        if not 0 <= words[0] < 2**32:
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        for n in range(1, _STATE_WORDS):
            words.append(((words[-1] ^ words[-1] >> 30) * 1812433253 & 0xFFFFFFFF) + n & 0xFFFFFFFF)
        self._bits.setstate((*words, _STATE_WORDS))

    def get_state(self) -> Any:
        *words, place = self._bits.getstate()
        spare = self._spare_normal
        return "MT19937", np.array(words, np.uint32), place, len(spare), sum(spare, 0.0)

    def set_state(self, state: Any) -> None:
        _, words, place, has_spare, spare = state
        self._bits.setstate((*words.tolist(), place))
        self._spare_normal = [spare] if has_spare else []

    def _draw_long(self) -> int:
        return int(self._bits.getrandbits(32) << 32 | self._bits.getrandbits(32))

    def random_sample(self, size: Any = None) -> Any:
        return self.random(size)

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def standard_normal(self, size: Any = None) -> Any:
        return js.drawPolar(self._bits, size, self._spare_normal)

    def standard_exponential(self, size: Any = None) -> Any:
        rest = 1 - self.random(size)
        return -math.log(rest) if size is None else -np.log(rest)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        drawn = self._draw_integers(low, high, size, dtype, 1, True)
        return dtype(drawn) if (dtype is int or dtype is bool) and not drawn.ndim else drawn

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        def evenly(population: int, count: int) -> Any:
            if replace:
                return self.randint(0, population, count)
            return self._draw_order(population)[:count]

        return self._draw_choice(a, size, replace, p, 0, evenly)


def _thaw(state: Any) -> RandomState:
    generator = RandomState(0)
    generator.set_state(state)
    return generator


@js.freezes(np.random.RandomState)
def _random_state(generator: Any) -> Any:
    return _thaw, (generator.get_state(),)
