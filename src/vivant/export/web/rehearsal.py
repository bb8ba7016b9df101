"""Running a scene before export, to learn which files and fonts it asks for."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from vivant.errors import is_users_file
from vivant.picture.assets import FontFile
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Mesh, Picture, Text
from vivant.scene.events import Event, PointerAt, PointerGone
from vivant.scene.run import Run

# Seconds of the scene, where it has no length of its own, and the most of ours to spend on it.
_USUAL_LENGTH, _BUDGET = 30.0, 1.5
_VIEWS_A_SECOND = 10
# The pointer tours the box, and the jump between places shares no factor with their number.
_PLACES, _JUMP = 35, 11

_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


def rehearse(run: Run) -> set[str | None]:
    """Play the scene with a pointer that comes, presses and goes. Returns its font families.

    The files that it asks for collect in its `assets`.
    """
    stage, families = run.stage, set[str | None]()
    length = max(stage.loop or stage.duration or _USUAL_LENGTH, run.timeline.end / stage.rate)
    stride = max(1, round(stage.rate / _VIEWS_A_SECOND))
    stops = list(range(0, run.step_at(length) + 1, stride))
    give_up = time.perf_counter() + _BUDGET
    for turn, stop in enumerate(stops):
        # An animation is cheap to seek, so a slow one skips ahead and is still seen to its end.
        is_late = time.perf_counter() > give_up - _BUDGET * (1 - turn / len(stops))
        if turn > 3 and time.perf_counter() > give_up and run.scene.remembers:
            break
        if turn > 3 and is_late and not run.scene.remembers:
            continue
        run.seek(max(stop, run.world.step))
        families |= families_in(run.view(run.world.step / stage.rate))
        run.advance([*run.timeline.at(run.world.step + 1), _visit(run, turn)])
        families |= families_in(run.view(run.world.step / stage.rate))
    return families


def _visit(run: Run, turn: int) -> Event:
    if turn % 8 == 7:
        return PointerGone(0)
    row, column = divmod((_PLACES // 2 + turn // 2 * _JUMP) % _PLACES, 7)
    box = run.world.box
    return PointerAt(
        0, (box.width * (column + 0.5) / 7, box.height * (row + 0.5) / 5), turn % 2 > 0
    )


def families_in(picture: Picture) -> set[str | None]:
    """The fonts named by family. None, the default font, is there if there is any text."""
    inner: list[Any] = []
    match picture:
        case Text():
            return {None} if isinstance(picture.font, FontFile) else {None, picture.font}
        case Group():
            return set().union(*map(families_in, picture.children))
        case Image() | Mesh():
            inner = [picture.source]
        case Crowd():
            inner = list(picture.poses)
    return set().union(*(families_in(each.picture) for each in inner if isinstance(each, Drawing)))


@contextmanager
def files_opened() -> Iterator[set[Path]]:
    """Collects the files that the user's own code reads, as with `open` or `np.load`."""
    _listen()
    token = _opened.set(opened := set[Path]())
    try:
        yield opened
    finally:
        _opened.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, details: tuple[Any, ...]) -> None:
    if event != "open" or (opened := _opened.get()) is None:
        return
    name, _, flags = details
    if isinstance(name, int) or flags & (os.O_WRONLY | os.O_RDWR):
        return
    frame: Any = sys._getframe(1)
    # Look past the libraries that open a file for their caller, but not past imports or us.
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _OPENERS:
        frame = frame.f_back
    if frame and is_users_file(frame.f_code.co_filename):
        opened.add(Path(os.fsdecode(name)).absolute())


_OPENERS = {"bz2", "codecs", "configparser", "gzip", "lzma", "numpy", "pathlib", "wave", "zipfile"}
