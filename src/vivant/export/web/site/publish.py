"""`vivant.web`: a folder for any static host."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack, get_args
from urllib.parse import quote

from vivant import gallery
from vivant.errors import Problem, VivantError, unknown
from vivant.export.files.atomic import check_writable
from vivant.export.files.signals import unwinding
from vivant.export.web.site import pages
from vivant.export.web.site.bundle import Bundle, Export, Runtime
from vivant.export.web.site.contents.fonts.characters import as_scripts
from vivant.export.web.site.contents.selection import included, no_match
from vivant.export.web.site.folder import LEDGER, write_folder
from vivant.export.web.site.manifest import Weight, entry_for, shared_files
from vivant.export.web.site.poster import Posters
from vivant.loading import SceneRef, load, skip_if_loading
from vivant.picture.assets import FileName, as_path
from vivant.scene.settings import RunOptions, Settings
from vivant.scene.simulation import parse_values


@dataclass(frozen=True)
class Site:
    """What `web` wrote. The mappings are by the scenes' names in the folder."""

    path: Path  # of index.html
    bundled: dict[str, list[str]] = field(default_factory=dict)  # the user's files, now public
    snippets: dict[str, str] = field(default_factory=dict)  # HTML for a page beside the folder
    notes: tuple[str, ...] = ()
    runtimes: dict[str, Runtime] = field(default_factory=dict)
    weights: dict[str, Weight] = field(default_factory=dict)
    fallbacks: dict[str, Problem] = field(default_factory=dict)  # why these are not light


def web(
    scene: SceneRef | Sequence[SceneRef],
    output: FileName,
    *,
    poster: float | None = None,
    runtime: Runtime | None = None,
    include: FileName | Sequence[FileName] = (),
    scripts: str | Sequence[str] = (),
    offline: bool = False,
    **options: Unpack[RunOptions],
) -> Site:
    """Write a static, interactive page to `output/index.html`.

    Several scenes, or "gallery" for all of Vivant's, give a gallery with a page for each.
    A scene is compiled to JavaScript if it can be, and otherwise runs in Pyodide: from a CDN, or
    with `offline` from the folder. `runtime="light"` or `"python"` insists on one of the two.
    `poster` is the moment that shows until it is live, and under reduced motion.
    `include` has patterns of further files to publish, from the scene's folder. `scripts` names the
    writing systems, beyond Latin, in which a visitor can type: "greek", "arabic" and so on.
    """
    folder, references = as_path(output), _listed(scene)
    if skip_if_loading(*references):
        return Site(folder / "index.html")
    if runtime not in (None, *get_args(Runtime)):
        raise unknown("runtime", runtime, get_args(Runtime))
    if folder.suffix.lower() in (".html", ".htm"):
        raise VivantError(
            f"A page is a folder of files. Name one, such as site, not {folder.name}."
        )
    chosen = as_scripts(scripts)
    check_writable(folder / LEDGER)
    opening = replace(Settings.of(options), paper=None)
    if opening.input is not None and len(references) > 1:
        raise VivantError("A take belongs to one scene. Export that scene alone.")
    patterns = list(map(str, [include] if isinstance(include, str | os.PathLike) else include))
    unmet, taken, made = set(patterns), {"index", "vivant"}, list[tuple[Bundle, Posters]]()
    for reference, own in zip(references, _shares(references, opening.params), strict=True):
        export = Export(reference, replace(opening, params=own))
        matches = {each: included(each, export.origin.folder) for each in patterns}
        unmet -= {each for each, files in matches.items() if files}
        if unmet and len(made) + 1 == len(references):
            raise no_match(min(unmet), export.origin.folder)
        posters, slug = export.posters(poster), _slug(export.origin.name, taken)
        extra = set[Path]().union(*matches.values())
        made.append((export.bundle(slug, runtime, extra, chosen), posters))
    bundles = [bundle for bundle, _ in made]
    files = shared_files(bundles, offline)
    entries = {bundle.slug: entry_for(bundle, posters, files) for bundle, posters in made}
    for slug, entry in entries.items():
        page = pages.scene_page(
            entry, None if opening.size is None else entry.bundle.run.size, len(made) > 1
        )
        files |= {**entry.files, f"{slug}.html" if len(made) > 1 else "index.html": page}
    if len(made) > 1:
        files["index.html"] = pages.gallery_page(list(entries.values()))
    with unwinding():
        write_folder(folder, files)
    prefix = quote(os.fsencode(folder.resolve().name)) + "/"
    return Site(
        folder / "index.html",
        {bundle.slug: bundle.listing for bundle in bundles},
        {slug: pages.snippet(entry, prefix) for slug, entry in entries.items()},
        tuple(dict.fromkeys(note for bundle in bundles for note in bundle.baking.notes)),
        {
            slug: "python" if entry.manifest["python"] else "light"
            for slug, entry in entries.items()
        },
        {slug: entry.weight for slug, entry in entries.items()},
        {bundle.slug: bundle.fallback for bundle in bundles if bundle.fallback},
    )


def _listed(scene: SceneRef | Sequence[SceneRef]) -> list[SceneRef]:
    references: list[SceneRef] = []
    for each in scene if isinstance(scene, Sequence) and not isinstance(scene, str) else [scene]:
        is_all = isinstance(each, str) and each.strip().lower() == "gallery"
        references += gallery.NAMES if is_all else [each]
    if not references:
        raise VivantError("Name at least one scene.")
    return references


def _shares(references: list[SceneRef], params: Mapping[str, object]) -> list[dict[str, object]]:
    """Of several scenes, each gets the parameters that it has. One that none has is refused."""
    if len(references) == 1 or not params:
        return [dict(params) for _ in references]
    declared = [load(reference).parameters for reference in references]
    together = {name: each for own in declared for name, each in own.items()}
    shares: list[dict[str, object]] = [{} for _ in references]
    for typed, value in params.items():
        spelling = typed.strip().casefold().replace("-", "_")
        name = next((each for each in together if each.casefold() == spelling), None)
        if name is None:
            parse_values(together, {typed: value})  # It says what is wrong.
        for share, own in zip(shares, declared, strict=True):
            share |= {typed: value} if name in own else {}
    return shares


def _slug(name: str, taken: set[str]) -> str:
    """A name that any host and file system takes as it is, and that no other scene has."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = slug = re.sub(r"[^a-z0-9]+", "-", plain).strip("-") or "scene"
    number = 1
    while slug in taken:
        number += 1
        slug = f"{stem}-{number}"
    taken.add(slug)
    return slug
