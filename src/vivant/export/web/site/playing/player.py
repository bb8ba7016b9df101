"""What a page's worker calls, whether compiled or in Pyodide."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from vivant.export.web.site.playing.baked import Baked, BakedFiles
from vivant.live.session import Session
from vivant.paint.canvas.insets import BrowserKeepers
from vivant.paint.canvas.packed import Packer
from vivant.paint.canvas.stream import FrameStream
from vivant.scene.input.takes import Take
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings


@dataclass(frozen=True)
class Setup:
    """All that a page has of a scene, but for its code and its archive of media."""

    settings: Settings
    take: Take
    baked: Baked

    def session(self, scene: Scene, is_transparent: bool) -> Session:
        if is_transparent:
            scene = replace(scene, stage=scene.stage.without_backdrop())
        return Session(scene, self.settings, self.take, saves_takes=False, keepers=BrowserKeepers())


class Player:
    """Answers one element. It must be called with `setup.baked` as the media."""

    def __init__(self, scene: Scene, setup: Setup, media: bytes, is_transparent: bool) -> None:
        self.packer = Packer(BakedFiles(setup.baked, media))
        session = setup.session(scene, is_transparent)
        self._stream = FrameStream(session, self.packer, check=setup.baked.check_crops)

    def answer(self, request: Mapping[str, Any]) -> bytes:
        return self._stream.answer(request)
