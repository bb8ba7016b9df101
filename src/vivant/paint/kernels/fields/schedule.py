"""How often each step of a program must run, as a kernel goes down a strip of columns.

A step runs once for a call, for a row, for a strip, or for each pixel. Those of the last kind that
change down the strip only when a `floor` does, as the hashes of noise do, are kept until then.
"""

from collections import defaultdict
from typing import NamedTuple

from vivant.picture.fields.program import TYPES, Program, Step, operands_of, renumbered

# What a step depends on.
UNIFORM, COLUMN, ROW, PIXEL = 0, 1, 2, 3

# In additions.
_COSTS = {"load": 10, "under": 80, "sin": 12, "exp2": 12, "log2": 16, "atan2": 24}
_COSTS |= {"div": 4, "sqrt": 6, "umul": 2}
# Of asking whether one `floor` has changed.
_COST_OF_A_KEY = 5
# The most floats that are loaded together.
_GROUP = 4


class Routine(NamedTuple):
    """Steps on their own, numbered on from their parameters, so that alike ones are equal."""

    parameters: tuple[str, ...]  # their types
    steps: tuple[Step, ...]
    results: tuple[int, ...]


class Memo(NamedTuple):
    """A call of a routine, whose results hold until one of the `keys` changes."""

    keys: tuple[int, ...]
    routine: Routine
    operands: tuple[int, ...]
    results: tuple[int, ...]
    members: tuple[int, ...]  # the steps that it stands for


class Schedule(NamedTuple):
    # The program's, with the steadier operand of each min and max first, and loads grouped.
    steps: list[Step]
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
        if rate & ROW or None in found or step[0] == "under":
            keys.append(frozenset([n]) if step[0] == "floor" else None)
        else:
            keys.append(frozenset[int]().union(*[each for each in found if each]))
        for k in used:
            rate |= rates[k]
        rates.append(rate)

    def is_steady(n: int) -> bool:
        return rates[n] == PIXEL and bool(held := keys[n]) and n not in (held or ())

    def steadiness(n: int) -> tuple[bool, int]:
        return program.steps[n][0] not in ("const", "input"), rates[n]

    steps = [
        (step[0], *sorted(step[1:], key=steadiness)) if step[0] in ("min", "max") else step
        for step in _with_grouped_loads(program.steps)
    ]
    wanted = {k for n, used in enumerate(operands) if rates[n] == PIXEL for k in used}
    memos = _memos(steps, program.outputs, keys, list(filter(is_steady, range(len(rates)))))
    body = _in_order(program, operands, rates, memos)
    rows = sorted(
        n for n in wanted.union(program.outputs, *[memo.keys for memo in memos]) if rates[n] == ROW
    )
    return Schedule(steps, rates, body, rows)


def _with_grouped_loads(steps: tuple[Step, ...]) -> list[Step]:
    """Neighbours are read at once. A load gets the first's index, and (slot, place, count)."""
    places, counts = {}, dict[tuple[int, int], int]()
    for n, step in enumerate(steps):
        if step[0] == "load":
            _, first, slot = step
            index, place = steps[first], 0
            if (
                index[0] == "uadd"
                and steps[index[2]][0] == "uconst"
                and steps[index[2]][1] < _GROUP
            ):
                first, place = index[1], steps[index[2]][1]
            places[n] = first, slot, place
            counts[first, slot] = max(counts.get((first, slot), 0), place + 1)
    made = list(steps)
    for n, (first, slot, place) in places.items():
        made[n] = "load", first, (slot, place, counts[first, slot])
    return made


def _memos(
    steps: list[Step],
    outputs: tuple[int, ...],
    keys: list[frozenset[int] | None],
    steady: list[int],
) -> list[Memo]:
    """A step whose users are all in one memo joins it. Any other is a result of its keys' memo."""
    users: list[list[int]] = [[] for _ in steps]
    for n, step in enumerate(steps):
        for k in operands_of(step):
            users[k].append(n)
    owners: dict[int, frozenset[int]] = {}
    members, results = defaultdict(list), defaultdict(list)
    for n in reversed(steady):
        theirs = {owners.get(user) for user in users[n]}
        only = theirs.pop() if len(theirs) == 1 and n not in outputs else None
        owners[n] = only or keys[n] or frozenset()
        members[owners[n]].append(n)
        if only is None:
            results[owners[n]].append(n)
    return [
        _memo(steps, sorted(held), own[::-1], results[held][::-1])
        for held, own in members.items()
        if sum(_COSTS.get(steps[n][0], 1) for n in own) > _COST_OF_A_KEY * (len(held) + 2)
    ]


def _memo(steps: list[Step], keys: list[int], members: list[int], results: list[int]) -> Memo:
    inside = set(members)
    used = dict.fromkeys(k for n in members for k in operands_of(steps[n]) if k not in inside)
    constants = [k for k in used if steps[k][0] in ("const", "uconst")]
    given = [k for k in used if k not in constants]
    numbers = {old: new for new, old in enumerate([*given, *constants, *members])}
    routine = Routine(
        tuple(TYPES[steps[k][0]] for k in given),
        tuple(renumbered(steps[n], numbers) for n in [*constants, *members]),
        tuple(numbers[n] for n in results),
    )
    return Memo(tuple(keys), routine, tuple(given), tuple(results), tuple(members))


def _in_order(
    program: Program, operands: list[tuple[int, ...]], rates: list[int], memos: list[Memo]
) -> list[int | Memo]:
    """As recorded, but that a memo comes whole, after all that any of its steps use."""
    memo_of = {n: memo for memo in memos for n in memo.members}
    body: list[int | Memo] = []
    done = {n for n, rate in enumerate(rates) if rate != PIXEL}
    pending = [n for n in reversed(range(len(rates))) if n not in memo_of or n in program.outputs]
    while pending:
        if (n := pending[-1]) in done:
            pending.pop()
            continue
        memo = memo_of.get(n)
        own = set(memo.members if memo else [n])
        needs = {k for each in own for k in operands[each]}.union(memo.keys if memo else ())
        if missing := needs - own - done:
            pending += sorted(missing, reverse=True)
        else:
            body.append(memo or n)
            done |= own
    return body
