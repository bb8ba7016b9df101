"""The sound file that a run plays, for the outputs and hosts that play it too."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from vivant.media.local import LocalMedia
from vivant.scene.input.senses import MICROPHONE, NO_SOUND
from vivant.scene.input.sound import PADDING, period_of
from vivant.scene.run import Run

if TYPE_CHECKING:
    from vivant.media.sound.levels import SoundFile


@dataclass(frozen=True)
class SceneSound:
    file: SoundFile
    period: float | None  # seconds after which it repeats, as it does if the scene loops

    @property
    def length(self) -> float:
        """Seconds that an output lasts, unless it is told."""
        period, seconds = self.period, self.file.seconds
        return period if period and abs(period - seconds) <= PADDING else seconds

    @property
    def seconds(self) -> float:
        return self.file.seconds

    def row(self, number: int) -> bytes:
        """With `seconds`, this lets it stand for the file's name as the sense's value."""
        return self.file.row(number)


def sound_of(run: Run) -> SceneSound | None:
    """It counts as a file that the scene reads, even if the scene never asks for `f.sound`."""
    name, stage, local = run.stage.senses.get("sound"), run.stage, LocalMedia()
    if not isinstance(name, str) or name in (MICROPHONE, NO_SOUND):
        return None
    with run.scene.assets.active():
        file = local.sound(local.find(name, "sound"))
    return SceneSound(file, period_of(file.seconds, stage.loop) if stage.loop else None)
