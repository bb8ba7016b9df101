"""Compiling a scene, and playing it beside Python's to prove it."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vivant.errors import Problem, VivantError
from vivant.export.web.compiler import CompileError, Engine, Program, ScriptError, compile_program
from vivant.export.web.site.contents.origin import Origin
from vivant.export.web.site.contents.places import Places
from vivant.export.web.site.light import files
from vivant.export.web.site.light.comparison import (
    TOLERANCE,
    Message,
    NotingPacker,
    error_between,
    is_rounding,
)
from vivant.export.web.site.playing.baked import Baked, BakedFiles
from vivant.export.web.site.playing.player import Player, Setup
from vivant.export.web.site.rehearsal import Trial
from vivant.media.fonts.glyphs import typesetter_for
from vivant.media.local import LocalMedia
from vivant.paint.canvas import joined
from vivant.paint.canvas.stream import FrameStream
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File, FileName, FontFile, ImageFile
from vivant.picture.media import using
from vivant.picture.nodes import Drawing
from vivant.picture.text.glyphs import Axes, FontName, Glyph
from vivant.picture.text.typesetter import Typesetter
from vivant.picture.video import Video
from vivant.scene.camera.recorded import RecordedVisitors
from vivant.scene.scenes import Scene

# Seconds for one frame. Python has made it already, so a longer wait is an endless loop.
_PATIENCE = 300


@dataclass(frozen=True)
class LightScene:
    program: str  # a JavaScript expression
    error_texts: Sequence[str]


def compile_scene(
    origin: Origin,
    setup: Setup,
    fonts: bytes,
    data: set[Path],
    places: Places,
    trials: Sequence[Trial],
) -> LightScene | Problem:
    """The scene is loaded once more, so that it is frozen unplayed and holds only baked media."""
    baked = setup.baked
    contents = {places.on_page(each): places.read(each) for each in sorted(data)}
    substitutes = files.substitutes(baked, contents)
    with using(_PageMedia(baked, fonts, places)):
        scene = origin.load()
        try:
            program = compile_program(_entry_points(scene, setup), substitutes, places.rewrite)
            with ExitStack() as engines:
                compiled, rerounded = (
                    _Compiled(each, engines) for each in (program, _rerounded(program))
                )
                for trial in trials:
                    if problem := _difference(compiled, rerounded, scene, setup, fonts, trial):
                        return problem
        except CompileError as error:
            return _problem(scene, error.cause, error.file, error.line)
        except ScriptError as error:
            return _problem(scene, error.message, error.file, error.line)
    return LightScene(program.code, program.error_texts)


def _entry_points(scene: Scene, setup: Setup) -> dict[str, Callable[..., object]]:
    """What `page/light.js` calls. Each element has a worker, and so one player."""
    players: list[Player] = []

    def open_player(archive: bytes, fonts: bytes, is_transparent: bool) -> None:
        setup.baked.load_fonts(fonts)
        players[:] = [Player(scene, setup, archive, is_transparent)]

    def answer(request: Mapping[str, Any]) -> bytes:
        return players[0].answer(request)

    return {"open": open_player, "answer": answer, "forget": lambda: players[0].packer.forget()}


def _rerounded(program: Program) -> Program:
    prelude = joined(Path(__file__).with_name("rounding.js")).removeprefix("export ")
    return replace(program, code=f"(({prelude})(), {program.code})")


class _Compiled:
    """A program that is only started, and makes its calls, once an answer is wanted."""

    def __init__(self, program: Program, engines: ExitStack) -> None:
        self._program, self._engines = program, engines
        self._engine: Engine | None = None
        self.calls: list[tuple[Any, ...]] = []

    def last_answer(self) -> Message:
        self._engine = self._engine or self._engines.enter_context(Engine(self._program, _PATIENCE))
        calls, self.calls = self.calls, []
        for call in calls:
            answer = self._engine.call(*call)
        return Message.read(answer)


def _difference(
    compiled: _Compiled,
    rerounded: _Compiled,
    scene: Scene,
    setup: Setup,
    fonts: bytes,
    trial: Trial,
) -> Problem | None:
    # Both sides would only pass on the bytes of images, so neither gets any.
    packer = NotingPacker(BakedFiles(setup.baked, b""))
    stream = FrameStream(setup.session(scene, trial.is_transparent), packer)
    has_drifted = False
    for each in (compiled, rerounded):
        each.calls.append(("open", b"", fonts, trial.is_transparent))
    for request in trial.requests:
        # What was sent before is left out of a message, and a last bit decides what is the same.
        packer.forget()
        for each in (compiled, rerounded):
            each.calls += [("forget",), ("answer", request)]
        true, ours = Message.read(stream.answer(request)), compiled.last_answer()
        if true.status["stopped"] and ours.status["stopped"]:
            if not trial.label:  # It ran with this machine's media, and so lacks some of them.
                raise VivantError(true.status["error"]["text"])
            break
        if failure := ours.status["error"]:
            cause = f"Compiled, it fails with {failure['message']}"
            return _problem(scene, cause, failure["file"], failure["line"])
        if has_drifted or (error := error_between(true, ours, packer.layout)) <= TOLERANCE:
            continue
        # The layout is of Python's message, and so fits ours only if they have one shape.
        layout = packer.layout if len(true.arrays) == len(ours.arrays) else []
        sensitivity = error_between(ours, rerounded.last_answer(), layout)
        if not is_rounding(error, sensitivity, scene.remembers):
            when = f"at {true.status['t']:.3g} s {trial.label}".strip()
            return _problem(scene, f"Compiled, it draws another picture {when}.")
        has_drifted = scene.remembers
    return None


def _problem(scene: Scene, cause: str, file: str | None = None, line: int | None = None) -> Problem:
    """At the scene's definition, where no line of the user's is to blame."""
    if not file:
        code = inspect.unwrap(getattr(scene.code, "view", scene.code)).__code__
        file, line = code.co_filename, code.co_firstlineno
    return Problem(cause, Path(file).name, line)


class _PageMedia(LocalMedia):
    """A page's media on this machine. A file that only loading opens is read from disk."""

    def __init__(self, baked: Baked, fonts: bytes, places: Places) -> None:
        # A copy, since `baked` is frozen into the program, and must not hold the fonts too.
        self._loaded, self._typesetter = deepcopy(baked), typesetter_for(self)
        self._loaded.load_fonts(fonts)
        self._baked, self._places = baked, places

    def find(self, name: FileName, kind: str) -> File:
        try:
            return self._baked.find(self._places.rewrite(os.fspath(name)), kind)
        except VivantError:
            return super().find(name, kind)

    def image(self, file: File) -> ImageFile | Drawing:
        return self._baked.image(file) if self._is_baked(file) else super().image(file)

    def artwork(self, file: File) -> Artwork:
        return self._baked.artwork(file) if self._is_baked(file) else super().artwork(file)

    def video(self, file: File) -> Video:
        return self._baked.video(file) if self._is_baked(file) else super().video(file)

    def visitors(self, file: File) -> RecordedVisitors:
        return self._baked.visitors(file)

    @property
    def typesetter(self) -> Typesetter:
        return self._typesetter

    def shape(self, line: str, font: FontName, axes: Axes, ligatures: bool) -> Sequence[Glyph]:
        is_local = isinstance(font, FontFile) and not self._is_baked(font.file)
        shaper = (LocalMedia() if is_local else self._loaded).typesetter.shaper
        return shaper.shape(line, font, axes, ligatures)

    def check(self, font: FontName, axes: Axes) -> None:
        """The rehearsal has."""

    def _is_baked(self, file: File) -> bool:
        return str(file.path) in self._baked.files
