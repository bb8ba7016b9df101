"""What a user has chosen for a scene, apart from its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from vivant.geometry.arrays import PointLike
from vivant.hosts.reloading import still_chosen
from vivant.loading import open_run
from vivant.picture.assets import FileName
from vivant.scene import settings
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.simulation import parse_values


@dataclass(frozen=True)
class Settings:
    """The arguments of `open_run`. None leaves one to the scene, or to the take."""

    size: PointLike | None = None
    seed: int | None = None
    params: Mapping[str, object] = field(default_factory=dict)
    pointer: PointLike | str | None = None
    input: FileName | None = None
    loop: float | None = None

    def open(self, scene: Scene) -> Run:
        chosen = {**vars(self), "loop": bool(self.loop), "duration": self.loop}
        return open_run(scene, settings.Settings(**chosen))

    def checked(self, scene: Scene) -> Self:
        """In plain values, under their declared names. Anything that does not fit raises."""
        run = self.open(scene)
        return replace(
            self,
            size=None if self.size is None else run.size,
            params=parse_values(scene.parameters, self.params),
            pointer=None if self.pointer is None else run.script,
        )

    def carried(self, old: Scene, new: Scene) -> Self:
        """After a reload: values that were changed and still fit stay. The rest follow the file."""
        opening = replace(self, params={}).open(old).scene.values
        return replace(self, params=still_chosen(self.params, opening, new))
