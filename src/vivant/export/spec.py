"""From what a user asked for to exactly what will be made, before any work starts."""

import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from vivant import limits
from vivant.errors import VivantError
from vivant.export.formats import (
    USUAL_QUALITY,
    Encoding,
    Format,
    Holds,
    Soundtrack,
    suffixes_holding,
)
from vivant.export.frames.timing import Timing
from vivant.export.poster import candidate_frames
from vivant.geometry.arrays import as_number
from vivant.geometry.box import Box
from vivant.loading import take_for
from vivant.media.sound.scenes import SceneSound, sound_of
from vivant.picture.color import as_color
from vivant.scene.input.events import Timeline
from vivant.scene.input.pointers import Script
from vivant.scene.input.senses import MICROPHONE, Sweep
from vivant.scene.params import Value
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings
from vivant.scene.sizes import INCH, Paper
from vivant.scene.stage import Size, Stage

USUAL_SECONDS = 5.0
# A cross-fade lasts this many seconds, or this share of a short loop.
_FADE_SECONDS, _FADE_SHARE = 1.0, 0.25
_PRINT_DPI, _FINEST_DPI = 300, 9600
# Television's rates, which people write as 29.97 and the like, are these over 1.001.
_TELEVISION_RATES = (24, 30, 48, 60, 120)


@dataclass(frozen=True)
class RenderSpec:
    """An output, exactly. It holds no code, so it pickles and travels."""

    format: Format
    timing: Timing
    encoding: Encoding
    stage: Stage
    values: Mapping[str, Value]
    seed: int
    box: Box
    pointer: Script | None
    events: Timeline
    loop: float | None
    painter: str

    @property
    def size(self) -> Size:
        return self.encoding.size

    @property
    def is_still(self) -> bool:
        return not self.encoding.seconds

    def run(self, scene: Scene) -> Run:
        """A new run of the scene, with these settings."""
        return Run(
            replace(scene, stage=self.stage, values=self.values),
            size=self.size,
            seed=self.seed,
            pointer=self.pointer,
            events=self.events,
            box=self.box,
            loop=self.loop,
        )


def make_spec(
    scene: Scene, asked: Settings, format: Format, painter: str, say: Callable[[str], None]
) -> RenderSpec:
    """Check a request and fill in its defaults. `say` hears of each choice made for the user."""
    still = asked.at is not None or asked.sheet is not None or Holds.MOTION not in format.holds
    _check_fit(asked, format, still, painter)
    take = take_for(scene, asked)
    for note in take.notes:
        say(note)
    paper, dpi = asked.paper, _dpi(asked, format, still)
    if paper and dpi:
        # A still of shapes embeds two pixels for each of its own.
        halves = still and (Holds.SHAPES | Holds.TRUE_SIZE) in format.holds
        asked = replace(asked, size=paper.pixels(dpi / 2 if halves else dpi))
        # Its exact shape, so that a scene which adapts does the same at any dpi.
        take = replace(take, box=take.box or scene.stage.box_for((paper.width, paper.height)))
    run = take.run(scene, asked)
    if dpi and not paper:
        paper = Paper(*(round(side / dpi * INCH, 3) for side in run.size))
    stage = run.stage
    if stage.senses.get("sound") == MICROPHONE:
        raise VivantError(
            "A render cannot wait for the microphone. Record a take, with "
            "`vivant play --sound mic --record take.jsonl`, and render that with --input."
        )
    if isinstance(number := stage.senses.get("camera"), int):
        raise VivantError(
            "A render cannot wait for a camera. Give --camera a video file, or record a take, with "
            f"`vivant play --camera {number} --record take.jsonl`, and render that with --input."
        )
    run.recorded_visitors()  # It may be no video, and must be known before any output is.
    sound = sound_of(run)
    for note in sound.file.notes if sound else ():
        say(note)
    if asked.background is not None:
        is_none = str(asked.background).strip().lower() == "none"
        color = as_color("transparent" if is_none else asked.background)
        stage = replace(stage, background=color) if color.a else stage.without_backdrop()
    stage = replace(stage, tweened=Holds.SHAPES in format.holds and not still)
    if format.most_side:
        side = limits.Limit(f"pixels along a side of a {format.name}", format.most_side)
        side.check(max(run.size))
    if not (still or stage.clear or Holds.KEPT_PAINT in format.holds):
        raise VivantError(
            f"Animated {format.name} cannot hold the kept paint of a scene with clear=False. "
            "Render it to WebP (.webp), or make a still with --at."
        )
    fps = _rate(format.usual_fps if asked.fps is None else asked.fps)
    blur = as_count("blur", 1 if asked.blur is None else asked.blur)
    limits.BLUR_SAMPLES.check(blur)
    if still:
        seconds, timing = 0.0, Timing(as_time("at", asked.at), float(1 / fps), blur=blur)
    else:
        if fps > format.most_fps:
            fps = Fraction(format.most_fps)
            say(f"{format.name} plays at most {fps} frames a second, so this one has {fps}.")
        seconds, timing = _clip(run, asked, float(fps), format, sound, say)
        if isinstance(sweep := stage.senses.get("scroll"), Sweep):
            sweep = replace(sweep, start=timing.start, seconds=(timing.count - 1) * timing.step)
            stage = replace(stage, senses={**stage.senses, "scroll": sweep})
    soundtrack = None
    if sound and Holds.SOUND in format.holds:
        fade = timing.fade * timing.step
        ends = not sound.period and timing.start + (timing.count + 1) * timing.step > sound.seconds
        soundtrack = Soundtrack(sound.file.path, timing.start, fade, sound.period, ends)
    elif sound and not still:
        say(f"{format.name} holds no sound. For that, render to {suffixes_holding(Holds.SOUND)}.")
    quality = as_count("quality", USUAL_QUALITY if asked.quality is None else asked.quality)
    if quality > 100:
        raise VivantError(f"quality must be from 1 to 100, not {quality}.")
    opaque = stage.background is not None and stage.background.a == 1
    encoding = Encoding(run.size, fps, timing.count, seconds, quality, opaque=opaque)
    encoding = replace(encoding, soundtrack=soundtrack, posters=_posters(asked, timing, stage))
    if asked.plays is not None:
        limits.PLAYS.check(as_count("plays", asked.plays))
        encoding = replace(encoding, plays=int(asked.plays))
    if Holds.TRUE_SIZE in format.holds and not asked.sheet:
        encoding = replace(encoding, paper=paper, dpi=dpi)
    return RenderSpec(
        format,
        replace(timing, blur=blur),
        encoding,
        stage,
        dict(run.scene.values),
        run.seed,
        run.opening_box,
        run.script,
        run.timeline,
        seconds if asked.loop else None,
        painter,
    )


