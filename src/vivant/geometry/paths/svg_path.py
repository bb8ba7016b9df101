"""SVG path data, in and out. Points are complex numbers here, so that turning is a product."""

import cmath
import math
from collections.abc import Iterable, Iterator

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.paths.arcs import arc_cubics
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, QUAD

_MOST_CHARACTERS_PER_POINT = 40
_NUMBERS_OF = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_COMMANDS = "MLHVCSQTAZmlhvcsqtaz"
_IN_NUMBERS = "0123456789+-.eE ,"


def read_path_data(d: str) -> tuple[list[int], list[tuple[float, float]]]:
    """Verbs and points. Arcs become cubics."""
    # At least this many, known before the slow part.
    commands = sum(d.count(each) for each in _COMMANDS if each not in "Zz")
    limits.PATH_POINTS.check(max(commands, len(d) / _MOST_CHARACTERS_PER_POINT))
    d = " ".join(d.split())
    if stray := d.lstrip(_COMMANDS + _IN_NUMBERS):
        raise VivantError(f"SVG path data cannot be read from {stray[:20]!r} on.")
    if d and d[0] not in "Mm":
        raise VivantError(f"SVG path data starts with M, not {d[:20]!r}.")
    try:
        verbs, points = _follow(_segments(d))
    except (ValueError, ArithmeticError):
        raise VivantError(
            f"A command has the wrong numbers in the SVG path data {d[:60]!r}."
        ) from None
    return verbs, [(point.real, point.imag) for point in points]


def _segments(d: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with one segment's numbers. A command repeats while numbers follow it."""
    for letter in _COMMANDS:
        d = d.replace(letter, f";{letter}")
    for part in d.split(";")[1:]:
        letter, count = part[0], _NUMBERS_OF[part[0].upper()]
        numbers = _numbers(part[1:], has_flags=letter in "Aa")
        if bool(numbers) != bool(count) or len(numbers) % (count or 1):
            raise ValueError
        for first in range(0, len(numbers) or 1, count or 1):
            yield letter, numbers[first : first + count]
            letter = "L" if letter == "M" else "l" if letter == "m" else letter


def _numbers(text: str, has_flags: bool) -> list[float]:
    """A sign or a second point starts a new number, and an arc's flag is one digit."""
    spaced = text.lower().replace(",", " ").replace("-", " -").replace("+", " +")
    numbers: list[float] = []
    for word in spaced.replace("e -", "e-").replace("e +", "e+").split():
        while word:
            end = word.find(".", word.find(".") + 1)
            if has_flags and len(numbers) % 7 in (3, 4):
                numbers.append("01".index(word[0]))
                word = word[1:]
            elif end < 0:
                numbers.append(float(word))
                break
            else:
                numbers.append(float(word[:end]))
                word = word[end:]
    return numbers


def _follow(segments: Iterable[tuple[str, list[float]]]) -> tuple[list[int], list[complex]]:
    verbs: list[int] = []
    points: list[complex] = []
    at = start = 0j
    before = ""
    for letter, numbers in segments:
        kind = letter.upper()
        origin = 0j if letter == kind else at
        if kind == "H":
            numbers = [numbers[0], at.imag - origin.imag]
        elif kind == "V":
            numbers = [at.real - origin.real, numbers[0]]
        pairs = numbers[5:] if kind == "A" else numbers
        given = [origin + complex(pairs[n], pairs[n + 1]) for n in range(0, len(pairs), 2)]
        if kind in "ST":
            is_smooth = before in ("CS" if kind == "S" else "QT")
            given.insert(0, 2 * at - points[-2] if is_smooth else at)
        if before == "Z" and kind != "M":
            verbs.append(MOVE)
            points.append(at)
        if kind == "A" and numbers[0] * numbers[1]:
            curve = _arc_points(at, given[0], numbers)
            verbs += [CUBIC] * (len(curve) // 3)
            points += curve
        else:
            verbs.append(MOVE if kind == "M" else (CLOSE, LINE, QUAD, CUBIC)[len(given)])
            points += given
        at = given[-1] if given else start
        start, before = at if kind == "M" else start, kind
    return verbs, points


def _arc_points(start: complex, end: complex, numbers: list[float]) -> list[complex]:
    """Worked out on the unit circle that the ellipse is an image of."""
    if start == end:
        return []
    rx, ry, rotation, is_large, is_clockwise = numbers[:5]
    tilt = cmath.rect(1, math.radians(rotation))
    half = (start - end) / 2 / tilt
    half = complex(half.real / abs(rx), half.imag / abs(ry))
    # Radii that are too short to span the ends grow until they do.
    growth = max(abs(half), 1.0)
    half /= growth
    side = 1j if is_large == is_clockwise else -1j
    center = side * half * math.sqrt(1 / abs(half) ** 2 - 1) if growth == 1 else 0j
    first = cmath.phase(half - center)
    sweep = (cmath.phase(-half - center) - first) % math.tau
    unit = arc_cubics(first, sweep if is_clockwise else sweep - math.tau).tolist()
    flat = [complex((x + center.real) * abs(rx), (y + center.imag) * abs(ry)) for x, y in unit]
    return [*((start + end) / 2 + tilt * growth * point for point in flat[:-1]), end]


def write_number(value: float, decimals: int) -> str:
    """The shortest plain decimal for `value` at this precision."""
    text = f"{value:z.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def write_path_data(segments: Iterable[tuple[int, list[float]]], decimals: int) -> str:
    return "".join(
        "MLQCZ"[verb] + " ".join(write_number(value, decimals) for value in values)
        for verb, values in segments
    )
