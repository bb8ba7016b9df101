"""`vivant.web`: a folder for any static host."""

import json
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from vivant import gallery
from vivant.errors import VivantError
from vivant.export.atomic import check_writable
from vivant.export.web.site import pages, pyodide
from vivant.export.web.site.bundle import Bundle, make_bundle
from vivant.export.web.site.folder import LEDGER, digest, write_folder, zipped
from vivant.export.web.site.modules import engine_files
from vivant.geometry.arrays import PointLike
from vivant.loading import SceneRef, load, skip_if_loading
from vivant.paint.canvas import joined
from vivant.picture.assets import FileName
from vivant.scene.simulation import parse_values

_MANIFEST_VERSION = 1
_ENGINE, _WORKER, _RUNTIME = "vivant/engine.zip", "vivant/worker.js", "vivant/runtime/"


@dataclass(frozen=True)
class Site:
    """What `web` wrote. Both mappings are by the scenes' names in the folder."""

    path: Path  # of index.html
    bundled: dict[str, list[str]]  # the user's modules and files that are now public
    snippets: dict[str, str]  # HTML for a page that lies beside the folder
    notes: tuple[str, ...]


def web(
    scene: SceneRef | Sequence[SceneRef],
    output: FileName,
    *,
    offline: bool = False,
    size: PointLike | None = None,
    seed: int | None = None,
    params: Mapping[str, object] | None = None,
    pointer: PointLike | str | None = None,
    input: FileName | None = None,
) -> Site:
    """Write a static, interactive page to `output/index.html`.

    Several scenes, or "gallery" for all of Vivant's, give a gallery with a page for each.
    The runtime comes from Pyodide's CDN, or with `offline` from the folder itself.
    """
    folder, references = Path(output).expanduser(), _listed(scene)
    if skip_if_loading(*references):
        return Site(folder / "index.html", {}, {}, ())
    if folder.suffix.lower() in (".html", ".htm"):
        raise VivantError(
            f"A page is a folder of files. Name one, such as site, not {folder.name}."
        )
    check_writable(folder / LEDGER)
    if input is not None and len(references) > 1:
        raise VivantError("A take belongs to one scene. Export that scene alone.")
    shared = {"size": size, "seed": seed, "pointer": pointer, "input": input}
    taken = {"index", "vivant"}
    bundles = [
        make_bundle(reference, {**shared, "params": own}, lambda name: _slug(name, taken))
        for reference, own in zip(references, _shares(references, params or {}), strict=True)
    ]
    carried = pyodide.offline_runtime() if offline else {}
    files = {_RUNTIME + name: content for name, content in carried.items()}
    files[_ENGINE] = zipped(engine_files(name for bundle in bundles for name in bundle.needs))
    files[_WORKER] = joined(pages.PAGE / "worker.js").encode()
    # A plain script, which unlike a module also loads from another origin or from a disk.
    element = joined(pages.PAGE / "element.js")
    files["vivant.js"] = f'(() => {{\n"use strict";\n{element}}})();\n'.encode()
    for bundle in bundles:
        files |= _scene_files(bundle, files, offline)
        page = pages.scene_page(bundle, None if size is None else bundle.run.size, len(bundles) > 1)
        files[f"{bundle.slug}.html" if len(bundles) > 1 else "index.html"] = page
    if len(bundles) > 1:
        files["index.html"] = pages.gallery_page(bundles)
    write_folder(folder, files)
    prefix = quote(os.fsencode(folder.resolve().name)) + "/"
    return Site(
        folder / "index.html",
        {bundle.slug: bundle.listing for bundle in bundles},
        {bundle.slug: pages.snippet(bundle, prefix) for bundle in bundles},
        tuple(dict.fromkeys(note for bundle in bundles for note in bundle.notes)),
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


def _scene_files(bundle: Bundle, shared: Mapping[str, bytes], offline: bool) -> dict[str, bytes]:
    slug, stage, posters = bundle.slug, bundle.run.stage, bundle.posters
    files = {f"{slug}.zip": zipped(bundle.files), f"{slug}.webp": posters.whole}
    if posters.clear:
        files[f"{slug}.clear.webp"] = posters.clear

    def address(name: str) -> str:
        """It changes with the content, so that no cache serves half of an earlier export."""
        return f"{name}?v={digest(files.get(name) or shared[name])[:10]}"

    manifest = {
        "version": _MANIFEST_VERSION,
        "alt": pages.alt_of(bundle),
        "size": bundle.run.size,
        "fit": stage.fit,
        "seed": bundle.run.seed,
        "values": bundle.values,
        "stillAt": posters.t,
        "poster": address(f"{slug}.webp"),
        "clearPoster": address(f"{slug}.clear.webp" if posters.clear else f"{slug}.webp"),
        "bundle": address(f"{slug}.zip"),
        "home": bundle.home,
        # A process has one list of modules, and one working directory.
        "group": slug if bundle.needs_own_process else "",
        "engine": address(_ENGINE),
        "worker": address(_WORKER),
        "runtime": _RUNTIME if offline else pyodide.CDN,
    }
    return {**files, f"{slug}.json": json.dumps(manifest, indent=1).encode()}
