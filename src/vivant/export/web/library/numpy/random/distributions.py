"""One draw from each distribution, by the published methods that NumPy uses for it."""

import math
from typing import Any


def _open_unit(rng: Any) -> float:
    """Uniform, and never 0."""
    return float(rng.random() or _open_unit(rng))


def lognormal(rng: Any, mean: float, sigma: float) -> float:
    return math.exp(mean + sigma * rng.standard_normal())


def standard_gamma(rng: Any, shape: float) -> float:
    if shape < 0:
        raise ValueError("shape < 0")
    if shape in (0, 1):
        return shape and float(rng.standard_exponential())
    while shape < 1:
        u, allowance = rng.random(), rng.standard_exponential()
        excess = 0.0 if u <= 1 - shape else -math.log((1 - u) / shape)
        x = math.pow(u if u <= 1 - shape else 1 - shape + shape * excess, 1 / shape)
        if x <= allowance + excess:
            return x
    # Marsaglia and Tsang, 2000.
    d = shape - 1 / 3
    c = 1 / math.sqrt(9 * d)
    while True:
        z = rng.standard_normal()
        root = 1 + c * z
        if root > 0:
            v, u = root * root * root, rng.random()
            is_inside = u < 1 - 0.0331 * (z * z) * (z * z)
            if is_inside or math.log(u) < 0.5 * z * z + d * (1 - v + math.log(v)):
                return float(d * v)


def gamma(rng: Any, shape: float, scale: float) -> float:
    return scale * standard_gamma(rng, shape)


def beta(rng: Any, a: float, b: float) -> float:
    # Jöhnk, 1964.
    while a <= 1 and b <= 1:
        u, v = rng.random(), rng.random()
        x, y = math.pow(u, 1 / a), math.pow(v, 1 / b)
        if x + y <= 1 and x and y:
            return x / (x + y)
        if x + y <= 1:
            lead = math.log(u) / a - math.log(v) / b
            return math.exp(min(lead, 0) - math.log1p(math.exp(-abs(lead))))
    x = standard_gamma(rng, a)
    return x / (x + standard_gamma(rng, b))


def chisquare(rng: Any, df: float) -> float:
    return 2 * standard_gamma(rng, df / 2)


def standard_t(rng: Any, df: float) -> float:
    z: float = rng.standard_normal()
    return math.sqrt(df / 2) * z / math.sqrt(standard_gamma(rng, df / 2))


def cauchy(rng: Any, scale: float) -> float:
    return float(scale * rng.standard_normal() / rng.standard_normal())


def triangular(rng: Any, left: float, mode: float, right: float) -> float:
    u, base = rng.random(), right - left
    if u <= (mode - left) / base:
        return left + math.sqrt(u * ((mode - left) * base))
    return right - math.sqrt((1 - u) * ((right - mode) * base))


def laplace(rng: Any, loc: float, scale: float) -> float:
    u = _open_unit(rng)
    return loc - scale * math.log(2 - u - u) if u >= 0.5 else loc + scale * math.log(u + u)


def logistic(rng: Any, loc: float, scale: float) -> float:
    u = _open_unit(rng)
    return loc + scale * math.log(u / (1 - u))


def gumbel(rng: Any, loc: float, scale: float) -> float:
    return loc - scale * math.log(-math.log(1 - _open_unit(rng)))


def rayleigh(rng: Any, scale: float) -> float:
    return scale * math.sqrt(2 * rng.standard_exponential())


def pareto(rng: Any, a: float) -> float:
    return math.expm1(rng.standard_exponential() / a)


def weibull(rng: Any, a: float) -> float:
    return a and math.pow(rng.standard_exponential(), 1 / a)


def power(rng: Any, a: float) -> float:
    return math.pow(-math.expm1(-rng.standard_exponential()), 1 / a)


def vonmises(rng: Any, mu: float, kappa: float) -> float:
    """Best and Fisher, 1979."""
    if kappa < 1e-8:
        return float(math.pi * (2 * rng.random() - 1))
    if kappa > 1e6:
        return math.remainder(mu + math.sqrt(1 / kappa) * rng.standard_normal(), math.tau)
    tau = 1 + math.sqrt(1 + 4 * kappa * kappa)
    rho = (tau - math.sqrt(2 * tau)) / (2 * kappa)
    r = 1 / kappa + kappa if kappa < 1e-5 else (1 + rho * rho) / (2 * rho)
    while True:
        z = math.cos(math.pi * rng.random())
        f = (1 + r * z) / (r + z)
        c, u = kappa * (r - f), rng.random()
        if c * (2 - c) >= u or math.log(c / u) + 1 >= c:
            angle = mu + (-math.acos(f) if rng.random() < 0.5 else math.acos(f))
            wrapped = (abs(angle) + math.pi) % math.tau - math.pi
            return -wrapped if angle < 0 else wrapped


