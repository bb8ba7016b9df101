"""Running a scene before export, to learn which files and fonts it asks for."""

import time
from typing import TypeAlias

from vivant.picture.assets import File, FontFile, ImageFile
from vivant.picture.nodes import Picture, Text
from vivant.picture.walk import sources_of, walk
from vivant.scene.events import Event, PointerAt, PointerGone
from vivant.scene.run import Run

# An image or font file, a font family, or None for the default font.
Need: TypeAlias = File | str | None

# Seconds of the scene, where it has no length of its own, and the most of ours to spend on it.
_USUAL_LENGTH, _BUDGET = 30.0, 1.5
_VIEWS_A_SECOND, _MOST_VIEWS = 10, 1000
# The pointer tours the box, and the jump between places shares no factor with their number.
_PLACES, _JUMP = 35, 11


def rehearse(run: Run) -> set[Need]:
    """Play the scene with a pointer that comes, presses and goes. Returns what it showed.

    All files that it asks for, shown or not, collect in its `assets`.
    """
    stage, needs = run.stage, set[Need]()
    length = max(stage.loop or stage.duration or _USUAL_LENGTH, run.timeline.end / stage.rate)
    stride = max(1, round(stage.rate / _VIEWS_A_SECOND))
    if not run.scene.remembers:
        stride = max(stride, run.step_at(length) // _MOST_VIEWS)
    stops = range(0, run.step_at(length) + 1, stride)
    give_up = time.perf_counter() + _BUDGET
    for turn, stop in enumerate(stops):
        # An animation is cheap to seek, so a slow one skips ahead and is still seen to its end.
        is_late = time.perf_counter() > give_up - _BUDGET * (1 - turn / len(stops))
        if turn > 3 and time.perf_counter() > give_up and run.scene.remembers:
            break
        if turn > 3 and is_late and not run.scene.remembers:
            continue
        run.seek(max(stop, run.world.step))
        needs |= needs_of(run.view(run.world.step / stage.rate))
        run.advance([*run.timeline.at(run.world.step + 1), _visit(run, turn)])
        needs |= needs_of(run.view(run.world.step / stage.rate))
    return needs


def _visit(run: Run, turn: int) -> Event:
    if turn % 8 == 7:
        return PointerGone(0)
    row, column = divmod((_PLACES // 2 + turn // 2 * _JUMP) % _PLACES, 7)
    box = run.world.box
    return PointerAt(
        0, (box.width * (column + 0.5) / 7, box.height * (row + 0.5) / 5), turn % 2 > 0
    )


def needs_of(picture: Picture) -> set[Need]:
    needs: set[Need] = set()
    for node in walk(picture):
        if isinstance(node, Text):
            needs |= {None, node.font.file if isinstance(node.font, FontFile) else node.font}
        needs |= {each.file for each in sources_of(node) if isinstance(each, ImageFile)}
    return needs
