"""The compiled generators give NumPy's values, and leave its stream where NumPy does."""

import numpy as np
import pytest
from array_checks import check

SHARED = [
    *[
        "random()",
        "random(5)",
        "random((2, 3))",
        "uniform()",
        "uniform(-2, 3, 4)",
        "uniform([0, 10], 20)",
    ],
    *["uniform((0, 0), (960, 540), (3, 2))", "uniform(np.float64(1), 2)", "permutation(20)"],
    *["permutation(np.eye(4))", "permutation(['a', 'b', 'c'])", "choice(9)", "choice(9, (2, 2))"],
    *[
        "choice([1, 2.5])",
        "choice(['red', 'teal'])",
        "choice(['red', 'teal'], 4)",
        "choice([None, {}])",
    ],
    *[
        "choice(5, 9, p=[0.1, 0.2, 0, 0.3, 0.4])",
        "choice(3, p=[0.2, 0.3, 0.5])",
        "choice(20, 7, replace=False)",
    ],
    *[
        "choice(5, 4, False, [0.6, 0.1, 0.1, 0.1, 0.1])",
        "choice(20_000, 500, replace=False)",
        "choice([])",
    ],
    *[
        "choice(2, 3, replace=False)",
        "choice(2, p=[0.5, 0.6])",
        "triangular(0, 1, 4, 20)",
        "poisson()",
    ],
    *[
        "poisson([0, 3, 40, 900], (150, 4))",
        "binomial([5, 80, 200, 5000], [0.9, 0.1, 0.4, 0.7], (150, 4))",
    ],
    *["binomial(0, 0.5)", "geometric([0.1, 0.6], (30, 2))", "multinomial(20, [0.2, 0.5, 0.3], 4)"],
]
BOUNDS = [
    "5",
    "-3, 4, 9",
    "0, 2**32, 3",
    "2**40",
    "0, 2**62, 3",
    "0, [3, 10, 1000]",
    "1, 2, 3",
    "3, 3",
    "2**31 + 1, size=40",
]
DTYPES = [
    "0, 200, 9, np.uint8",
    "-5, 1000, 9, np.int16",
    "0, 2, 40, bool",
    "9, size=5, dtype=np.int32",
]
# These pass through a logarithm or a power, whose last bit is the platform's.
CLOSE = [
    *[
        "normal()",
        "normal([0, 5], 2, (3, 2))",
        "standard_normal(30_000)[::-1][:3000]",
        "exponential(2, 20_000)[::-1][:3000]",
    ],
    *[
        "lognormal(0, 0.5, 9)",
        "gamma([0.3, 1, 4], 2, (40, 3))",
        "standard_gamma(2)",
        "beta([0.5, 2], [0.4, 5], (40, 2))",
    ],
    *[
        "chisquare(3, 9)",
        "standard_t(4, 9)",
        "standard_cauchy(9)",
        "laplace(0, 1, 9)",
        "logistic(1, 2, 9)",
        "gumbel(size=9)",
    ],
    *[
        "rayleigh(2, 9)",
        "pareto(3, 9)",
        "zipf(1.5, 30)",
        "wald(1.5, 2, 9)",
        "negative_binomial(5, 0.3, 9)",
        "weibull(2, 9)",
        "power(3, 9)",
        "vonmises([0, 3], [0, 4], (30, 2))",
        "dirichlet([1, 2, 3], 4)",
    ],
    *[
        f"multivariate_normal([5, 0], [[{a}, {b}], [{b}, {c}]], {size})"
        for a, c, size in ((9, 2, None), (2, 9, 3), (3, 3, (2, 2)), (2, 3, 1))
        for b in (-2, 0, 2)
    ],
]
MAKERS = {"integers": "np.random.default_rng({})", "randint": "np.random.RandomState({})"}


def drawn(maker, calls):
    return [
        f"rng = {maker.format(n)}\nrng.{call}, rng.{call}, rng.random()"
        for n, call in enumerate(calls)
    ]


@pytest.mark.parametrize(("integers", "maker"), MAKERS.items())
def test_draws_agree_in_every_bit(integers, maker):
    cases = drawn(maker, SHARED + [f"{integers}({each})" for each in BOUNDS + DTYPES])
    cases += [f"x = {x}\n{maker.format(1)}.shuffle(x)\nx" for x in ("list('abcdefg')", "np.eye(5)")]
    check(cases)


@pytest.mark.parametrize("maker", MAKERS.values())
def test_other_distributions_agree_closely(maker):
    check(drawn(maker, CLOSE), is_exact=False)


def test_what_only_a_generator_has():
    calls = [
        *[
            "integers(1, 6, 9, endpoint=True)",
            "integers(9, dtype=int)",
            "random(5, np.float32)",
            "normal(3, 2, 500)",
        ],
        *[
            "integers(0, 2**64, 3, np.uint64)",
            "random(out=np.zeros(3))",
            "choice([(1, 2), (3, 4)])",
            "exponential(size=50)",
        ],
        *[
            "choice(np.eye(3), 2, axis=1)",
            "choice(50, 5, replace=False, shuffle=False)",
            "permutation(np.eye(3), axis=1)",
        ],
        *[
            "permuted(np.arange(12).reshape(3, 4), axis=1)",
            "permuted(np.eye(3))",
            "spawn(2)[1].random()",
        ],
    ]
    seeds = [
        "2**70 + 3",
        "[1, 2**40, 3, 4, 5]",
        "np.int64(4)",
        "np.random.SeedSequence(7, spawn_key=(1, 90))",
        "np.random.PCG64(3)",
        "-1",
        "0.5",
    ]
    cases = drawn(MAKERS["integers"], calls) + [
        f"np.random.default_rng({seed}).random(2)" for seed in seeds
    ]
    cases += [
        "np.random.SeedSequence(5).generate_state(3, np.uint64)",
        "np.random.Generator(np.random.PCG64(8)).random()",
    ]
    cases += [
        "a = np.random.default_rng(1)\na.integers(5)\nb = copy.deepcopy(a)\n"
        "a.integers(99, size=3), b.integers(99, size=3)"
    ]
    check(cases)


def test_generators_in_memory_carry_on():
    scope = {"rng": np.random.default_rng(3), "old": np.random.RandomState(4)}
    scope["rng"].integers(9)
    scope["old"].randn()
    before = np.random.get_state()
    np.random.seed(5)
    try:
        cases = [
            "rng.integers(99, size=3), rng.random()",
            "old.randn(), old.rand(2, 2)",
            "np.random.rand()",
        ]
        cases += [
            "np.random.seed(42)\nnp.random.uniform(0, 9, size=3), np.random.randint(7), "
            "np.random.random()"
        ]
        check([*cases, "np.random.seed([1, 2])\nnp.random.random_sample(2)"], scope)
    finally:
        np.random.set_state(before)
