"""What a page gets for the senses that its scene uses. Any other page gets none of it."""

import json
import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import count, takewhile
from typing import Any, TypeAlias

from vivant.export.web.site.folder import digest
from vivant.export.web.site.page import PAGE
from vivant.export.web.site.playing.player import Setup
from vivant.export.web.site.playing.sensing import SensingSetup
from vivant.export.web.site.playing.videos import CAMERA_FILE
from vivant.live.senses import CAPTURE, SCRIPTS
from vivant.live.senses.sound import PIECE_ROWS, PageLevels, PlaybackSensor, SoundSensor
from vivant.live.senses.visitors import CameraSensor
from vivant.live.session import Sensor
from vivant.media.sound.scenes import SceneSound
from vivant.paint.canvas import joined
from vivant.scene.camera.tracking import CELLS
from vivant.scene.input.senses import MICROPHONE
from vivant.scene.run import Run

# Those that come with the code. They reach past the last time that a poster may show.
_OPENING_ROWS = 302


@dataclass(frozen=True)
class PageSense:
    """Its script is `live/senses/NAME.js`, which exports `openName`."""

    config: dict[str, Any] = field(default_factory=dict)
    # By suffix. The script finds the address of each in `config.files`.
    files: dict[str, bytes] = field(default_factory=dict)
    sensor: Callable[[], Sensor] | None = None
    value: object = None  # what the sense opens with. It must name no folder of this machine
    attribute: str | None = None  # for the element, in the exported page and in its snippet
    listing: tuple[str, ...] = ()  # the user's files that it makes public


# Each takes the run, and whether the scene reads that sense. It gives None if none is needed.
_Maker: TypeAlias = Callable[[Run, bool], PageSense | None]


def _plain(name: str) -> _Maker:
    return lambda run, is_read: PageSense(value=run.stage.senses.get(name)) if is_read else None


def _sound(run: Run, is_read: bool) -> PageSense | None:
    sound = run.stage.senses.get("sound")
    files = {"capture.js": CAPTURE.read_bytes()} if is_read else {}
    if not isinstance(sound, SceneSound):
        config: dict[str, Any] = {"seconds": 0, "period": None}
        attribute = MICROPHONE if sound == MICROPHONE else None
        return PageSense(config, files, SoundSensor, attribute=attribute) if is_read else None
    from vivant.export.encoders.audio import write_sound  # PyAV takes long to load.

    write_sound(sound, "mp3", mp3 := BytesIO())
    files["mp3"], levels = mp3.getvalue(), None
    if is_read:
        pieces = takewhile(bool, (sound.file.rows(n, PIECE_ROWS) for n in count(0, PIECE_ROWS)))
        files |= {f"levels-{n}.bin": piece for n, piece in enumerate(pieces)}
        levels = PageLevels(sound.seconds, sound.file.rows(0, _OPENING_ROWS))
    config = {"seconds": sound.seconds, "period": sound.period}
    sensor = SoundSensor if is_read else PlaybackSensor
    return PageSense(config, files, sensor, levels, listing=(sound.file.path.name,))


def _camera(run: Run, is_read: bool) -> PageSense | None:
    """A file is baked with the scene's videos, and leaves no room for a device."""
    asked = run.stage.senses.get("camera")
    if isinstance(asked, str):
        return PageSense({"cells": 0}, value=CAMERA_FILE)
    if asked is None and not is_read:
        return None
    attribute = None if asked is None else str(asked)
    return PageSense({"cells": CELLS}, sensor=CameraSensor, attribute=attribute)


PAGE_SENSES: dict[str, _Maker] = {
    "sound": _sound,
    "camera": _camera,
    "scroll": _plain("scroll"),
    "dark": _plain("dark"),
}


def page_senses(run: Run, properties: Set[str]) -> dict[str, PageSense]:
    """`properties` are the attributes that the scene's source reads."""
    read = {*properties, *run.scene.senses_asked}
    made = {name: make(run, name in read) for name, make in PAGE_SENSES.items()}
    return {name: each for name, each in made.items() if each}


def with_senses(setup: Setup, senses: Mapping[str, PageSense]) -> Setup:
    values = {name: each.value for name, each in senses.items()}
    settings, take = replace(setup.settings, senses=values), replace(setup.take, senses={})
    setup = replace(setup, settings=settings, take=take)
    sensors = {name: each.sensor for name, each in senses.items() if each.sensor}
    return SensingSetup(**vars(setup), sensors=sensors) if sensors else setup


def sense_files(slug: str, senses: Mapping[str, PageSense]) -> dict[str, bytes]:
    return {f"{slug}.{k}": data for each in senses.values() for k, data in each.files.items()}


def senses_script(slug: str, senses: Mapping[str, PageSense]) -> bytes:
    """One module, in which each sense has a scope of its own. It is empty if there are none."""

    def row(name: str, sense: PageSense) -> str:
        code = re.sub(r"^export ", "", joined(SCRIPTS / f"{name}.js"), flags=re.M)
        files = {k: f"{slug}.{k}?v={digest(data)[:10]}" for k, data in sense.files.items()}
        config = json.dumps({**sense.config, "files": files})
        return f'["{name}", (() => {{\n{code}return open{name.title()};\n}})(), {config}]'

    rows = ",\n".join(row(*each) for each in senses.items())
    script = f"{joined(PAGE / 'senses.js')}export default sensing([{rows}]);\n"
    return script.encode() if senses else b""