def varied_by(sheet: str | None) -> str:
    """What a `--sheet` varies: "seed", "time", or a parameter's name in lower case."""
    word = (sheet or "").partition("=")[0].strip().casefold().replace("-", "_")
    return {"seeds": "seed", "times": "time", "at": "time"}.get(word, word)


def as_count(name: str, value: object) -> int:
    """A checked whole number, 1 or more."""
    if not isinstance(value, numbers.Integral) or int(value) < 1:
        raise VivantError(f"{name} must be a whole number, 1 or more, not {value!r}.")
    return int(value)


def ending(run: Run) -> tuple[str, float] | None:
    """What sets the length of a run that has one, and that length in seconds."""
    sound, recorded = sound_of(run), run.recorded_visitors()
    lengths = {
        "take": run.timeline.end / run.stage.rate,
        "sound": sound.length if sound else None,
        "camera's file": recorded.clip.duration if recorded else None,
        "scene": run.stage.duration,
    }
    return next(((what, end) for what, end in lengths.items() if end), None)


def _check_fit(asked: Settings, format: Format, still: bool, painter: str) -> None:
    holds, blurred = format.holds, asked.blur not in (None, 1)
    if asked.sheet is not None and Holds.CONTACT_SHEET not in holds:
        raise VivantError(f"A contact sheet is a {suffixes_holding(Holds.CONTACT_SHEET)} file.")
    if still and Holds.STILL not in holds:
        raise VivantError(
            f"{format.name} moves, but --at makes a still. Use .png, or --start to begin later."
        )
    for flag, given in [
        ("--duration", asked.duration is not None),
        ("--start", asked.start is not None),
        ("--loop", asked.loop),
        ("--plays", asked.plays is not None),
        ("--poster", asked.poster is not None),
        ("--fps", asked.fps is not None and not blurred),
    ]:
        if still and given and (Holds.MOTION in holds or asked.at is not None or asked.sheet):
            cause = "--sheet" if asked.sheet else "--at"
            raise VivantError(f"{cause} makes a still, so {flag} does not apply.")
        if still and given:
            raise VivantError(
                f"{format.name} is a still, so {flag} does not apply. Pick the moment with --at, "
                "or render to .mp4, .gif, .svg or frames/%05d.png."
            )
    for flag, given, needs, what in [
        ("--plays", asked.plays is not None, Holds.PLAYS, "leaves repeating to its player"),
        ("--poster", asked.poster is not None, Holds.POSTER, "holds no poster"),
        ("--dpi", asked.dpi is not None and not asked.paper, Holds.TRUE_SIZE, "has no true size"),
    ]:
        if given and needs not in holds:
            raise VivantError(f"{format.name} {what}. {flag} is for {suffixes_holding(needs)}.")
    if asked.quality is not None and not format.takes_quality(still):
        what = f"A still {format.name}" if format.lossy else format.name
        raise VivantError(f"{what} loses nothing, so --quality does not apply.")
    if (blurred and Holds.MOTION_BLUR not in holds) or (painter != "cpu" and Holds.SHAPES in holds):
        flag = "--blur" if blurred else "--painter"
        raise VivantError(f"{format.name} holds shapes and not pixels, so {flag} does not apply.")


