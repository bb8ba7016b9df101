"""The export form, and the settings that render what it asks for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, get_args

from vivant.errors import VivantError, unknown
from vivant.export.formats import SEQUENCE, Holds, format_of
from vivant.export.spec import varied_by
from vivant.geometry.arrays import as_number
from vivant.hosts.panel.presets import plain_name
from vivant.live.local import LocalSession
from vivant.scene.input.senses import MICROPHONE, NO_SOUND
from vivant.scene.params import Value
from vivant.scene.settings import Settings
from vivant.scene.stage import Size, as_size

# A clip of the settings played from the start, a clip of what has happened since the last restart,
# the frame on screen, or a contact sheet of the settings.
Kind = Literal["settings", "performance", "still", "sheet"]
# In place of a suffix, it makes the name that of a folder of frames.
SEQUENCE_SUFFIX = "/%05d.png"


@dataclass(frozen=True)
class Form:
    kind: Kind
    name: str
    suffix: str
    size: Size
    duration: float | None = None
    fps: float | None = None
    loop: bool = False
    blur: int | None = None
    sheet: str | None = None

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        """From the page's boxes, which page/notices.d.ts lists."""
        kind, suffix = fields["kind"], str(fields["format"])
        if kind not in get_args(Kind):
            raise unknown("kind of export", kind, get_args(Kind))
        name = plain_name(fields["name"], "file")
        name = plain_name(name[: -len(suffix)] if name.lower().endswith(suffix) else name, "file")
        format = SEQUENCE if suffix == SEQUENCE_SUFFIX else format_of(Path(f"x.{suffix[1:]}"))
        if "%" in name and format_of(Path(f"{name}.png")) is SEQUENCE:
            raise VivantError("A name cannot hold a frame number. Pick the format PNG frames.")
        size = _number(fields, "width", "width"), _number(fields, "height", "height")
        form = cls(kind, name, suffix, as_size(size))
        blurs = Holds.MOTION_BLUR in format.holds
        if blurs and (blur := _number(fields, "blur", "motion blur")) != 1:
            if blur % 1:
                raise VivantError("Motion blur is a whole number of samples.")
            form = replace(form, blur=int(blur))
        if kind == "sheet":
            return replace(form, sheet=str(fields["sheet"]).strip() or "seed")
        if kind != "still":
            form = replace(form, fps=_number(fields, "fps", "frame rate"))
        if kind == "settings":
            duration = _number(fields, "duration", "length")
            form = replace(form, duration=duration, loop=fields["loop"] is True)
        return form

    @property
    def output(self) -> str:
        return self.name + self.suffix

    @property
    def entry(self) -> str:
        """The file or folder that it makes."""
        return self.name if self.suffix == SEQUENCE_SUFFIX else self.output

    @property
    def take(self) -> str:
        return f"{self.entry}.jsonl"

    def needs_take(self, session: LocalSession) -> bool:
        """Whether live input has a part in it."""
        if self.kind != "still":
            return self.kind == "performance"
        return session.is_performed and not (self.blur is None and session.shows_only_values)

    def settings(self, session: LocalSession, t: float) -> Settings:
        """What `render` needs for it. `t` is the time that shows."""
        if self.needs_take(session):
            is_usual = (
                self.size == session.scene.stage.pixels and session.scene.stage.fit != "adapt"
            )
            base = Settings(size=None if is_usual else self.size, input=self.take)
        elif self.kind == "still" and not session.is_performed:
            # A change may be waiting for the next step, and is not yet on screen.
            base = chosen(session, session.run.scene.values)
        else:
            base = chosen(session)
        base = replace(base, senses=_for_render(session.settings.senses, self.needs_take(session)))
        if self.kind == "still" or (self.sheet and varied_by(self.sheet) != "time"):
            # Upwards, since a hair less than a step's time is the step before.
            base = replace(base, at=math.ceil(round(t * 1e6, 2)) / 1e6)
        if (paper := session.settings.paper) and self.size == paper.pixels(paper.screen_dpi):
            base = replace(base, paper=paper)
        timed = replace(base, duration=self.duration, fps=self.fps, loop=self.loop or None)
        return replace(timed, blur=self.blur, sheet=self.sheet)


def chosen(session: LocalSession, values: Mapping[str, Value] | None = None) -> Settings:
    """The session's settings, less those that the scene or its take would have anyway."""
    scene, take, settings = session.scene, session.take, session.settings
    usual = {**scene.values, **take.values}
    params = {
        # No image is spelled as nothing.
        name: value or "" if scene.parameters[name].kind == "image" else value
        for name, value in (settings.params if values is None else values).items()
        if value != usual[name]
    }
    return Settings(
        size=None if session.output_size == take.size_for(scene) else session.output_size,
        seed=None if settings.seed == take.seed else settings.seed,
        params=params,
        pointer=None if session.run.script == take.script else session.run.script,
        input=settings.input,
        senses=settings.senses,
    )


def _for_render(senses: Mapping[str, Any], has_take: bool) -> dict[str, Any]:
    """A render opens no device, and a take holds all but a camera's file."""
    kept = {name: each for name, each in senses.items() if name == "camera" or not has_take}
    if isinstance(kept.get("camera"), int):
        del kept["camera"]
    return {name: NO_SOUND if each == MICROPHONE else each for name, each in kept.items()}


def _number(fields: Mapping[str, Any], name: str, label: str) -> float:
    try:
        number = as_number(label, float(fields[name]))
    except (TypeError, ValueError):
        raise VivantError(f"Give the {label} as a number.") from None
    if number <= 0:
        raise VivantError(f"The {label} must be above 0.")
    return number
