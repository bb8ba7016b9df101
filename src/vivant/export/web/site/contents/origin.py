"""Where a scene is defined, so that an export can load it afresh, as a page would."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

from vivant import gallery
from vivant.errors import VivantError
from vivant.export.web.site.contents.source import read_source
from vivant.loading import SCENE_MODULE, load, load_file
from vivant.picture.assets import Assets
from vivant.scene.scenes import Scene

_GALLERY = Path(gallery.__file__).parent


@dataclass(frozen=True)
class Origin:
    file: Path | None  # None in the gallery
    name: str

    @classmethod
    def of(cls, scene: Scene) -> "Origin":
        home = scene.code.__module__
        is_gallery = home.startswith(f"{gallery.__name__}.")
        file = scene.file
        is_own = file and not file.is_relative_to(_GALLERY) and file.suffix == ".py"
        if is_gallery and not is_own:
            return cls(None, home.split(".")[2].replace("_", "-"))
        if not (is_own and (is_gallery or home == SCENE_MODULE or home in scene.modules)):
            file = Path(getattr(sys.modules.get(home), "__file__", None) or "").resolve()
        if (
            not file
            or file.suffix != ".py"
            or not file.is_file()
            or file.is_relative_to(_GALLERY.parent)
        ):
            raise VivantError(
                "A page is made from a scene's source, which must be saved in a .py file."
            )
        if scene.name not in read_source(file, "").bound:
            raise VivantError(
                f"The export runs {file.name} to find its scene. Define {scene.name} at the top "
                'level of that file, outside any function and `if __name__ == "__main__"`.'
            )
        return cls(file, scene.name)

    @property
    def folder(self) -> Path:
        return self.file.parent if self.file else _GALLERY

    def load(self) -> Scene:
        if self.file is None:
            return replace(load(self.name), assets=Assets(_GALLERY))
        return load_file(self.file, self.name)
