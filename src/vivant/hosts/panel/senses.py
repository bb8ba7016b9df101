"""What the views of a session are told of its senses. The browser plays and hears the sound."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from vivant.hosts.senses.sound_copy import SoundCopy
from vivant.live.local import LocalSession
from vivant.live.senses import CAPTURE
from vivant.live.senses.sound import SoundSensor
from vivant.scene.input.senses import MICROPHONE, Sweep

# Takes a file and its type, and gives an address at which a view finds it.
Publish: TypeAlias = Callable[[Path, str], str]


def as_data_url(file: Path, kind: str) -> str:
    """For a notebook, whose kernel may have no port that the page can reach."""
    return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"


class PanelSenses:
    def __init__(self, session: LocalSession, publish: Publish) -> None:
        self._session, self._publish = session, publish
        self.copy = SoundCopy(session, "mp3")
        self._told: tuple[Path | None, dict[str, Any]] | None = None
        session.sensors["sound"] = SoundSensor()

    def sound_notice(self) -> dict[str, Any]:
        self.copy.update()
        file, sound = self.copy.file, self.copy.sound
        if self._told is None or self._told[0] != file:
            is_listening = self._session.settings.senses.get("sound") == MICROPHONE
            config: dict[str, Any] = {"files": {}, "seconds": 0, "period": None}
            if is_listening:
                config["files"]["capture.js"] = self._publish(CAPTURE, "text/javascript")
            elif file and sound:
                files = {"mp3": self._publish(file, "audio/mpeg")}
                config = {"files": files, "seconds": sound.seconds, "period": sound.period}
            self._told = file, {"type": "sound", "isListening": is_listening, "config": config}
        return self._told[1]

    def stand_ins(self) -> dict[str, float]:
        """The values of those of a page's senses that the scene reads."""
        session = self._session
        values = {**session.run.stage.senses, **session.settings.senses}
        read = [name for name in ("scroll", "dark") if name in session.scene.senses_asked]
        chosen = {name: values.get(name) or 0 for name in read}
        return {k: float(v.first if isinstance(v, Sweep) else v) for k, v in chosen.items()}
