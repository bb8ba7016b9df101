"""All that one scene needs on a page, in either runtime."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias

from vivant.errors import Problem, VivantError
from vivant.export.web.site.contents.baking import Baker, Baking
from vivant.export.web.site.contents.origin import Origin
from vivant.export.web.site.contents.places import Places
from vivant.export.web.site.contents.selection import Names, keys_named, select
from vivant.export.web.site.contents.source import Source, scene_sources
from vivant.export.web.site.contents.usage import Usage, plain
from vivant.export.web.site.light.building import LightScene, compile_scene
from vivant.export.web.site.playing.baked import Baked
from vivant.export.web.site.playing.player import Setup
from vivant.export.web.site.poster import Posters, make_posters
from vivant.export.web.site.python.packing import PythonScene, pack_scene
from vivant.export.web.site.rehearsal import trials_for
from vivant.export.web.site.senses import PageSense, page_senses, with_senses
from vivant.loading import SceneRef, load, take_for
from vivant.media.sound.scenes import sound_of
from vivant.picture.assets import Assets
from vivant.picture.media import using
from vivant.privacy import without_folders
from vivant.scene.input.events import SetParam, Timeline
from vivant.scene.params import Value
from vivant.scene.run import Run
from vivant.scene.settings import Settings

Runtime: TypeAlias = Literal["light", "python"]


@dataclass(frozen=True)
class Bundle:
    slug: str  # its name in addresses
    run: Run
    is_gallery: bool
    summary: str  # the first paragraph of its docstring
    values: dict[str, Value]  # as the page has them
    baking: Baking
    code: LightScene | PythonScene
    fallback: Problem | None  # why it is not light, where it was meant to be
    listing: list[str]  # the user's files that are in it
    senses: dict[str, PageSense]
    uses_gpu: bool


class Export:
    """One scene on its way to a page. Its file is run afresh, to learn all that it reads."""

    def __init__(self, reference: SceneRef, settings: Settings) -> None:
        self._usage = Usage()
        with using(self._usage):
            given = load(reference)
            self.origin = Origin.of(given)
            is_fresh = self.origin.file and isinstance(reference, str | os.PathLike)
            loaded = given if is_fresh else self.origin.load()
            # What it reads from here on goes in a record of its own.
            self._load_reads = loaded.reads
            self._scene = replace(loaded, assets=Assets(loaded.assets.folder))
            self._take = take_for(given, settings)
            # The scene may have been given values of its own, as in `pond(count=5)`.
            values = self._take.run(given, settings).scene.values
            self._settings = replace(settings, params=values, input=None)
            # Opened apart, since the page gets a copy of the sound and never the file itself.
            apart = replace(given, assets=Assets(given.assets.folder))
            self._notes: list[str] = []
            if sound := sound_of(self._take.run(apart, settings)):
                self._settings = replace(self._settings, senses={**settings.senses, "sound": sound})
                self._notes = sound.file.notes
            self.run = self._take.run(self._scene, self._settings)

    def posters(self, t: float | None) -> Posters:
        with using(self._usage):
            return make_posters(self.run, t)

    def bundle(
        self, slug: str, runtime: Runtime | None, included: set[Path], scripts: Sequence[str] = ()
    ) -> Bundle:
        """With no `runtime` it is light if it can be."""
        origin, scene, usage = self.origin, self._scene, self._usage
        sources = scene_sources(origin.file, scene.modules) if origin.file else {}
        with using(usage):
            trials = trials_for(self.run, keys_named(scene.code, sources))
            usage.rehearse(scene, Setup(self._settings, self._take, Baked("")), trials)
        sources = scene_sources(origin.file, scene.modules) if origin.file else {}
        given = self._given()
        images = {plain(Path(each)) for kind, each in given if kind == "image"}
        texts = [
            each + without_folders(each, origin.folder) for kind, each in given if kind != "image"
        ]
        names = Names.of(usage.kept, sources)
        chosen = select(
            origin.folder, self._load_reads, scene.reads, usage, names, sources, included
        )
        chosen = replace(chosen, media=chosen.media | images)
        files, spelt = chosen.media | chosen.data, _folders_spelt(sources.values())
        unnamed = {each for each in images if each.name not in names.strings}
        places = Places(f"/scenes/{slug}", origin.folder, files, spelt, unnamed)
        takes_text = any(each.kind == "text" for each in scene.parameters.values())
        scripts = ["latin", *scripts] if scripts or takes_text else []
        baking = Baker(places, usage, names, sources).bake(chosen, texts, scripts)
        baking = replace(baking, notes=[*baking.notes, *self._notes])
        senses = page_senses(self.run, {n for each in sources.values() for n in each.properties})
        setup = with_senses(self._setup(baking.baked, places, files), senses)
        code: LightScene | PythonScene | Problem | None = None
        if runtime != "python":
            code = compile_scene(origin, setup, baking.fonts, chosen.running_data, places, trials)
        fallback = code if isinstance(code, Problem) else None
        if fallback and runtime == "light":
            raise VivantError(f"{scene.name} cannot have a light page.\n{fallback}")
        if not isinstance(code, LightScene):
            code = pack_scene(origin, setup, places, sources, chosen.data, fallback)
        data = chosen.running_data if isinstance(code, LightScene) else chosen.data
        listing = [*map(places.listed, [*sources, *sorted(data)]), *baking.listing]
        listing += [name for each in senses.values() for name in each.listing]
        summary = " ".join(places.rewrite(scene.doc).partition("\n\n")[0].split())
        values: dict[str, Value] = dict(setup.settings.params)  # type: ignore[arg-type]
        return Bundle(
            slug,
            self.run,
            not origin.file,
            summary,
            values,
            baking,
            code,
            fallback,
            listing,
            senses,
            usage.uses_gpu,
        )

    def _given(self) -> list[tuple[str, str]]:
        """The texts, and the images that are not the scene's own, in the settings and the take."""
        values = [*self.run.scene.values.items()]
        values += [(e.name, e.value) for _, e in self._take.timeline if isinstance(e, SetParam)]
        parameters = self._scene.parameters
        values += [(name, each) for name in parameters for each in parameters[name].choices]
        return [
            (parameters[name].kind, value)
            for name, value in values
            if isinstance(value, str)
            and (parameters[name].kind != "image" or value not in ("", parameters[name].default))
        ]

    def _setup(self, baked: Baked, places: Places, files: set[Path]) -> Setup:
        def moved(name: str, value: Value) -> Value:
            declared = self._scene.parameters[name]
            if not isinstance(value, str):
                return value
            is_given, folder = value not in ("", declared.default), self.origin.folder
            if is_given and declared.kind == "image":
                return places.on_page(plain(Path(value)))
            if is_given and declared.kind == "text" and plain(folder / value) not in files:
                return without_folders(value, folder)
            return places.rewrite(value)

        events = [
            (step, replace(e, value=moved(e.name, e.value)) if isinstance(e, SetParam) else e)
            for step, e in self._take.timeline
        ]
        timeline = Timeline(events, self._take.timeline.end)
        values = {name: moved(name, value) for name, value in self.run.scene.values.items()}
        take = replace(self._take, values={}, timeline=timeline, notes=())
        return Setup(replace(self._settings, params=values), take, baked)


def why_not_light(reference: SceneRef, settings: Settings = Settings()) -> Problem | None:
    """None if the scene compiles, and draws what Python does in all of its rehearsal."""
    return Export(reference, settings).bundle("scene", None, set()).fallback


def _folders_spelt(sources: Iterable[Source]) -> list[Path]:
    """Those that the source names by an absolute path, alone or with a file."""
    strings = (each for source in sources for each in source.strings | source.compared)
    paths = [Path(os.path.expanduser(each)) for each in strings if each.isprintable()]  # noqa: PTH111
    named = [plain(each) for each in paths if each.is_absolute()]
    return [each if os.path.isdir(each) else each.parent for each in named]  # noqa: PTH112
