"""How often each step of a program must run, as a kernel goes down a strip of columns.

A step runs once for a call, for a row, for a strip, or for each pixel. Those of the last kind that
change down the strip only when a `floor` does, as the hashes of noise do, are remembered until then.
"""

from collections import defaultdict
from typing import NamedTuple

from vivant.picture.fields.program import Program, operands_of

# What a step depends on.
UNIFORM, COLUMN, ROW, PIXEL = 0, 1, 2, 3

# In additions.
_COSTS = {"load": 10, "under": 80, "sin": 12, "exp2": 12, "log2": 16, "atan2": 24}
_COSTS |= {"div": 4, "sqrt": 6, "umul": 2}
# Of asking whether one `floor` has changed.
_COST_OF_A_KEY = 5


class Memo(NamedTuple):
    """Steps whose values hold until one of the `keys` changes. Other steps use `results`."""

    keys: tuple[int, ...]
    steps: tuple[int, ...]
    results: tuple[int, ...]


class Schedule(NamedTuple):
    rates: list[int]
    # All that runs for each pixel, in order.
    body: list[int | Memo]
    # The steps of a row that the body uses.
    row_results: list[int]


def schedule(program: Program, is_upright: bool) -> Schedule:
    """If it `is_upright`, x does not change down a column, nor y along a row."""
    operands = [operands_of(step) for step in program.steps]
    leaves = {"x": COLUMN if is_upright else PIXEL, "y": ROW if is_upright else PIXEL}
    rates: list[int] = []
    # The floors through which alone a step changes down a strip, or None if it changes anyway.
    keys: list[frozenset[int] | None] = []
    for n, (step, used) in enumerate(zip(program.steps, operands, strict=True)):
        rate, found = leaves.get(step[0], UNIFORM), [keys[k] for k in used]
        if rate & ROW or None in found:
            keys.append(frozenset([n]) if step[0] == "floor" else None)
        else:
            keys.append(frozenset[int]().union(*[each for each in found if each]))
        for k in used:
            rate |= rates[k]
        rates.append(rate)

    def is_steady(n: int) -> bool:
        return rates[n] == PIXEL and bool(held := keys[n]) and n not in (held or ())

    wanted = {k for n, used in enumerate(operands) if rates[n] == PIXEL for k in used}
    memos = _memos(program, operands, keys, list(filter(is_steady, range(len(rates)))))
    body = _in_order(program, operands, rates, memos)
    rows = sorted(
        n for n in wanted.union(program.outputs, *[memo.keys for memo in memos]) if rates[n] == ROW
    )
    return Schedule(rates, body, rows)


def _memos(
    program: Program,
    operands: list[tuple[int, ...]],
    keys: list[frozenset[int] | None],
    steady: list[int],
) -> list[Memo]:
    """A step whose users are all in one memo joins it. Any other is a result of its keys' memo."""
    users: list[list[int]] = [[] for _ in operands]
    for n, used in enumerate(operands):
        for k in used:
            users[k].append(n)
    owners: dict[int, frozenset[int]] = {}
    members, results = defaultdict(list), defaultdict(list)
    for n in reversed(steady):
        theirs = {owners.get(user) for user in users[n]}
        only = theirs.pop() if len(theirs) == 1 and n not in program.outputs else None
        owners[n] = only or keys[n] or frozenset()
        members[owners[n]].append(n)
        if only is None:
            results[owners[n]].append(n)
    return [
        Memo(tuple(sorted(held)), tuple(reversed(steps)), tuple(reversed(results[held])))
        for held, steps in members.items()
        if sum(_COSTS.get(program.steps[n][0], 1) for n in steps) > _COST_OF_A_KEY * (len(held) + 1)
    ]


def _in_order(
    program: Program, operands: list[tuple[int, ...]], rates: list[int], memos: list[Memo]
) -> list[int | Memo]:
    """As recorded, but that a memo comes whole, after all that any of its steps use."""
    memo_of = {n: memo for memo in memos for n in memo.steps}
    body: list[int | Memo] = []
    done = {n for n, rate in enumerate(rates) if rate != PIXEL}
    pending = [n for n in reversed(range(len(rates))) if n not in memo_of or n in program.outputs]
    while pending:
        if (n := pending[-1]) in done:
            pending.pop()
            continue
        memo = memo_of.get(n)
        own = set(memo.steps if memo else [n])
        needs = {k for each in own for k in operands[each]}.union(memo.keys if memo else ())
        if missing := needs - own - done:
            pending += sorted(missing, reverse=True)
        else:
            body.append(memo or n)
            done |= own
    return body
