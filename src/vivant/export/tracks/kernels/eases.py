"""The Bézier ease that passes a run of samples."""

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import stage

# The x of the handles that are tried: a cubic, a sine's half wave, and ever later starts, as of
# what comes nearer in perspective. Their mirror images serve for what slows down.
_HANDLES = np.array([(0.3, 0.7), (0.4, 0.6), (0.5, 0.8), (0.6, 0.9), (0.7, 0.9), (0.8, 0.95)])
# Where those are too coarse: a cubic and a sine's half wave, exactly.
_EXACT_HANDLES = np.array([(0.333, 0.667), (0.364, 0.636)])
# In its last decimal: how far from the best for least squares the second handle's y is tried.
_SHIFTS = (0, 1, -1, 2, -2)
_NEWTON_STEPS = 6


@stage
def parameter_at(time: float, x1: float, x2: float, s: float) -> float:
    """Where an ease with handles at `x1` and `x2` reaches `time`, searching from `s`."""
    for _ in range(_NEWTON_STEPS):
        r = 1 - s
        miss = 3 * s * r * (r * x1 + s * x2) + s**3 - time
        if abs(miss) < 1e-6:
            break
        slope = 3 * (r * r * x1 + 2 * r * s * (x2 - x1) + s * s * (1 - x2))
        s = min(max(s - miss / slope, 0.0), 1.0)
    return s


@stage
def _fit_heights(samples: Floats, x1: float, x2: float, most_digits: int, ease: Floats) -> int:
    """The fewest decimals for the y of both handles that keep the curve within its bounds, or 0
    if `most_digits` do not. It sets `ease`.
    """
    aa = ab = bb = ap = bp = s = 0.0
    for row in range(len(samples)):
        samples[row, 4] = s = parameter_at(samples[row, 0], x1, x2, s)
        a, b, p = 3 * s * (1 - s) ** 2, 3 * s * s * (1 - s), samples[row, 1] - s**3
        aa, ab, bb, ap, bp = aa + a * a, ab + a * b, bb + b * b, ap + a * p, bp + b * p
    best = min(max((ap * bb - bp * ab) / (aa * bb - ab * ab), 0.0), 1.0)
    for digits in range(1, most_digits + 1):
        grain = 0.1**digits
        middle = np.rint((bp - ab * best) / bb / grain)
        for shift in _SHIFTS:
            y2 = (middle + shift) * grain
            if shift == 0:
                y2 = min(max(y2, 0.0), 1.0)
            # For this y2, each sample bounds y1.
            least, most = 0.0, 1.0 if 0 <= y2 <= 1 else -1.0
            for row in range(len(samples)):
                s = samples[row, 4]
                a, rest = 3 * s * (1 - s) ** 2, s * s * (3 * (1 - s) * y2 + s)
                least = max(least, (samples[row, 2] - rest) / a)
                most = min(most, (samples[row, 3] - rest) / a)
                if least > most:
                    break
            least, most = np.ceil(least / grain - 1e-9), np.floor(most / grain + 1e-9)
            if least <= most:
                y1 = min(max(np.rint((ap - ab * y2) / aa / grain), least), most) * grain
                ease[0], ease[1], ease[2], ease[3] = x1, min(y1, 1.0), x2, y2
                return digits
    return 0


@stage
def fit_ease(samples: Floats, finest: int, ease: Floats) -> int:
    """Set `ease` to a curve that passes `samples`, and return its count of decimals, or else 0.

    Each sample has its time, its progress, the least and most allowed, and a spare column. The
    handles lie in the unit square, as SMIL demands, and their y has at most `finest` decimals.
    """
    middle = len(samples) // 2
    ahead = samples[middle, 1] - samples[middle, 0]
    rough, found, most = len(_HANDLES) if abs(ahead) > 0.05 else 2, 0, finest
    for choice in range(rough + len(_EXACT_HANDLES) * (finest > 2)):
        if most == 0 or (found > 0 and choice >= rough):
            break
        x1, x2 = _HANDLES[choice] if choice < rough else _EXACT_HANDLES[choice - rough]
        if ahead > 0:
            x1, x2 = 1 - x2, 1 - x1
        digits = _fit_heights(samples, x1, x2, most, ease)
        if digits:
            found, most = 2 * digits + (2 if choice < rough else 6), digits - 1
    return found
