"""`render`: a scene to a file."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np

from vivant import limits
from vivant.errors import VivantError
from vivant.export.encoders.levels import beyond_players
from vivant.export.encoders.pixel32 import is_opaque
from vivant.export.files.atomic import atomic_file, check_writable, naming_full_disk
from vivant.export.files.guard import check_output, note_rendered
from vivant.export.files.signals import unwinding
from vivant.export.formats import Holds, format_of
from vivant.export.frames.source import FrameSource
from vivant.export.jobs import in_worker
from vivant.export.progress import OnProgress, Reporter
from vivant.export.recipes.recipe import follow, write_recipe
from vivant.export.spec import RenderSpec, as_count, make_spec
from vivant.loading import SceneRef, load, skip_if_loading
from vivant.paint.choice import painter_named
from vivant.paint.kernels.threads import thread_count
from vivant.picture.assets import FileName, as_path
from vivant.picture.color import ColorLike
from vivant.scene.scenes import Scene
from vivant.scene.settings import RunOptions, Settings
from vivant.scene.stage import Size

# A picture whose darkest channel is on average above this share would be lost on white.
_PALE = 0.8


@dataclass(frozen=True)
class Rendered:
    """What was made. It serves as a path. `seconds` is its length, 0 for a still."""

    path: Path
    size: Size
    frames: int
    seconds: float
    notes: tuple[str, ...] = ()
    paper: str | None = None  # the true size of an SVG or a PDF, as in "297x420mm"

    def __fspath__(self) -> str:
        return str(self.path)


def render(
    scene: SceneRef,
    output: FileName,
    *,
    at: float | None = None,
    start: float | None = None,
    duration: float | None = None,
    fps: float | Fraction | None = None,
    background: ColorLike | None = None,
    loop: bool | None = None,
    plays: int | None = None,
    poster: float | None = None,
    dpi: float | None = None,
    blur: int | None = None,
    quality: int | None = None,
    sheet: str | None = None,
    like: FileName | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    painter: str | None = None,
    progress: bool | OnProgress = True,
    cancel: threading.Event | None = None,
    **options: Unpack[RunOptions],
) -> Rendered:
    """Render a scene to a file, whose extension picks the format. It appears whole or not at all.

    `at` makes a still. Otherwise the output runs for `duration` seconds from `start`: by default,
    the length of the take `input` or of the scene. `loop` makes its end meet its start, `blur` is
    the number of samples of motion blur, and `quality` goes from 1 to 100. `sheet` makes a contact
    sheet over "seed", "time" or a parameter. `like` takes the settings not given here from an
    earlier output. `workers` and `cluster` spread video over processes or a Dask cluster.

    An SVG, GIF or WebP repeats for ever, or else `plays` times. `poster` is the moment to show
    where nothing may move. A `size` such as "A3" or "420x297mm" is paper, at `dpi` dots an inch.

    `progress` is True for notes and a bar on stderr, False for silence, or a function that gets
    the frames done and the frames in all. Setting `cancel` from any thread raises `Cancelled`.
    """
    named = as_path(output)
    if in_worker() or skip_if_loading(scene):
        # A scene's file calls `render` itself. That is for when it runs as a script.
        return Rendered(named, (0, 0), 0, 0.0)
    format, target = format_of(named), named.resolve()
    check_writable(target)
    asked = replace(Settings.of(options), at=at, start=start, duration=duration, loop=loop, fps=fps)
    asked = replace(asked, background=background, blur=blur, quality=quality, sheet=sheet)
    asked = replace(asked, plays=plays, poster=poster, dpi=dpi)
    painter = painter_named(painter or "cpu")
    if workers is not None and cluster is not None:
        raise VivantError("Give --workers or --cluster, not both. A cluster has its own workers.")
    if workers is not None:
        limits.WORKERS.check(as_count("workers", workers))
    if cluster is not None and not cluster.strip():
        raise VivantError("--cluster needs an address, such as tcp://host:8786.")
    if ((workers or 1) > 1 or cluster) and not format.joiner:
        raise VivantError(
            f"{format.name} is made in one piece. --workers and --cluster are for "
            ".mp4, .webm, .mov and PNG sequences."
        )

    loaded = load(scene)
    with (
        unwinding(),
        Reporter(named.name, progress, cancel) as reporter,
        naming_full_disk(str(named)),
    ):
        if like is not None:
            asked = follow(as_path(like), loaded, asked, format, reporter.say)
        spec = make_spec(loaded, asked, format, painter, reporter.say)
        recipe = "" if asked.sheet else write_recipe(loaded, asked, spec)
        spec = replace(spec, encoding=replace(spec.encoding, recipe=recipe, threads=thread_count()))
        check_output(target, loaded, spec)
        if note := beyond_players(format, spec.encoding):
            reporter.say(note)
        reporter.total = spec.timing.count
        if asked.sheet is not None:
            spec = _contact_sheet(loaded, spec, asked, target, reporter)
        elif spec.is_still:
            _in_one_piece(FrameSource(loaded, spec, reporter.pulse), target, reporter)
        else:
            _moving(FrameSource(loaded, spec, reporter.pulse), target, reporter, workers, cluster)
    note_rendered(target, spec)
    encoding, notes = spec.encoding, tuple(reporter.notes)
    paper = str(encoding.paper) if encoding.paper and Holds.SHAPES in format.holds else None
    return Rendered(named, spec.size, encoding.count, encoding.seconds, notes, paper)


def _contact_sheet(
    scene: Scene, spec: RenderSpec, asked: Settings, output: Path, reporter: Reporter
) -> RenderSpec:
    """Returns the spec with the size of the whole sheet."""
    from vivant.export.contact_sheet import paint_sheet, read_sheet

    sheet = read_sheet(asked.sheet or "", scene, spec)
    if sheet.over == "time" and asked.at is not None:
        raise VivantError("A sheet over time has no one moment, so --at does not apply.")
    page = paint_sheet(sheet, scene, spec, asked, reporter)
    size, recipe = (page.shape[1], page.shape[0]), write_recipe(scene, asked, spec, sheet.values)
    spec = replace(spec, encoding=replace(spec.encoding, size=size, recipe=recipe, opaque=True))
    check_output(output, scene, spec)
    with atomic_file(output) as draft, draft.open("wb") as file:
        spec.format.write(iter([page]), file, spec.encoding)
    return spec


def _moving(
    source: FrameSource, output: Path, reporter: Reporter, workers: int | None, cluster: str | None
) -> None:
    from vivant.export.jobs.scratch import Scratch

    with Scratch(output) as scratch:
        if not source.spec.format.joiner:
            _in_one_piece(source, output, reporter)
            return
        from vivant.export.jobs.job import Job

        if Holds.ALPHA not in source.spec.format.holds:
            _prepare_mp4(source, reporter)
        guard = partial(check_output, output, source.scene, source.spec)
        Job(source, scratch, reporter, guard).run(output, workers, cluster)


def _in_one_piece(source: FrameSource, output: Path, reporter: Reporter) -> None:
    spec = source.spec
    numbers, write = range(spec.timing.count), spec.format.write
    takes_pictures = Holds.SHAPES in spec.format.holds

    def made() -> Iterator[object]:
        for number in numbers:
            yield source.picture(number) if takes_pictures else source.frame(number)
            reporter.advance()

    with atomic_file(output) as draft, draft.open("wb") as file:
        if takes_pictures or spec.is_still:
            write(made(), file, spec.encoding)
        else:
            from vivant.export.frames.pipeline import feed

            feed(
                source, numbers, lambda frames: write(frames, file, spec.encoding), reporter.advance
            )
        check_output(output, source.scene, spec)
        reporter.reach(len(numbers))


def _prepare_mp4(source: FrameSource, reporter: Reporter) -> None:
    """Say if it is padded. Put black and not white behind a picture that white would hide."""
    spec = source.spec
    width, height = spec.size
    if width % 2 or height % 2:
        reporter.say(
            f"MP4 needs even sides, so {width}x{height} is padded to "
            f"{width + width % 2}x{height + height % 2}."
        )
    if spec.encoding.opaque:
        return
    pixels = source.frame(0)
    if not pixels.any():  # It fades in, so look a second later.
        pixels = source.frame(min(round(spec.encoding.fps), spec.timing.count // 2))
    if not is_opaque(pixels):
        darkest = np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
        if darkest.sum() > _PALE * pixels[..., 3].sum():
            source.spec = replace(spec, encoding=replace(spec.encoding, matte="black"))
