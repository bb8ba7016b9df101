"""Path data as files have it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import read_only
from vivant.geometry.path import Path, unchecked_path
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB, QUAD

_NUMBER = r"[\s,]*+[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?+\d++)?+"
_ARGUMENTS = {
    "[mlt]": _NUMBER * 2,
    "[hv]": _NUMBER,
    "[sq]": _NUMBER * 4,
    "c": _NUMBER * 6,
    "a": _NUMBER * 3 + r"[\s,]*+[01]" * 2 + _NUMBER * 2,
}
_COMMAND = "|".join(f"{letters}(?:{numbers})++" for letters, numbers in _ARGUMENTS.items())
_VALID = re.compile(rf"(?=\s*m)(?:[\s,]*+(?:z|{_COMMAND}))*+", re.I | re.ASCII)

# In a batch ";" ends a path, and a sign or a point with no digits is stray.
_LETTERS = "MmLlHhVvCcSsQqZz;;-+"
_M, _L, _H, _V, _C, _S, _Q, _Z, _END, _STRAY = range(10)
_TAKES = np.array([2, 2, 1, 1, 6, 4, 4, 0, 0, 0])
_VERBS = np.array([MOVE, LINE, LINE, LINE, CUBIC, CUBIC, QUAD, CLOSE], np.uint8)
_TOKEN = re.compile(r"[-+]?+(?:\d++\.?+\d*+|\.\d++)|[^\s,]", re.ASCII)
_WITHOUT_PLAIN = str.maketrans("", "", _LETTERS.replace(";", "") + "0123456789., \t\r\n")
# Letters travel among the numbers as multiples of one that no drawing has.
_LARGEST, _FIRST_CODE = 1e15, 2.0**1000
_CODES = {letter: (n + 1) * _FIRST_CODE for n, letter in enumerate(_LETTERS)}
_CODES["."] = _CODES["+"]
# In characters. The one bounds memory, and under the other NumPy costs more than it saves.
_BATCH, _LEAST_BATCH = 200_000, 2000


def read_path(d: str) -> Path:
    """As in browsers, it ends at its first mistake."""
    try:
        return Path.from_svg(d)
    except VivantError as error:
        if "Too many" in str(error):
            raise
        valid = _VALID.match(d)
        return Path.from_svg(valid[0] if valid else "")


def read_paths(data: Iterable[str]) -> dict[str, Path]:
    """The plain ones among many, which NumPy reads several times as fast as `read_path` does.

    Those with arcs, smooth quadratics, exponents or mistakes are left out.
    """
    found: dict[str, Path] = {}
    batch, size = list[str](), 0
    for d in data:
        if len(d) < _BATCH and d[:1] in ("M", "m") and not d.translate(_WITHOUT_PLAIN):
            batch.append(d)
            if (size := size + len(d)) > _BATCH:
                found |= _read_batch(batch)
                batch, size = [], 0
    return found | _read_batch(batch) if size > _LEAST_BATCH else found


def _read_batch(batch: list[str]) -> dict[str, Path]:
    tokens = _TOKEN.findall(";".join(batch) + ";")
    coded: Iterator[Any] = map(_CODES.get, tokens, tokens)
    numbers = np.fromiter(map(float, coded), np.float64, len(tokens))
    starts = np.flatnonzero(numbers >= _FIRST_CODE)
    if len(starts) != sum(map(_CODES.__contains__, tokens)):
        return {}
    codes = (numbers[starts] / _FIRST_CODE - 1).astype(int)
    kinds, counts = codes // 2, np.diff(starts, append=len(numbers)) - 1
    repeats, extra = np.divmod(counts, np.maximum(_TAKES[kinds], 1))
    owners = np.cumsum(kinds == _END) - (kinds == _END)
    is_odd = (extra > 0) | ((repeats > 0) != (_TAKES[kinds] > 0)) | (kinds == _STRAY)
    is_odd[1:] |= (kinds[:-1] == _Z) & (kinds[1:] != _M) & (kinds[1:] != _END)
    is_kept = ~np.isin(owners, owners[is_odd]) & (kinds != _END)

    # A row for each segment. A command repeats while numbers follow it, and M repeats as L.
    repeats = np.maximum(repeats, 1) * is_kept
    command = np.repeat(np.arange(len(kinds)), repeats)
    rows = np.arange(len(command))
    nth = rows - (repeats.cumsum() - repeats)[command]
    kind = np.where((kinds[command] == _M) & (nth > 0), _L, kinds[command])
    last = starts[command] + (nth + 1) * _TAKES[kind]
    owner, is_relative = owners[command], codes[command] % 2 == 1
    is_relative &= np.diff(owner, prepend=-1) == 0
    given = numbers[np.maximum(last[:, None] + np.arange(-5, 1), 0)].reshape(-1, 3, 2)

    # Each coordinate of an end is a step from that of an earlier row, or from the last, which is 0.
    ends = np.vstack([given[:, 2], (0, 0)])
    earlier = np.append(np.where(is_relative, rows - 1, -1), -1)[:, None].repeat(2, axis=1)
    across, down, closing = (np.flatnonzero(kind == each) for each in (_H, _V, _Z))
    ends[across, 0] = ends[across, 1]
    ends[across, 1], ends[down, 0], ends[closing] = 0, 0, 0
    earlier[across, 1], earlier[down, 0] = across - 1, down - 1
    earlier[closing] = np.maximum.accumulate(rows * (kind == _M))[closing, None]
    while (earlier >= 0).any():
        ends += np.take_along_axis(ends, earlier, axis=0)
        earlier = np.take_along_axis(earlier, earlier, axis=0)

    before = ends[rows - 1]
    given += (before * is_relative[:, None])[:, None]
    given[:, 2] = ends[:-1]
    smooth = np.flatnonzero(kind == _S)
    follows_cubic = _VERBS[kind[smooth - 1], None] == CUBIC
    given[smooth, 0] = before[smooth] + follows_cubic * (before[smooth] - given[smooth - 1, 1])
    verbs = read_only(_VERBS[kind])
    points = read_only(given[np.arange(3, 0, -1) <= POINTS_OF_VERB[verbs, None]])
    if not len(points) or not np.abs(points).max() <= _LARGEST:
        return {}
    firsts = np.append(np.flatnonzero(np.diff(owner, prepend=-1)), len(rows))
    taken = np.append(0, POINTS_OF_VERB[verbs].cumsum())[firsts]
    spans = zip(pairwise(firsts.tolist()), pairwise(taken.tolist()), strict=True)
    return {
        batch[n]: unchecked_path(verbs[a:b], points[c:d], False)
        for n, ((a, b), (c, d)) in zip(owner[firsts[:-1]].tolist(), spans, strict=True)
    }
