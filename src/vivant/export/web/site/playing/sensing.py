"""The setup of a page whose scripts feed sensors. This runs in such a page."""

from collections.abc import Callable
from dataclasses import dataclass

from vivant.export.web.site.playing.player import Setup
from vivant.live.session import Sensor, Session
from vivant.scene.scenes import Scene


@dataclass(frozen=True, kw_only=True)
class SensingSetup(Setup):
    sensors: dict[str, Callable[[], Sensor]]

    def session(self, scene: Scene, is_transparent: bool) -> Session:
        session = super().session(scene, is_transparent)
        session.sensors = {name: make() for name, make in self.sensors.items()}
        return session
