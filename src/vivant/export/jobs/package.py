"""A scene packed for a process that has Vivant and nothing else."""

import hashlib
import inspect
import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import vivant
from vivant.errors import VivantError
from vivant.export.files.named import named_files
from vivant.export.jobs import loading_for_job, pickling
from vivant.export.spec import RenderSpec
from vivant.loading import SCENE_MODULE, load_file
from vivant.picture.assets import Assets, File
from vivant.reads import digest_of, stamp_of
from vivant.scene.scenes import Scene
from vivant.scene.snapshot import Snapshot
from vivant.scene.world import World


class CannotTravel(VivantError):
    """A scene or its state does not pickle."""


@dataclass(frozen=True)
class FolderCopy:
    """What a scene has read of its folder. Places are relative to the copy."""

    files: dict[str, tuple[str, bytes]] = field(default_factory=dict)  # by the sender's path
    # Names that the scene lists or spells, so that it finds the same. A folder's ends in a slash.
    listed: list[str] = field(default_factory=list)
    known: set[str] = field(default_factory=set)  # places that are as the sender has them


@dataclass(frozen=True)
class ScenePackage:
    """Paths are the sender's, as text. `copy` is None if the receiver shares the sender's disk."""

    name: str
    spec: RenderSpec
    source: str | None  # the file to load, or else
    pickled: bytes | None  # the code itself
    folder: str
    assets: dict[str, str]
    sources: dict[str, str | None]  # the digest of each Python file
    copy: FolderCopy | None


class ScenePacker:
    """Packs a scene: as source if `load` read it from a file, or else as pickled code.

    A script or a notebook is never run again, so it needs no `if __name__ == "__main__"`.
    """

    def __init__(self, scene: Scene, spec: RenderSpec) -> None:
        self._scene, self._spec = scene, spec
        home = scene.code.__module__
        own_file = inspect.unwrap(getattr(scene.code, "view", scene.code)).__code__.co_filename
        self._from_file = scene.file is not None and (
            home == SCENE_MODULE or home in scene.modules or Path(own_file).resolve() != scene.file
        )
        self._by_value = [] if self._from_file else pickling.users_modules()
        self._handles: set[Path] = set()
        self._pickled: bytes | None = None

    def fingerprint(self) -> str:
        """Changes with the version, the settings, and any code or file that no read records."""
        spec = replace(self._spec, encoding=replace(self._spec.encoding, threads=1))
        settings = {**vars(spec), "events": list(spec.events)}
        digest = hashlib.sha256(repr((vivant.__version__, self._scene.name, settings)).encode())
        unread = (f for f in named_files(self._scene) if f.resolve() not in self._scene.reads.files)
        digest.update(repr([(each, stamp_of(each)) for each in unread]).encode())
        if not self._from_file:
            digest.update(pickling.code_digest(self._scene.code) or secrets.token_bytes())
        return digest.hexdigest()

    def pickle_code(self) -> bytes | None:
        """The code with its globals, as they were at the first call."""
        if not self._from_file and self._pickled is None:
            self._pickled = self._dumps((self._scene.code, self._scene.parameters))
        return self._pickled

    def pickle_worlds(self, worlds: Mapping[int, World]) -> bytes:
        return self._dumps(Snapshot.of(worlds, by_reference=(File,)))

    def files_known(self) -> int:
        """Grows whenever a copy of the scene's folder would."""
        reads, used = self._scene.reads, self._scene.assets.used
        return len(reads.spellings) + len(reads.folders) + len(used) + len(self._handles)

    def pack(self, with_files: bool) -> ScenePackage:
        scene, pickled, digests = self._scene, self.pickle_code(), self._scene.reads.digests()
        code = [scene.file, *scene.modules.values()] if scene.file and self._from_file else []
        return ScenePackage(
            scene.name,
            self._spec,
            str(scene.file) if self._from_file else None,
            pickled,
            str(scene.assets.folder),
            {name: str(path) for name, path in scene.assets.used.items()},
            {str(path): digests[path.resolve()] for path in code if path.resolve() in digests},
            self._copy_folder() if with_files else None,
        )

    def _copy_folder(self) -> FolderCopy:
        """Of the files outside the folder, only those that Vivant opens can be redirected."""
        scene, copy = self._scene, FolderCopy()
        folder, ours = scene.assets.folder, {*scene.assets.used.values(), *self._handles}
        for index, path in enumerate(sorted({*scene.reads.spellings, *ours})):
            place = _place(path, folder) or (f".{index}/{path.name}" if path in ours else None)
            if place and (path != scene.file or self._from_file):
                copy.known.add(place)
                if path.is_file():
                    copy.files[str(path)] = place, path.read_bytes()
        for path in scene.reads.folders:
            if place := _place(path, folder):
                copy.known.add(place)
                if path.is_dir():
                    copy.listed.append(f"{place}/")
                    names = (each.name + "/" * each.is_dir() for each in path.iterdir())
                    copy.listed.extend(f"{place}/{name}" for name in names)
        copy.listed.extend(filter(None, (_place(each, folder) for each in named_files(scene))))
        return copy

    def _dumps(self, value: object) -> bytes:
        try:
            return pickling.dumps(value, self._by_value, self._handles)
        except pickling.UNPICKLABLE as error:
            raise CannotTravel(
                f"{self._scene.name} cannot be sent to workers: {error}. Use --workers 1."
            ) from None


class UnpackedScene:
    """A package's scene, with any files that came with it written into `folder`."""

    def __init__(self, package: ScenePackage, folder: Path | None) -> None:
        self._folder, self._copy = folder or Path(package.folder), package.copy
        self._moved = _write(package.copy, package.folder, self._folder) if package.copy else {}
        for origin, digest in package.sources.items():
            if digest_of(self._path(origin)) != digest:
                raise VivantError(f"{Path(origin).name} changed during the render. Run it again.")
        assets = Assets(self._folder, {k: self._path(v) for k, v in package.assets.items()})
        if package.source:
            token = loading_for_job.set(True)
            try:
                self.scene = load_file(self._path(package.source), package.name, assets)
            finally:
                loading_for_job.reset(token)
        else:
            code, parameters = pickling.loads(package.pickled or b"", self._moved)
            spec = package.spec
            self.scene = Scene(package.name, spec.stage, parameters, spec.values, code, assets)

    def worlds(self, pickled: bytes) -> Any:
        return pickling.loads(pickled, self._moved).restore()

    def check_reads(self) -> None:
        """A scene may carry on without a file that was not sent, and draw something else."""
        for path in (*self.scene.reads.spellings, *self.scene.reads.folders):
            place = _place(path, self._folder)
            if self._copy and place and place not in self._copy.known:
                raise VivantError(f"{place} did not reach the worker.")

    def _path(self, origin: str) -> Path:
        return self._moved.get(origin) or Path(origin)


def _place(path: Path, folder: Path) -> str | None:
    path = Path(os.path.normpath(path))
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else None


def _write(copy: FolderCopy, sender: str, folder: Path) -> dict[str, Path]:
    """Returns where the sender's folder and each file went. A listed file is left empty."""
    for place in copy.listed:
        is_folder = place.endswith("/")
        (folder / place if is_folder else (folder / place).parent).mkdir(
            parents=True, exist_ok=True
        )
        if not is_folder:
            (folder / place).touch()
    moved = {sender: folder}
    for origin, (place, data) in copy.files.items():
        moved[origin] = path = folder / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return moved
