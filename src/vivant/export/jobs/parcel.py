"""A scene packed for a process that has Vivant and nothing else."""

import functools
import hashlib
import inspect
import pickle
import re
import secrets
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

import vivant
from vivant.errors import VivantError, is_users_file
from vivant.export.jobs import loading_for_job
from vivant.export.spec import RenderSpec
from vivant.loading import SCENE_MODULE, load_file
from vivant.picture.assets import Assets, File
from vivant.scene.scenes import Scene

# cloudpickle tags each class with 32 random digits, which a fingerprint must leave out.
_CLASS_TAG = re.compile(rb"\x8c\x20[0-9a-f]{32}")
_UNPICKLABLE = (TypeError, ValueError, AttributeError, pickle.PicklingError, RecursionError)
_CACHED_FUNCTION = type(functools.cache(len))
# cloudpickle's list of modules to send by value is one for the whole process.
_registering = threading.Lock()


@dataclass(frozen=True)
class Parcel:
    """Paths are the sender's, as text. `files` is None if the receiver shares the sender's disk."""

    name: str
    spec: RenderSpec
    source: str | None  # the file to load, or else
    pickled: bytes | None  # the code itself
    folder: str
    assets: dict[str, str]
    sources: dict[str, str]  # the digest of each Python file
    files: dict[str, tuple[str, bytes]] | None  # where each goes in the receiver's folder


class Packer:
    """Packs a scene: as source if `load` read it from a file, or else as pickled code.

    A script or a notebook is never run again, so it needs no `if __name__ == "__main__"`.
    """

    def __init__(self, scene: Scene, spec: RenderSpec) -> None:
        self.scene, self.spec = scene, spec
        self.data_files: set[Path] = set()  # opened by the scene's own code, and not as assets
        home = scene.code.__module__
        own_file = inspect.unwrap(getattr(scene.code, "view", scene.code)).__code__.co_filename
        self._from_file = scene.file is not None and (
            home == SCENE_MODULE or home in scene.modules or Path(own_file).resolve() != scene.file
        )
        self._by_value = [] if self._from_file else _users_modules()
        self._digests: dict[Path, str] = {}

    def fingerprint(self) -> str:
        """Changes with the version, the settings and any code that is not in `digests`."""
        spec = replace(self.spec, encoding=replace(self.spec.encoding, threads=1))
        settings = {**vars(spec), "events": list(spec.events)}
        digest = hashlib.sha256(repr((vivant.__version__, self.scene.name, settings)).encode())
        if not self._from_file:
            digest.update(self.snapshot() or secrets.token_bytes())
        return digest.hexdigest()

    def snapshot(self) -> bytes | None:
        """A digest of the scene's code and the globals that it uses now, if they all pickle."""
        buffer = BytesIO()
        try:
            with _by_value(self._by_value or _users_modules()):
                _Fingerprinter(buffer, set()).dump(self.scene.code)
        except _UNPICKLABLE:
            return None
        return hashlib.sha256(_CLASS_TAG.sub(b"", buffer.getvalue())).digest()

    def files(self) -> list[Path]:
        """Those that the scene is known to need so far."""
        scene = self.scene
        sources = [scene.file] if scene.file else []
        found = [*sources, *scene.modules.values(), *scene.assets.used.values(), *self.data_files]
        return sorted({path for path in found if path.is_file()})

    def digests(self) -> dict[str, str]:
        return {str(path): self.digest_of(path) for path in self.files()}

    def digest_of(self, path: Path) -> str:
        """Of the file as it was when this job first looked."""
        if path not in self._digests:
            self._digests[path] = _digest(path)
        return self._digests[path]

    def pack(self, with_files: bool) -> Parcel:
        scene, folder, files = self.scene, self.scene.assets.folder, {}
        for index, path in enumerate(self.files() if with_files else ()):
            if path == scene.file and not self._from_file:
                continue
            inside = path.is_relative_to(folder) and ".." not in path.parts
            place = path.relative_to(folder).as_posix() if inside else f".{index}/{path.name}"
            files[str(path)] = place, path.read_bytes()
        code = [scene.file, *scene.modules.values()] if scene.file and self._from_file else []
        return Parcel(
            scene.name,
            self.spec,
            str(scene.file) if self._from_file else None,
            None if self._from_file else self.dumps((scene.code, scene.parameters)),
            str(folder),
            {name: str(path) for name, path in scene.assets.used.items()},
            {str(path): self.digest_of(path) for path in code if path.is_file()},
            files if with_files else None,
        )

    def dumps(self, value: object) -> bytes:
        buffer = BytesIO()
        try:
            with _by_value(self._by_value):
                _Pickler(buffer, self.data_files).dump(value)
        except _UNPICKLABLE as error:
            raise VivantError(
                f"{self.scene.name} cannot be sent to workers: {error}. Use --workers 1."
            ) from None
        return buffer.getvalue()


class Unpacked:
    """A parcel's scene, with any files that came with it written into `folder`."""

    def __init__(self, parcel: Parcel, folder: Path | None) -> None:
        self.folder = folder or Path(parcel.folder)
        self._moved: dict[str, Path] = {}
        for origin, (place, data) in (parcel.files or {}).items():
            self._moved[origin] = path = self.folder / place
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        for origin, digest in parcel.sources.items():
            if _digest(self.place_of(origin)) != digest:
                raise VivantError(f"{Path(origin).name} changed during the render. Run it again.")
        assets = Assets(self.folder, {k: self.place_of(v) for k, v in parcel.assets.items()})
        if parcel.source:
            token = loading_for_job.set(True)
            try:
                self.scene = load_file(self.place_of(parcel.source), parcel.name, assets)
            finally:
                loading_for_job.reset(token)
        else:
            code, parameters = self.loads(parcel.pickled or b"")
            spec = parcel.spec
            self.scene = Scene(parcel.name, spec.stage, parameters, spec.values, code, assets)

    def place_of(self, origin: str) -> Path:
        return self._moved.get(origin) or Path(origin)

    def loads(self, data: bytes) -> Any:
        return loads(data, self._moved)


def loads(data: bytes, moved: Mapping[str, Path]) -> Any:
    """Undo `Packer.dumps`. Handles on files point to where those files now are."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, saved: tuple[str, tuple[int, int]]) -> File:
            return File(moved.get(saved[0]) or Path(saved[0]), saved[1])

    return Unpickler(BytesIO(data)).load()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, buffer: BytesIO, files: set[Path]) -> None:
        super().__init__(buffer)
        self._files = files

    def persistent_id(self, value: object) -> object:
        if not isinstance(value, File):
            return None
        self._files.add(value.path)
        return str(value.path), value.stamp

    def reducer_override(self, value: Any) -> Any:
        # These pickle by name, which means nothing outside the script that holds them.
        if isinstance(value, _CACHED_FUNCTION) and _is_users(value.__wrapped__.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


class _Fingerprinter(_Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            # Without the file's name: a notebook's cells get new ones at every start.
            return tuple, ((value.co_code, value.co_consts, value.co_names, value.co_varnames),)
        return super().reducer_override(value)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _digest(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_users(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return module == "__main__" or (isinstance(file, str) and is_users_file(file))


def _users_modules() -> list[ModuleType]:
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType) and _is_users(name) and module.__name__ == name
    ]


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    with _registering:
        known = cloudpickle.list_registry_pickle_by_value()
        added = [m for m in modules if m.__name__ not in known and m.__name__ in sys.modules]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)
