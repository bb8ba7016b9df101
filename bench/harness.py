"""What every benchmark shares: a row of results, and a fair way to time rivals."""

import pkgutil
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FULL_HD = (1920, 1080)


@dataclass(frozen=True)
class Row:
    """One figure. Each module in this folder has `rows()`, which yields them."""

    work: str
    peer: str
    value: float
    target: float | None = None
    unit: str = "x"  # "x" is the peer's time over ours, unless `at_most`
    at_most: bool = False
    detail: str = ""

    @property
    def met(self) -> bool:
        if self.target is None:
            return True
        return self.value <= self.target if self.at_most else self.value >= self.target


def module_names() -> list[str]:
    found = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    return [name for name in found if not name.startswith("_") and name != "harness"]


def seconds_each(
    *rivals: Callable[[int], object], rounds: int = 7, warm_up: int = 2
) -> list[float]:
    """The median time of each rival. They take turns, and get the frame's number to vary by."""
    times: list[list[float]] = [[] for _ in rivals]
    for frame in range(warm_up + rounds):
        for rival, taken in zip(rivals, times, strict=True):
            started = time.perf_counter()
            rival(frame)
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken[warm_up:]) for taken in times]


def race(
    work: str,
    ours: Callable[[int], object],
    peers: dict[str, Callable[[int], object]],
    target: float | None = None,
    rounds: int = 7,
    warm_up: int = 2,
) -> Row:
    """Our speed as a multiple of the fastest peer's."""
    own, *others = seconds_each(ours, *peers.values(), rounds=rounds, warm_up=warm_up)
    best, peer = min(zip(others, peers, strict=True))
    return Row(work, peer, best / own, target, detail=f"{_time(own)}, {_time(best)}")


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds > 0.999 else f"{seconds * 1e3:.3g} ms"


HEADER = "| Work | Against | Measured | Target | Ours, theirs |\n| --- | --- | --- | --- | --- |"


def as_markdown(row: Row) -> str:
    unit = row.unit if row.unit in ("x", "%") else f" {row.unit}"
    target = "" if row.target is None else f"{'≤ ' if row.at_most else ''}{row.target:g}{unit}"
    value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
    verdict = "" if row.met else " **missed**"
    return f"| {row.work} | {row.peer} | {value}{unit} | {target}{verdict} | {row.detail} |"
