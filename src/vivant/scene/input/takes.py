"""Takes: a performance's input, as JSON lines. docs/live.md describes the format."""

import filecmp
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import count, groupby
from pathlib import Path
from typing import Any

from vivant import limits
from vivant.errors import VivantError, did_you_mean, unknown
from vivant.geometry.arrays import as_number
from vivant.geometry.box import Box
from vivant.scene.input.events import (
    Event,
    Resize,
    Restart,
    Sense,
    SetParam,
    Timeline,
    box_field,
    event_from,
    fields_of,
    typed_field,
)
from vivant.scene.input.pointers import Script
from vivant.scene.input.senses import MICROPHONE, NO_SOUND
from vivant.scene.input.sound import ROW_BYTES
from vivant.scene.params import Value
from vivant.scene.run import Run, as_script, as_seed
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings, as_option, as_sense
from vivant.scene.simulation import parse_values
from vivant.scene.stage import Size

# Version 2 adds senses. A take that has none stays at 1, which earlier releases read too.
FORMAT, VERSION = "vivant-take", 2
_VERSION_AT = len(f'{{"format":"{FORMAT}","version":')
# Seconds of quiet before a mark is written, so that a take cut short still knows its length.
_MARK_EVERY = 1.0
_STAND_INS = ("scroll", "dark")


@dataclass(frozen=True)
class Take:
    """How a run opened, and its input. `notes` say what of it no longer fits the scene."""

    seed: int = 0
    box: Box | None = None
    values: dict[str, Value] = field(default_factory=dict)
    script: Script | None = None
    timeline: Timeline = field(default_factory=Timeline)
    notes: tuple[str, ...] = ()
    senses: Mapping[str, Any] = field(default_factory=dict)  # their opening values

    def size_for(self, scene: Scene) -> Size:
        """The output's size where none is asked for."""
        stage = scene.stage
        return (
            replace(stage, size=self.box).pixels
            if self.box and stage.fit == "adapt"
            else stage.pixels
        )

    def without(self, senses: Set[str]) -> "Take":
        """Less the events of these senses."""
        kept = [(n, e) for n, e in self.timeline if not (isinstance(e, Sense) and e.name in senses)]
        return replace(self, timeline=Timeline(kept, self.timeline.end))

    def run(self, scene: Scene, settings: Settings = Settings()) -> Run:
        """A run that replays it. `settings` override how it opens."""
        senses = {**scene.stage.senses, **self.senses, **settings.senses}
        return Run(
            replace(scene(**self.values), stage=replace(scene.stage, senses=senses)),
            size=self.size_for(scene) if settings.size is None else settings.size,
            seed=self.seed if settings.seed is None else settings.seed,
            params=settings.params,
            pointer=self.script if settings.pointer is None else settings.pointer,
            events=self.timeline,
            box=self.box if scene.stage.fit == "adapt" else None,
            loop=settings.duration if settings.loop else None,
        )


def take_of(run: Run, step: int) -> Take:
    """The run's opening, and its input up to `step`, with any visitors in a camera's file."""
    events = Timeline((each for each in run.timeline if each[0] <= step), step)
    if run.recorded_visitors():
        events, box = Timeline(end=step), run.opening_box
        for n in range(step + 1):
            for event in run.events_at(n, box):
                events.add(n, event)
                box = event.box if isinstance(event, Resize) else box
    values = dict(run.scene.values)
    return Take(run.seed, run.opening_box, values, run.script, events, senses=run.stage.senses)


