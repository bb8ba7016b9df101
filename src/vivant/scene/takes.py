"""Takes: a performance's input, as JSON lines. docs/live.md describes the format."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vivant import limits
from vivant.errors import VivantError, did_you_mean, unknown
from vivant.geometry.arrays import as_point
from vivant.geometry.box import Box
from vivant.scene.events import (
    Event,
    Key,
    PointerAt,
    PointerGone,
    Resize,
    Restart,
    SetParam,
    Timeline,
)
from vivant.scene.params import Value
from vivant.scene.pointers import Script
from vivant.scene.run import Run, as_script, as_seed
from vivant.scene.scenes import Scene
from vivant.scene.simulation import parse_values

FORMAT, VERSION = "vivant-take", 1
_TYPES = ("pointer", "gone", "key", "set", "resize", "restart", "mark")
# Seconds of quiet before a mark is written, so that a take cut short still knows its length.
_MARK_EVERY = 1.0


@dataclass(frozen=True)
class Take:
    seed: int = 0
    box: Box | None = None
    values: dict[str, Value] = field(default_factory=dict)
    script: Script | None = None
    timeline: Timeline = field(default_factory=Timeline)


class Recorder:
    """Writes a run's input as it happens. Each line reaches the system at once."""

    def __init__(self, path: Path, run: Run) -> None:
        self._run, self._folder, self._last_step, self._written = run, path.resolve().parent, 0, 0
        self._reached = 0
        self._folder.mkdir(parents=True, exist_ok=True)
        header = {
            "format": FORMAT,
            "version": VERSION,
            "scene": run.scene.name,
            "rate": run.stage.rate,
            "seed": run.seed,
            "box": run.world.box,
            "pointer": run.script,
            "params": {name: self._stored(name, value) for name, value in run.scene.values.items()},
        }
        try:
            self._file = path.open("xb")
        except FileExistsError:
            raise VivantError(f"{path} exists already. Record to another name.") from None
        self._write([header])
        self.record(0, run.timeline.at(0))

    def record(self, step: int, events: Iterable[Event]) -> None:
        """Call this at every step, with its events if it has any."""
        self._reached = step
        lines = [{"step": step, **self._fields(event)} for event in events]
        if not lines and step - self._last_step >= _MARK_EVERY * self._run.stage.rate:
            lines = [{"step": step, "type": "mark"}]
        if lines:
            self._write(lines)
            self._last_step = step

    def close(self) -> None:
        with self._file:
            self._write([{"step": self._reached, "type": "mark"}])

    def _write(self, lines: Iterable[object]) -> None:
        data = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()
        # Never write a take that we would refuse to read.
        limits.TAKE_BYTES.check(self._written + len(data))
        self._written += self._file.write(data)
        # What a full disk refuses stays in the buffer, so no later line follows half of one.
        self._file.flush()

    def _fields(self, event: Event) -> dict[str, object]:
        match event:
            case PointerAt(id, at, down):
                return {"type": "pointer", "id": id, "at": at, "down": down}
            case PointerGone(id):
                return {"type": "gone", "id": id}
            case Key(name, down):
                return {"type": "key", "name": name, "down": down}
            case SetParam(name, value):
                return {"type": "set", "name": name, "value": self._stored(name, value)}
            case Resize(box):
                return {"type": "resize", "box": box}
            case Restart(seed):
                return {"type": "restart", "seed": seed}

    def _stored(self, name: str, value: Value) -> Value:
        """An image under the take's folder is stored relative to it, so the two can move."""
        declared = self._run.scene.parameters[name]
        if declared.kind == "image" and value and Path(str(value)).is_relative_to(self._folder):
            relative = Path(str(value)).relative_to(self._folder).as_posix()
            # The default's own name means the file beside the scene.
            return f"./{relative}" if relative == declared.default else relative
        return value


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
    if reader.header is None:
        raise VivantError(f"{path} is empty, so it is not a take.")
    seed, box, values, script = reader.header
    return Take(seed, box, values, script, Timeline(reader.events, reader.step))


class _Reader:
    def __init__(self, scene: Scene, folder: Path) -> None:
        self._scene, self._folder = scene, folder
        self.header: tuple[int, Box, dict[str, Value], Script | None] | None = None
        self.events: list[tuple[int, Event]] = []
        self.step = 0

    def read(self, line: str) -> None:
        if not line.strip():
            return
        try:
            fields = json.loads(line.encode())
        except (ValueError, RecursionError) as error:
            if self.header and not line.endswith("\n"):
                return
            cause = "UTF-8 text" if isinstance(error, UnicodeError) else "JSON"
            raise VivantError(f"This is not {cause}. A take is one JSON object a line.") from None
        if not isinstance(fields, dict):
            raise VivantError("A take is one JSON object a line.")
        if self.header is None:
            self.header = self._header(fields)
            return
        step = _field(fields, "step", int)
        if step < self.step:
            raise VivantError(f"Step {step} comes after step {self.step}. Steps never go back.")
        self.step = step
        if event := self._event(fields):
            self.events.append((step, event))

    def _header(self, fields: dict[str, Any]) -> tuple[int, Box, dict[str, Value], Script | None]:
        if fields.get("format") != FORMAT:
            raise VivantError(f'This is not a take, which starts {{"format":"{FORMAT}", ...')
        if (version := _field(fields, "version", int)) != VERSION:
            raise VivantError(f"This take has version {version}. Upgrade Vivant to read it.")
        if (rate := fields.get("rate")) != (own := self._scene.stage.rate):
            raise VivantError(f"This take has {rate} steps a second, but the scene has {own:g}.")
        try:
            values = self._values(_field(fields, "params", dict))
        except VivantError as error:
            if (home := fields.get("scene")) in (self._scene.name, None):
                raise
            raise VivantError(
                f"This is a take of {home}, not {self._scene.name}. {error}"
            ) from None
        return as_seed(fields.get("seed")), _box(fields), values, as_script(fields.get("pointer"))

    def _event(self, fields: dict[str, Any]) -> Event | None:
        match _field(fields, "type", str):
            case "pointer":
                at = as_point("at", _field(fields, "at", list))
                return PointerAt(_field(fields, "id", int), at, _field(fields, "down", bool))
            case "gone":
                return PointerGone(_field(fields, "id", int))
            case "key":
                return Key(_field(fields, "name", str), _field(fields, "down", bool))
            case "set":
                change = {_field(fields, "name", str): _field(fields, "value", object)}
                return SetParam(*self._values(change).popitem())
            case "resize":
                return Resize(_box(fields))
            case "restart":
                return Restart(as_seed(fields.get("seed")))
            case "mark":
                return None
            case other:
                raise unknown("type of event", other, _TYPES)

    def _values(self, stored: dict[str, Any]) -> dict[str, Value]:
        for name, each in self._scene.parameters.items():
            if each.kind == "image" and stored.get(name) not in (None, each.default):
                stored[name] = self._folder / str(stored[name])
        return parse_values(self._scene.parameters, stored)


def _field(fields: dict[str, Any], name: str, kind: type) -> Any:
    if name not in fields:
        raise VivantError(f'"{name}" is missing.')
    if not isinstance(fields[name], kind):
        raise VivantError(f'"{name}" must be of type {kind.__name__}, not {fields[name]!r:.40}.')
    return fields[name]


def _box(fields: dict[str, Any]) -> Box:
    box = Box(*as_point("box", _field(fields, "box", list)))
    if min(box) <= 0:
        raise VivantError(f'"box" must be above 0 each way, not {tuple(box)}.')
    return box
