"""`numpy.random`. Its functions are the methods of one `RandomState`, as in NumPy."""

from typing import Any

import numpy as np

from vivant.export.web.library.numpy.random.generator import Generator, default_rng
from vivant.export.web.library.numpy.random.legacy import RandomState
from vivant.export.web.library.numpy.random.seeding import PCG64, SeedSequence

__all__ = [
    "PCG64",
    "Generator",
    "RandomState",
    "SeedSequence",
    "beta",
    "binomial",
    "chisquare",
    "choice",
    "default_rng",
    "dirichlet",
    "exponential",
    "gamma",
    "geometric",
    "get_state",
    "gumbel",
    "laplace",
    "logistic",
    "lognormal",
    "multinomial",
    "multivariate_normal",
    "negative_binomial",
    "normal",
    "pareto",
    "permutation",
    "poisson",
    "power",
    "rand",
    "randint",
    "randn",
    "random",
    "random_sample",
    "ranf",
    "rayleigh",
    "sample",
    "seed",
    "set_state",
    "shuffle",
    "standard_cauchy",
    "standard_exponential",
    "standard_gamma",
    "standard_normal",
    "standard_t",
    "triangular",
    "uniform",
    "vonmises",
    "wald",
    "weibull",
    "zipf",
]

# NumPy's own, so that a page starts from the state that loading the scene left.
_shared: Any = np.random.random.__self__  # type: ignore[attr-defined]


def seed(*args: Any, **kwargs: Any) -> Any:
    return _shared.seed(*args, **kwargs)


def get_state(*args: Any, **kwargs: Any) -> Any:
    return _shared.get_state(*args, **kwargs)


def set_state(*args: Any, **kwargs: Any) -> Any:
    return _shared.set_state(*args, **kwargs)


def random(*args: Any, **kwargs: Any) -> Any:
    return _shared.random(*args, **kwargs)


def random_sample(*args: Any, **kwargs: Any) -> Any:
    return _shared.random_sample(*args, **kwargs)


def rand(*args: Any, **kwargs: Any) -> Any:
    return _shared.rand(*args, **kwargs)


def randn(*args: Any, **kwargs: Any) -> Any:
    return _shared.randn(*args, **kwargs)


def randint(*args: Any, **kwargs: Any) -> Any:
    return _shared.randint(*args, **kwargs)


def choice(*args: Any, **kwargs: Any) -> Any:
    return _shared.choice(*args, **kwargs)


def shuffle(*args: Any, **kwargs: Any) -> Any:
    return _shared.shuffle(*args, **kwargs)


def permutation(*args: Any, **kwargs: Any) -> Any:
    return _shared.permutation(*args, **kwargs)


def uniform(*args: Any, **kwargs: Any) -> Any:
    return _shared.uniform(*args, **kwargs)


def multivariate_normal(*args: Any, **kwargs: Any) -> Any:
    return _shared.multivariate_normal(*args, **kwargs)


def normal(*args: Any, **kwargs: Any) -> Any:
    return _shared.normal(*args, **kwargs)


def exponential(*args: Any, **kwargs: Any) -> Any:
    return _shared.exponential(*args, **kwargs)


def standard_normal(*args: Any, **kwargs: Any) -> Any:
    return _shared.standard_normal(*args, **kwargs)


def standard_exponential(*args: Any, **kwargs: Any) -> Any:
    return _shared.standard_exponential(*args, **kwargs)


def standard_cauchy(*args: Any, **kwargs: Any) -> Any:
    return _shared.standard_cauchy(*args, **kwargs)


def lognormal(*args: Any, **kwargs: Any) -> Any:
    return _shared.lognormal(*args, **kwargs)


def standard_gamma(*args: Any, **kwargs: Any) -> Any:
    return _shared.standard_gamma(*args, **kwargs)


def gamma(*args: Any, **kwargs: Any) -> Any:
    return _shared.gamma(*args, **kwargs)


def beta(*args: Any, **kwargs: Any) -> Any:
    return _shared.beta(*args, **kwargs)


def chisquare(*args: Any, **kwargs: Any) -> Any:
    return _shared.chisquare(*args, **kwargs)


def standard_t(*args: Any, **kwargs: Any) -> Any:
    return _shared.standard_t(*args, **kwargs)


def triangular(*args: Any, **kwargs: Any) -> Any:
    return _shared.triangular(*args, **kwargs)


def laplace(*args: Any, **kwargs: Any) -> Any:
    return _shared.laplace(*args, **kwargs)


def logistic(*args: Any, **kwargs: Any) -> Any:
    return _shared.logistic(*args, **kwargs)


def gumbel(*args: Any, **kwargs: Any) -> Any:
    return _shared.gumbel(*args, **kwargs)


def rayleigh(*args: Any, **kwargs: Any) -> Any:
    return _shared.rayleigh(*args, **kwargs)


def pareto(*args: Any, **kwargs: Any) -> Any:
    return _shared.pareto(*args, **kwargs)


def weibull(*args: Any, **kwargs: Any) -> Any:
    return _shared.weibull(*args, **kwargs)


def power(*args: Any, **kwargs: Any) -> Any:
    return _shared.power(*args, **kwargs)


def vonmises(*args: Any, **kwargs: Any) -> Any:
    return _shared.vonmises(*args, **kwargs)


def poisson(*args: Any, **kwargs: Any) -> Any:
    return _shared.poisson(*args, **kwargs)


def binomial(*args: Any, **kwargs: Any) -> Any:
    return _shared.binomial(*args, **kwargs)


def geometric(*args: Any, **kwargs: Any) -> Any:
    return _shared.geometric(*args, **kwargs)


def dirichlet(*args: Any, **kwargs: Any) -> Any:
    return _shared.dirichlet(*args, **kwargs)


def multinomial(*args: Any, **kwargs: Any) -> Any:
    return _shared.multinomial(*args, **kwargs)


def negative_binomial(*args: Any, **kwargs: Any) -> Any:
    return _shared.negative_binomial(*args, **kwargs)


def wald(*args: Any, **kwargs: Any) -> Any:
    return _shared.wald(*args, **kwargs)


def zipf(*args: Any, **kwargs: Any) -> Any:
    return _shared.zipf(*args, **kwargs)


ranf = sample = random_sample
