"""`numpy.random.Generator`"""

from typing import Any

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.ufuncs import stored
from vivant.export.web.library.numpy.random.draws import Draws
from vivant.export.web.library.numpy.random.seeding import PCG64


def _ziggurat_widths(method: str, layer_shift: int, share_shift: int, share_bits: int) -> Any:
    """Read the installed NumPy's table, whose last bits no formula gives. This runs natively.

    A generator is made to give the bits that choose each layer, and the least share of its width.
    """
    bits, widths = np.random.PCG64(0), []
    draw = getattr(np.random.Generator(bits), method)
    for layer in range(256):
        # From a state of 0, the next output is the increment.
        output = layer << layer_shift | 1 << share_shift
        bits.state = {**bits.state, "state": {"state": 0, "inc": output}}
        widths.append(draw() * 2.0**share_bits)
    return np.array(widths)


_NORMAL_WIDTHS = _ziggurat_widths("standard_normal", 0, 9, 52)
_EXPONENTIAL_WIDTHS = _ziggurat_widths("standard_exponential", 3, 11, 53)
# From a larger population, NumPy takes a sample of any size by shuffling.
_SMALL_POPULATION = 10_000


class Generator(Draws):
    is_legacy = False

    def __init__(self, bit_generator: PCG64) -> None:
        self.bit_generator = bit_generator
        self._bits = bit_generator.bits

    def _draw_long(self) -> int:
        return int(js.drawLong(self._bits))

    def spawn(self, n_children: int) -> list["Generator"]:
        return [Generator(each) for each in self.bit_generator.spawn(n_children)]

    def random(self, size: Any = None, dtype: Any = float, out: Any = None) -> Any:
        size = size if out is None else out.shape
        if dtype is float or np.dtype(dtype) == np.float64:
            return stored(out, js.drawUniform(self._bits, size))
        shares = js.drawWords(self._bits, size) // 256 / 2**24
        return shares if size is None else stored(out, shares.astype(dtype))

    def standard_normal(self, size: Any = None, dtype: Any = float, out: Any = None) -> Any:
        if dtype is not float and np.dtype(dtype) != np.float64:
            raise js.unsupported("drawing normal values as float32")
        size = size if out is None else out.shape
        return stored(out, js.drawNormal(self._bits, size, _NORMAL_WIDTHS))

    def standard_exponential(self, size: Any = None) -> Any:
        return js.drawExponential(self._bits, size, _EXPONENTIAL_WIDTHS)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        drawn = self._draw_integers(low, high, size, dtype, 0 if endpoint else 1, False)
        return dtype(drawn) if (dtype is int or dtype is bool) and not drawn.ndim else drawn

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        def evenly(population: int, count: int) -> Any:
            if replace:
                return self.integers(0, population, count)
            if population > _SMALL_POPULATION and count > population // (50 if shuffle else 20):
                kept = population - count
                return self._draw_order(population, False, max(kept, 1))[kept:]
            # Floyd's method.
            tops = np.arange(population - count, population)
            chosen: dict[int, None] = {}
            for top, index in zip(tops.tolist(), self.integers(tops + 1).tolist(), strict=True):
                chosen[top if index in chosen else index] = None
            indices = np.array(list(chosen), int)
            return indices[self._draw_order(count, False)] if shuffle else indices

        return self._draw_choice(a, size, replace, p, axis, evenly)

    def permuted(self, x: Any, *, axis: int | None = None, out: Any = None) -> Any:
        result = np.array(x, order="C")
        rows = result.ravel() if axis is None else np.moveaxis(result, axis, -1)
        for index in np.ndindex(rows.shape[:-1]):
            self.shuffle(rows[index])
        return stored(out, result)


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, PCG64) else PCG64(seed))


@js.freezes(np.random.Generator)
def _generator(generator: Any) -> Any:
    if type(generator.bit_generator) is not np.random.PCG64:
        raise Unsupported(f"a Generator on {type(generator.bit_generator).__name__}")
    return Generator, (generator.bit_generator,)