class Recorder:
    """Writes a take so far, and then further input. Each line reaches the system at once."""

    def __init__(self, path: Path, scene: Scene, take: Take) -> None:
        self.scene, self.step = scene, 0
        self._path, self._marked, self._written = path.resolve(), 0, 0
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._file = path.open("xb")
        except FileExistsError:
            raise VivantError(f"{path} exists already. Record to another name.") from None
        try:
            self._write([self._header(take)])
            for step, stamped in groupby(take.timeline, lambda each: each[0]):
                self.record(step, [event for _, event in stamped])
        except BaseException:
            path.unlink()
            self._file.close()
            raise
        self.step = take.timeline.end

    def record(self, step: int, events: Iterable[Event]) -> None:
        """Call this at every step, with its events if it has any."""
        self.step = step
        lines = [{"step": step, **fields_of(self._portable(event))} for event in events]
        if not lines and step - self._marked >= _MARK_EVERY * self.scene.stage.rate:
            lines = [{"step": step, "type": "mark"}]
        if self._version < VERSION and any(line["type"] == "sense" for line in lines):
            self._raise_version()
        if lines:
            self._write(lines)
            self._marked = step

    def close(self) -> None:
        with self._file:
            self._write([{"step": self.step, "type": "mark"}])

    def _header(self, take: Take) -> dict[str, object]:
        senses = dict(self._stored_senses(take.senses))
        self._version = VERSION if senses else 1
        return {
            "format": FORMAT,
            "version": self._version,
            "scene": self.scene.name,
            "rate": self.scene.stage.rate,
            "seed": take.seed,
            "box": take.box,
            "pointer": take.script,
            "params": {name: self._stored(name, value) for name, value in take.values.items()},
            **({"senses": senses} if senses else {}),
        }

    def _raise_version(self) -> None:
        self._file.seek(_VERSION_AT)
        self._file.write(str(VERSION).encode())
        self._file.seek(0, os.SEEK_END)
        self._version = VERSION

    def _stored_senses(self, senses: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
        """Never a camera. A sound file goes with the take, unless it is the scene's own."""
        yield from ((name, as_option(senses[name])) for name in _STAND_INS if name in senses)
        sound, own = senses.get("sound"), self.scene.stage.senses.get("sound")
        if sound in (MICROPHONE, NO_SOUND):
            yield from [("sound", None)] * bool(own)
        elif sound != own and isinstance(sound, str):
            yield "sound", self._relative(self.scene.assets.folder / sound, "sound")

    def _write(self, lines: Iterable[object]) -> None:
        data = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()
        # Never write a take that we would refuse to read.
        limits.TAKE_BYTES.check(self._written + len(data))
        self._written += self._file.write(data)
        # What a full disk refuses stays in the buffer, so no later line follows half of one.
        self._file.flush()

    def _portable(self, event: Event) -> Event:
        if isinstance(event, SetParam):
            return SetParam(event.name, self._stored(event.name, event.value))
        return event

    def _stored(self, name: str, value: Value) -> Value:
        """A chosen image is named relative to the take, so the two can move and name no user."""
        declared = self.scene.parameters[name]
        if declared.kind != "image" or value in (None, declared.default):
            return value
        relative = self._relative(self.scene.assets.folder / str(value), "images")
        # The default's own name means the file beside the scene.
        return f"./{relative}" if relative == declared.default else relative

    def _relative(self, file: Path, kind: str) -> str:
        if not file.is_relative_to(self._path.parent) or ".." in file.parts:
            file = self._copied(file, self._path.with_name(f"{self._path.stem}-{kind}"))
        return file.relative_to(self._path.parent).as_posix()

    def _copied(self, file: Path, folder: Path) -> Path:
        places = (folder / (str(number) if number > 1 else "") / file.name for number in count(1))
        copy = next(each for each in places if not each.exists() or filecmp.cmp(file, each, False))
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        return copy


def read_take(path: Path, scene: Scene) -> Take:
    """Read a take of `scene`. One cut short is read up to its last whole line."""
    if not path.is_file():
        hint = did_you_mean(path.name, (each.name for each in path.parent.glob("*.*")))
        raise VivantError(f"There is no take {str(path)!r}.{hint}")
    limits.TAKE_BYTES.check(path.stat().st_size)
    reader = _Reader(scene, path.resolve().parent)
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                reader.read(line)
            except VivantError as error:
                raise VivantError(f"{path}, line {number}: {error}") from None
    if reader.take is None:
        raise VivantError(f"{path} is empty, so it is not a take.")
    notes = tuple(
        f"{path.name} sets {name!r:.60}, which {scene.name} no longer has. It replays without that."
        for name in sorted(reader.lost)
    )
    return replace(reader.take, notes=notes)


def _sense_from(fields: dict[str, Any]) -> Sense:
    name, value = typed_field(fields, "name", str), typed_field(fields, "value", object)
    if name in _STAND_INS:
        return Sense(name, as_number(name, as_sense(name, as_number(name, value))))
    if name != "sound":
        raise unknown("sense", name, ["sound", *_STAND_INS])
    is_whole = isinstance(value, list) and all(isinstance(each, int) for each in value)
    if not is_whole or len(value) != 1 + ROW_BYTES or min(value) < 0 or max(value[1:]) > 255:
        raise VivantError(f"A sound's value is its time, and {ROW_BYTES} numbers from 0 to 255.")
    return Sense(name, (value[0], bytes(value[1:])))


class _Reader:
    def __init__(self, scene: Scene, folder: Path) -> None:
        self._scene, self._folder = scene, folder
        self._home: object = None  # the name of the scene that it was played in
        self.take: Take | None = None
        self.lost: set[str] = set()

    def read(self, line: str) -> None:
        if not line.strip():
            return
        try:
            fields = json.loads(line.encode())
        except (ValueError, RecursionError) as error:
            if self.take and not line.endswith("\n"):
                return
            cause = "UTF-8 text" if isinstance(error, UnicodeError) else "JSON"
            raise VivantError(f"This is not {cause}. A take is one JSON object a line.") from None
        if not isinstance(fields, dict):
            raise VivantError("A take is one JSON object a line.")
        if self.take is None:
            self.take = self._header(fields)
            return
        step, timeline = typed_field(fields, "step", int), self.take.timeline
        if step < timeline.end:
            raise VivantError(f"Step {step} comes after step {timeline.end}. Steps never go back.")
        timeline.end = step
        if fields.get("type") == "sense":
            timeline.add(step, _sense_from(fields))
        elif fields.get("type") != "mark":
            for event in self._checked(event_from(fields)):
                timeline.add(step, event)

    def _header(self, fields: dict[str, Any]) -> Take:
        if fields.get("format") != FORMAT:
            raise VivantError(f'This is not a take, which starts {{"format":"{FORMAT}", ...')
        if (version := typed_field(fields, "version", int)) not in range(1, VERSION + 1):
            raise VivantError(f"This take has version {version}. Upgrade Vivant to read it.")
        if (rate := fields.get("rate")) != (own := self._scene.stage.rate):
            raise VivantError(f"This take has {rate} steps a second, but the scene has {own:g}.")
        self._home = fields.get("scene")
        values, seed = self._values(typed_field(fields, "params", dict)), fields.get("seed")
        box, script = box_field(fields), as_script(fields.get("pointer"))
        senses = self._senses(typed_field({"senses": {}, **fields}, "senses", dict))
        return Take(as_seed(seed), box, values, script, senses=senses)

    def _senses(self, stored: dict[str, Any]) -> dict[str, Any]:
        """A name is always a file's, so no take opens a device."""
        senses: dict[str, Any] = {n: as_sense(n, stored[n]) for n in _STAND_INS if n in stored}
        if "sound" in stored:
            name = stored["sound"] and typed_field(stored, "sound", str)
            senses["sound"] = as_sense("sound", self._folder / name) if name else NO_SOUND
        return senses

    def _checked(self, event: Event) -> list[Event]:
        if isinstance(event, SetParam):
            return [SetParam(*each) for each in self._values({event.name: event.value}).items()]
        return [Restart(as_seed(event.seed)) if isinstance(event, Restart) else event]

    def _values(self, stored: dict[str, Any]) -> dict[str, Value]:
        scene, is_own = self._scene, self._home in (self._scene.name, None)
        if is_own:
            known = {name.casefold() for name in scene.parameters}
            self.lost |= {name for name in stored if name.casefold().replace("-", "_") not in known}
            stored = {name: value for name, value in stored.items() if name not in self.lost}
        for name, each in scene.parameters.items():
            if each.kind == "image" and stored.get(name) not in (None, each.default):
                stored[name] = self._folder / str(stored[name])
        try:
            return parse_values(scene.parameters, stored)
        except VivantError as error:
            if is_own:
                raise
            stranger = f"This is a take of {self._home}, not {scene.name}."
            raise VivantError(f"{stranger} {error}") from None