def _dpi(asked: Settings, format: Format, still: bool) -> float | None:
    if asked.dpi is not None:
        if not 1 <= as_number("dpi", asked.dpi) <= _FINEST_DPI:
            raise VivantError(f"dpi must be from 1 to {_FINEST_DPI}, not {asked.dpi:g}.")
        return float(asked.dpi)
    if asked.paper is None:
        return None
    longest = max(asked.paper.width, asked.paper.height) / INCH
    if still and not asked.sheet and Holds.TRUE_SIZE in format.holds:
        return min(_PRINT_DPI, limits.CANVAS_SIDE.most // longest)
    return asked.paper.screen_dpi


def _posters(asked: Settings, timing: Timing, stage: Stage) -> tuple[int, ...]:
    if asked.poster is None:
        ends = asked.plays is not None or (stage.duration is not None and not asked.loop)
        return candidate_frames(timing.count, ends=ends)
    t, end = as_time("poster", asked.poster), timing.start + timing.count * timing.step
    if not timing.start <= t <= end + timing.step / 2:
        raise VivantError(
            f"--poster {t:g} is outside the output, which shows {timing.start:g} to {end:.4g} s."
        )
    frame = min(round((t - timing.start) / timing.step), timing.count - 1)
    return ((frame - timing.fade) % timing.count,)


def _clip(
    run: Run,
    asked: Settings,
    fps: float,
    format: Format,
    sound: SceneSound | None,
    say: Callable[[str], None],
) -> tuple[float, Timing]:
    """The length of a moving output, and its frames."""
    stage, start = run.stage, as_time("start", asked.start)
    seconds = _length(run, asked, start, say)
    # Input and kept paint both make the end of a period differ from its start.
    undisturbed = stage.clear and not any(step for step, _ in run.timeline)
    undisturbed &= not isinstance(stage.senses.get("scroll"), Sweep)
    undisturbed &= run.recorded_visitors() is None
    periodic = undisturbed and stage.loop is not None
    if asked.loop and undisturbed and stage.loop:
        periods = max(1, round(seconds / stage.loop)) * stage.loop
        if not math.isclose(periods, seconds, rel_tol=1e-4):
            say(f"The scene repeats every {stage.loop:g} s, so the loop is {periods:g} s.")
        seconds = periods
    limits.FRAMES.check(seconds * fps)
    count = max(1, min(round(seconds * fps), math.floor(seconds * format.most_fps + 1e-6)))
    # Played on repeat, a whole period must not limp at its seam, whatever the frame rate.
    step = seconds / count if asked.loop or seconds == stage.loop else 1 / fps
    closes = periodic or (undisturbed and stage.closes_loop and not start)
    if sound:
        # A sound cannot be stretched to fit, as the frames can.
        step = 1 / fps if Holds.SOUND in format.holds else step
        turns = count * step / sound.period if sound.period else math.nan
        closes = periodic and turns > 0.5 and abs(turns - round(turns)) < 1e-6
    timing = Timing(start, step, count)
    if not asked.loop or closes or count == 1:
        return seconds, timing
    fade = max(1, round(min(_FADE_SECONDS, _FADE_SHARE * seconds) / timing.step))
    say(
        f"{run.scene.name}{' with its sound' * bool(sound)} does not come back to its start, "
        f"so its last {fade * timing.step:.2g} s cross-fade into its first."
    )
    ends = stage.duration is not None and start + seconds <= stage.duration + 1e-9
    hold = stage.duration - timing.step / 2 if ends and stage.duration else math.inf
    return seconds, replace(timing, fade=fade, hold=hold)


def _length(run: Run, asked: Settings, start: float, say: Callable[[str], None]) -> float:
    if asked.duration is not None:
        if not as_time("duration", asked.duration):
            raise VivantError("The duration must be above 0. For a still, use --at.")
        return float(asked.duration)
    stage = run.stage
    if found := ending(run):
        what, end = found
        if start >= end:
            raise VivantError(f"The {what} ends at {end:g} s, so nothing follows {start:g} s.")
        return end - start
    if stage.loop is None:
        say(f"{run.scene.name} has no length, so this is {USUAL_SECONDS:g} s. --duration sets it.")
    return stage.loop or USUAL_SECONDS


def as_time(name: str, value: float | None) -> float:
    if value is not None and as_number(name, value) < 0:
        raise VivantError(f"{name} is seconds from 0 up, not {value:g}.")
    return float(value or 0)


def _rate(fps: float | Fraction) -> Fraction:
    number = as_number("fps", float(fps) if isinstance(fps, Fraction) else fps)
    if number < 0.001:
        raise VivantError(f"fps must be above 0, not {number:g}.")
    limits.FRAME_RATE.check(number)
    for rate in _TELEVISION_RATES:
        if abs(number - rate / 1.001) < 0.005:
            return Fraction(rate * 1000, 1001)
    return Fraction(number).limit_denominator(1000)
