"""The order of a line that mixes left-to-right and right-to-left writing.

This is the implicit part of Unicode's bidirectional algorithm (UAX #9), whose rule numbers the
comments give. The marks U+200E and U+200F work; embedding and isolate controls have no effect.
"""

import re
import unicodedata
from collections.abc import Sequence

# One letter a class, so that each rule is a regular expression. Any other class is neutral: "n".
_LETTERS = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "e",
    "AN": "a",
    "ES": "+",
    "ET": "%",
    "CS": ",",
    "NSM": "m",
    "BN": "m",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST_BRACKETS = 63  # BD16


def levels(line: str) -> list[int]:
    """Each character's embedding level. An odd one runs from right to left."""
    if line.isascii():
        return [0] * len(line)
    kinds = "".join(_LETTERS.get(unicodedata.bidirectional(each), "n") for each in line)
    if not re.search("[RAa]", kinds):
        return [0] * len(line)
    base = "R" if re.match("[^L]*?[RA]", kinds) else "L"  # P2
    kinds = _settle_numbers(base + kinds)[1:]
    sides = base + _settle_brackets(line, re.sub("[ea]", "R", kinds), base) + base

    def neutral(run: re.Match[str]) -> str:  # N1 and N2
        before, after = sides[run.start() - 1], sides[run.end()]
        return (before if before == after else base) * len(run[0])

    resolved = re.sub("n+", neutral, sides)[1:-1]
    level = {"R": 1, "L": 2 if base == "R" else 0}  # I1 and I2
    return [2 if kind in "ea" else level[side] for kind, side in zip(kinds, resolved, strict=True)]


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The indices of runs, from left to right (L2)."""
    order = list(range(len(run_levels)))
    for level in (2, 1) if len(order) > 1 else ():
        for raised in re.finditer("1+", "".join("01"[each >= level] for each in run_levels)):
            order[raised.start() : raised.end()] = order[raised.start() : raised.end()][::-1]
    return order


def _settle_numbers(kinds: str) -> str:
    kinds = re.sub("(.)m+", lambda run: run[1] * len(run[0]), kinds)  # W1
    kinds = re.sub("A[^LR]*", lambda run: run[0].replace("e", "a"), kinds)  # W2
    kinds = re.sub("(?<=a),(?=a)", "a", re.sub("(?<=e)[+,](?=e)", "e", kinds))  # W4
    kinds = re.sub("[%e]+", lambda run: "e" * len(run[0]) if "e" in run[0] else run[0], kinds)  # W5
    kinds = re.sub("[+%,]", "n", kinds.replace("A", "R"))  # W3 and W6
    return re.sub("L[^R]*", lambda run: run[0].replace("e", "L"), kinds)  # W7


def _settle_brackets(line: str, sides: str, base: str) -> str:
    """The two brackets of a pair go the same way (N0)."""
    opened: list[int] = []
    pairs = []
    for at, character in enumerate(line):
        if character in _CLOSERS and len(opened) < _DEEPEST_BRACKETS:
            opened.append(at)
        elif character in _CLOSERS.values():
            matching = [n for n, start in enumerate(opened) if _CLOSERS[line[start]] == character]
            if matching:
                pairs.append((opened[matching[-1]], at))
                del opened[matching[-1] :]
    settled = list(sides)
    for start, end in sorted(pairs):
        if inside := set(sides[start:end]) - {"n"}:
            earlier = (settled[at] for at in range(start - 1, -1, -1) if settled[at] != "n")
            settled[start] = settled[end] = base if base in inside else next(earlier, base)
    return "".join(settled)
