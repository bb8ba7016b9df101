"""Which frames of its videos a scene can show, found by playing it for as long as new ones come."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise
from typing import TypeAlias

from vivant.export.web.site.playing.player import Setup
from vivant.picture.assets import File
from vivant.picture.nodes import Picture
from vivant.picture.operations.walk import sources_of, walk
from vivant.picture.video import Video, VideoFrame
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

Frames: TypeAlias = dict[File, set[int]]

# Seconds that a scene is played: at least, and on after its last new frame.
_LEAST_TIME, _QUIET_TIME = 30.0, 10.0
# Seconds between views under other inputs. It is in step with no loop.
_COARSE_STRIDE = 1 / math.e
# Up to two hours, for a video that creeps.
_LATE_TIMES = [30 * 1.15**n for n in range(1, 41)]
# Seconds of a video that may pass between two views, and so can show though no view had them.
_LONGEST_SKIP = 0.5
# Seconds by which a frame that is left out may lie from the one that shows in its place.
_MOMENT = 0.1
_OTHER_SEEDS = 4


def _note_frames(picture: Picture, frames: Frames) -> None:
    for node in walk(picture):
        for source in sources_of(node):
            if isinstance(source, VideoFrame):
                frames.setdefault(source.file, set()).add(source.index)


def showable(
    scene: Scene,
    setup: Setup,
    videos: Mapping[File, Video],
    rehearsed: Frames,
    note: Callable[[Picture], None],
) -> Frames:
    """A file that is left out may show any frame. `note` hears of views under other inputs.

    Where input changes the frames, all between the first and the last that were seen can show.
    """

    def run_of(settings: Settings) -> Run:
        return replace(setup, settings=settings).session(scene, False).run

    alone, steered = Frames(), Frames()
    run = run_of(setup.settings)
    _play(run, 1 / run.stage.rate, alone, lambda _: None)
    if not scene.remembers:
        for t in _LATE_TIMES:
            with suppress(Exception):  # A page that is left open so long will say it.
                _note_frames(run.view(t), steered)
        for settings in _extremes(run, setup.settings):
            _play(run_of(settings), _COARSE_STRIDE, steered, note)
    found = Frames()
    for file, video in videos.items():
        own = _without_skips(alone.get(file, set()), video)
        probed, seen = steered.get(file, set()), rehearsed.get(file, set())
        if not probed <= nearest_frames(own, video).keys():
            own = set(range(min(own | probed), max(own | probed) + 1))
        if own and seen <= nearest_frames(own, video).keys():
            found[file] = own
    return found


def _play(run: Run, stride: float, frames: Frames, note: Callable[[Picture], None]) -> None:
    stage = run.stage
    end = max(_LEAST_TIME, stage.loop or stage.duration or 0, run.timeline.end / stage.rate)
    quiet, known = max(_QUIET_TIME, stage.loop or 0), 0
    own = Frames()
    with suppress(Exception):  # A page stops there too.
        for t in (n * stride for n in count()):
            if t > end:
                break
            _note_frames(picture := run.view(t), own)
            note(picture)
            if (total := sum(map(len, own.values()))) > known:
                end, known = max(end, t + quiet), total
    for file, indices in own.items():
        frames.setdefault(file, set()).update(indices)


def _extremes(run: Run, settings: Settings) -> Iterator[Settings]:
    """Each input on its own, at each of its ends."""
    width, height = run.opening_box
    for corner in (0, 0), (width, 0), (0, height), (width, height):
        yield replace(settings, pointer=corner)
    for name in sorted(run.scene.senses_asked & {"scroll", "dark"}):
        for end in (0, 1):
            yield replace(settings, senses={**settings.senses, name: end})
    for name, parameter in run.scene.parameters.items():
        values = [True, False] if parameter.kind == "flag" else list(parameter.choices)
        for value in (*values, parameter.low, parameter.high):
            if value is not None:
                yield replace(settings, params={**settings.params, name: value})
    for seed in range(1, _OTHER_SEEDS + 1):
        yield replace(settings, seed=run.seed + seed)


def _without_skips(indices: set[int], video: Video) -> set[int]:
    starts, filled = video.starts, set(indices)
    for one, other in pairwise(sorted(indices)):
        if starts[other] - starts[one + 1] < _LONGEST_SKIP:
            filled.update(range(one, other))
    return filled


def nearest_frames(indices: set[int], video: Video) -> dict[int, int]:
    """For each frame that is one of these or a moment from one, that one.

    A page shows times between steps, so it may reach a little past what any view did.
    """
    starts, nearest = video.starts, {index: index for index in indices}
    for index in sorted(indices):
        for step in (-1, 1):
            other = index + step
            while other not in nearest and 0 <= other < len(starts):
                if abs(starts[other] - starts[index]) > _MOMENT:
                    break
                nearest[other], other = index, other + step
    return nearest