def geometric(rng: Any, p: float) -> int:
    if p < 1 / 3:
        wait: float = rng.standard_exponential()
        return math.ceil(-wait / math.log1p(-p))
    u, tries, chance, total = rng.random(), 1, p, p
    while u > total:
        chance *= 1 - p
        tries, total = tries + 1, total + chance
    return tries


def wald(rng: Any, mean: float, scale: float) -> float:
    """Michael, Schucany and Haas, 1976."""
    y: float = mean * rng.standard_normal() ** 2
    x = mean + mean / (2 * scale) * (y - math.sqrt(4 * scale * y + y * y))
    return x if rng.random() <= mean / (mean + x) else mean * mean / x


def zipf(rng: Any, a: float) -> int:
    """Devroye's rejection, 1986. A generator's draws start where the result fits in 64 bits."""
    if not a > 1:
        raise ValueError("a <= 1 or a is NaN")
    b, least = 2 ** (a - 1), 0 if rng.is_legacy else 2 ** (63 * (1 - a))
    while True:
        u, v = rng.random(), rng.random()
        x: int = math.floor((u * least + (1 - u)) ** (-1 / (a - 1)))
        t = (1 + 1 / x) ** (a - 1)
        if x < 2**63 and v * x * (t - 1) / (b - 1) <= t / b:
            return x


def negative_binomial(rng: Any, n: float, p: float) -> int:
    return poisson(rng, gamma(rng, n, (1 - p) / p))


def _log_factorial(n: float) -> float:
    if n < 16:
        return math.log(math.factorial(int(n)))
    rest = (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n
    return n * math.log(n) - n + math.log(math.tau * n) / 2 + rest


def poisson(rng: Any, lam: float) -> int:
    if not lam >= 0:
        raise ValueError("lam < 0 or lam is NaN")
    if lam < 10:
        count, product = 0, 1.0
        while lam and (product := product * rng.random()) > math.exp(-lam):
            count += 1
        return count
    # Hörmann's transformed rejection, 1993.
    b = 0.931 + 2.53 * math.sqrt(lam)
    a = -0.059 + 0.02483 * b
    while True:
        u, v = rng.random() - 0.5, rng.random()
        edge = 0.5 - abs(u)
        k: int = math.floor((2 * a / edge + b) * u + lam + 0.43)
        if edge >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return k
        if k >= 0 and (edge >= 0.013 or v <= edge):
            height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)
            if math.log(height) <= k * math.log(lam) - lam - _log_factorial(k):
                return k


def binomial(rng: Any, trials: float, p: float) -> int:
    n = int(trials)
    if n < 0 or not 0 <= p <= 1:
        raise ValueError("n < 0, or p is not in 0..1")
    if not rng.is_legacy and not (n and p):
        return 0
    rare = min(p, 1 - p)
    count = (_binomial_search if n * rare <= 30 else _binomial_rejection)(rng, n, rare)
    return count if p <= 0.5 else n - count


def _binomial_search(rng: Any, n: int, p: float) -> int:
    most = min(n, n * p + 10 * math.sqrt(n * p * (1 - p) + 1))
    count, chance, u = 0, math.exp(n * math.log1p(-p)), rng.random()
    while u > chance and count <= most:
        count, u = count + 1, u - chance
        chance = (n - count + 1) * p * chance / (count * (1 - p))
    return count if count <= most else _binomial_search(rng, n, p)


def _binomial_rejection(rng: Any, n: int, p: float) -> int:
    """Kachitvichyanukul and Schmeiser, 1988: a triangle, parallelograms and two tails."""
    q, peak = 1 - p, n * p + p
    mode = math.floor(peak)
    half: float = math.floor(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    middle, c = mode + 0.5, 0.134 + 20.5 / (15.3 + mode)
    left, right = middle - half, middle + half
    slopes = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    falling, rising = (slope * (1 + slope / 2) for slope in slopes[::-1])
    body = half * (1 + 2 * c)
    first_tail = body + c / rising
    while True:
        u: float = rng.random() * (first_tail + c / falling)
        v: float = rng.random()
        if u <= half:
            return math.floor(middle - half * v + u)
        if u <= body:
            x = left + (u - half) / c
            v = v * c + 1 - abs(middle - x) / half
            if v > 1:
                continue
        elif u <= first_tail:
            x, v = left + math.log(v) / rising, v * (u - body) * rising
        else:
            x, v = right - math.log(v) / falling, v * (u - first_tail) * falling
        k = math.floor(x)
        if 0 <= k <= n:
            ways = _log_factorial(mode) + _log_factorial(n - mode)
            ways -= _log_factorial(k) + _log_factorial(n - k)
            if v <= math.exp(ways + (k - mode) * math.log(p / q)):
                return k
