"""What `Generator` and `RandomState` draw in the same way, from the same stream as NumPy."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import taken
from vivant.export.web.library.numpy.random import distributions


def _reals(value: Any) -> Any:
    return np.asarray(value, float) if js.hasAxes(value) else float(value)


def _size(size: Any, first: Any, second: Any = None) -> Any:
    """How many to draw: as asked, or else one for each set of parameters."""
    if size is None and (isinstance(first, np.ndarray) or isinstance(second, np.ndarray)):
        return js.commonShape([np.shape(first), () if second is None else np.shape(second)])
    return size


class Draws:
    _bits: Any
    is_legacy: bool

    def random(self, size: Any = None) -> Any:
        return js.drawUniform(self._bits, size)

    def standard_normal(self, size: Any = None) -> Any:
        raise NotImplementedError

    def standard_exponential(self, size: Any = None) -> Any:
        raise NotImplementedError

    def _draw_long(self) -> int:
        """The next 64 bits."""
        raise NotImplementedError

    def _draw_integers(
        self, low: Any, high: Any, size: Any, dtype: Any, beyond: int, is_masked: bool
    ) -> Any:
        """`beyond` is 1 if `high` is left out, and otherwise 0."""
        if high is None:
            low, high = 0, low
        dtype = np.dtype(dtype)
        if js.hasAxes(low) or js.hasAxes(high):
            low = np.asarray(low).astype(int)
            top = np.asarray(high).astype(int) - low - beyond
            size, least, most = _size(size, top), top.min(initial=0), top.max(initial=0)
        else:
            low = int(low)
            top = least = most = int(high) - low - beyond
        shape = () if size is None else size
        if least < 0 and np.prod(shape):
            raise ValueError("low >= high")
        if most < 2**32:
            width = 1 if dtype.kind == "b" else min(8 * dtype.itemsize, 32)
            drawn = js.drawIntegers(self._bits, top, shape, width, is_masked)
        else:
            tops = np.full(shape, top, np.uint64)
            each = [self._draw_up_to(one, is_masked) for one in tops.ravel().tolist()]
            drawn = np.array(each, np.uint64).reshape(shape)
        return (drawn.astype(dtype, copy=False) + np.asarray(low, dtype))[()]

    def _draw_up_to(self, top: int, is_masked: bool) -> int:
        if top < 2**32:
            return int(js.drawIntegers(self._bits, top, (), 32, is_masked))
        while is_masked:
            if (drawn := self._draw_long() % (1 << top.bit_length())) <= top:
                return drawn
        while True:
            drawn, rest = divmod(self._draw_long() * (top + 1), 2**64)
            if rest >= 2**64 % (top + 1):
                return drawn

    def _draw_order(self, count: int, is_masked: bool = True, first: int = 1) -> Any:
        """The indices below `count`, with the places from `first` on shuffled."""
        tops = np.arange(count - 1, first - 1, -1)
        return js.shuffledIndices(
            count, js.drawIntegers(self._bits, tops, len(tops), 32, is_masked)
        )

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, np.ndarray):
            x[...] = x.take(self._draw_order(x.shape[axis]), axis)
            return
        for place, item in enumerate([x[n] for n in self._draw_order(len(x)).tolist()]):
            x[place] = item

    def permutation(self, x: Any, axis: int = 0) -> Any:
        if not js.hasAxes(x):
            return self._draw_order(int(x))
        return taken(x, self._draw_order(np.shape(x)[axis] if axis else len(x)), axis)

    def _draw_choice(self, a: Any, size: Any, replace: bool, p: Any, axis: int, evenly: Any) -> Any:
        """`evenly(population, count)` gives the indices where there are no probabilities."""
        is_many = js.hasAxes(a)
        population = (a.shape[axis] if isinstance(a, np.ndarray) else len(a)) if is_many else int(a)
        shape = () if size is None else js.toIntegers(size)
        count = 1
        for length in shape:
            count *= length
        if count > population and (population < 1 or not replace):
            raise ValueError("Cannot take a larger sample than the population")
        if p is None:
            indices = evenly(population, count)
        else:
            indices = self._draw_weighted(np.array(p, float), population, count, replace)
        if size is None:
            index = int(indices[0])
            return js.chosenItem(a, index, axis) if is_many else index
        return taken(a, indices.reshape(shape), axis) if is_many else indices.reshape(shape)

    def _draw_weighted(self, p: Any, population: int, count: int, replace: bool) -> Any:
        if len(p) != population or not abs(p.sum() - 1) < 1e-3 or p.min() < 0:
            raise ValueError("Probabilities must be one for each item, and sum to 1")
        found: list[int] = []
        while len(found) < count:
            totals = p.cumsum()
            if not totals[-1]:
                raise ValueError("Fewer non-zero entries in p than size")
            new = np.searchsorted(totals / totals[-1], self.random(count - len(found)), "right")
            if replace:
                return new
            found += dict.fromkeys(new.tolist())
            p[new] = 0
        return np.array(found, int)

    def _draw_each(self, draw: Any, size: Any, parameters: list[Any], dtype: type = float) -> Any:
        """`draw(self, *parameters)`, once or for every element."""
        if size is None and not any(js.hasAxes(each) for each in parameters):
            return draw(self, *map(float, parameters))
        arrays = [np.asarray(each, float) for each in parameters]
        shape = js.commonShape([each.shape for each in arrays]) if size is None else size
        columns = [np.broadcast_to(each, shape).ravel().tolist() for each in arrays]
        values = [draw(self, *row) for row in zip(*columns, strict=True)]
        return np.array(values, dtype).reshape(shape)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        low, high = _reals(low), _reals(high)
        return low + (high - low) * js.drawUniform(self._bits, _size(size, low, high))

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        loc, scale = _reals(loc), _reals(scale)
        return loc + scale * self.standard_normal(_size(size, loc, scale))

    def multivariate_normal(
        self,
        mean: Any,
        cov: Any,
        size: Any = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> Any:
        shape = (*np.ravel(() if size is None else size).tolist(), len(mean))
        u, s, vh = np.linalg.svd(np.asarray(cov, float))
        if check_valid == "raise" and not np.allclose(vh.T * s @ vh, cov, tol, tol):
            raise ValueError("covariance is not symmetric positive-semidefinite.")
        if method == "eigh":
            s, u = np.linalg.eigh(cov)
        axes = np.sqrt(abs(s))[:, None] * (vh if self.is_legacy else u.T)
        axes = np.linalg.cholesky(cov).T if method == "cholesky" else axes
        return self.standard_normal(shape) @ axes + mean

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        scale = _reals(scale)
        return scale * self.standard_exponential(_size(size, scale))

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.lognormal, size, [mean, sigma])

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.standard_gamma, size, [shape])

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.gamma, size, [shape, scale])

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.beta, size, [a, b])

    def chisquare(self, df: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.chisquare, size, [df])

    def standard_t(self, df: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.standard_t, size, [df])

    def triangular(self, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.triangular, size, [left, mode, right])

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.laplace, size, [loc, scale])

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.logistic, size, [loc, scale])

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.gumbel, size, [loc, scale])

    def rayleigh(self, scale: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.rayleigh, size, [scale])

    def pareto(self, a: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.pareto, size, [a])

    def weibull(self, a: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.weibull, size, [a])

    def power(self, a: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.power, size, [a])

    def vonmises(self, mu: Any, kappa: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.vonmises, size, [mu, kappa])

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return self._draw_each(distributions.poisson, size, [lam], int)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.binomial, size, [n, p], int)

    def geometric(self, p: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.geometric, size, [p], int)

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.negative_binomial, size, [n, p], int)

    def zipf(self, a: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.zipf, size, [a], int)

    def wald(self, mean: Any, scale: Any, size: Any = None) -> Any:
        return self._draw_each(distributions.wald, size, [mean, scale])

    def standard_cauchy(self, size: Any = None) -> Any:
        return self._draw_each(distributions.cauchy, size, [1.0])

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        if max(alpha) < 0.1:
            raise js.unsupported("a Dirichlet distribution with every alpha below 0.1")
        shape = [*([] if size is None else js.toIntegers(size)), len(alpha)]
        gammas = self.standard_gamma(alpha, shape)
        return gammas * (1 / gammas.cumsum(-1)[..., -1:])

    def multinomial(self, n: int, pvals: Any, size: Any = None) -> Any:
        counts = np.zeros([*([] if size is None else js.toIntegers(size)), len(pvals)], int)
        for row in counts.reshape(-1, len(pvals)):
            left, share = int(n), 1.0
            for index in range(len(pvals) - 1):
                row[index] = self.binomial(left, pvals[index] / share) if left else 0
                left, share = left - int(row[index]), share - pvals[index]
            row[-1] = left
        return counts
