"""The files of one scene, and the manifest by which its element finds them."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from vivant.export.web.site.bundle import Bundle
from vivant.export.web.site.folder import digest, zipped
from vivant.export.web.site.light.building import LightScene
from vivant.export.web.site.page import (
    element_script,
    extension_scripts,
    light_worker,
    python_worker,
)
from vivant.export.web.site.poster import Posters
from vivant.export.web.site.python import pyodide
from vivant.export.web.site.python.packing import PythonScene, engine_files
from vivant.export.web.site.senses import sense_files, senses_script

_VERSION = 4
_SCRIPT = "vivant.js"
_ENGINE, _WORKER, _RUNTIME = "vivant/engine.zip", "vivant/worker.js", "vivant/runtime/"


class Weight(NamedTuple):
    """The bytes that a visitor downloads until a scene is live, gzipped."""

    code: int
    media: int  # images, fonts and the first second of video
    poster: int


@dataclass(frozen=True)
class Entry:
    """A scene as it lies in the site's folder."""

    bundle: Bundle
    posters: Posters
    manifest: dict[str, Any]  # `page/messages.d.ts` has its fields
    files: dict[str, bytes]
    weight: Weight

    @property
    def alt(self) -> str:
        return alt_of(self.bundle)


def title_of(bundle: Bundle) -> str:
    words = bundle.run.scene.name.replace("_", " ").replace("-", " ").strip()
    return words[:1].upper() + words[1:]


def alt_of(bundle: Bundle) -> str:
    return bundle.summary or title_of(bundle)


def shared_files(bundles: list[Bundle], offline: bool) -> dict[str, bytes]:
    files = {_SCRIPT: element_script()}
    scenes = [each.code for each in bundles if isinstance(each.code, PythonScene)]
    if scenes:
        files[_ENGINE] = zipped(engine_files(name for each in scenes for name in each.imports))
        files[_WORKER] = python_worker()
        carried = pyodide.offline_runtime() if offline else {}
        files |= {_RUNTIME + name: content for name, content in carried.items()}
    return files


def entry_for(bundle: Bundle, posters: Posters, shared: Mapping[str, bytes]) -> Entry:
    slug, code, baking = bundle.slug, bundle.code, bundle.baking
    files, senses = sense_files(slug, bundle.senses), senses_script(slug, bundle.senses)

    def resource(name: str, content: bytes) -> dict[str, Any] | None:
        """Its address changes with its content, so no cache serves half of an earlier export."""
        if not content:
            return None
        if name not in shared:
            files[name] = content
        return {"url": f"{name}?v={digest(content)[:10]}", "bytes": len(content)}

    shapes = []
    for n, poster in enumerate(posters.shapes):
        stem = f"{slug}.{n}" if n else slug
        opaque = resource(f"{stem}.webp", poster.opaque)
        is_same = poster.clear == poster.opaque
        clear = opaque if is_same else resource(f"{stem}.clear.webp", poster.clear)
        assert opaque and clear
        shapes.append({"ratio": poster.ratio, "opaque": opaque["url"], "clear": clear["url"]})
    python, errors, runtime_weight = None, None, 0
    if isinstance(code, LightScene):
        scripts = [light_worker(code.program)]
        worker = resource(f"{slug}.scene.js", scripts[0])
        errors = resource(f"{slug}.errors.json", json.dumps(code.error_texts).encode())
    else:
        scripts = [shared[_WORKER], shared[_ENGINE], zipped(code.files)]
        worker, runtime_weight = resource(_WORKER, scripts[0]), pyodide.WEIGHT
        carried = {n.removeprefix(_RUNTIME): len(e) for n, e in shared.items() if _RUNTIME in n}
        python = {
            "runtime": _RUNTIME if carried else pyodide.CDN,
            "lengths": carried or pyodide.LENGTHS,
            "engine": resource(_ENGINE, scripts[1]),
            "bundle": resource(f"{slug}.zip", scripts[2]),
            "root": code.root,
            "home": code.home,
            "group": slug if code.needs_own_process else "",
        }
    extensions = extension_scripts(code.program if isinstance(code, LightScene) else None)
    # With Pyodide they are fetched only once a frame asks for them.
    scripts += () if python else extensions.values()
    manifest: dict[str, Any] = {
        "version": _VERSION,
        "alt": alt_of(bundle),
        "size": bundle.run.size,
        "fit": bundle.run.stage.fit,
        "seed": bundle.run.seed,
        "values": bundle.values,
        "stillAt": posters.t,
        "posters": shapes,
        "usesGpu": bundle.uses_gpu,
        "worker": worker,
        "extensions": {name: resource(f"vivant/{name}", text) for name, text in extensions.items()},
        "media": resource(f"{slug}.media.zip", baking.media),
        "fonts": resource(f"{slug}.fonts.json", baking.fonts),
        "errors": errors,
        "python": python,
    }
    if senses:
        manifest["extensions"]["senses"] = resource(f"{slug}.senses.js", senses)
        manifest["senses"] = list(bundle.senses)
        scripts.append(senses)
    files[f"{slug}.json"] = text = json.dumps(manifest, separators=(",", ":")).encode()
    code_weight = runtime_weight + sum(map(_gzipped, [*scripts, shared[_SCRIPT], text]))
    files |= baking.segments
    first_segment = next(iter(baking.segments.values()), b"")
    media_weight = (
        len(first_segment) + len(baking.media) + (_gzipped(baking.fonts) if baking.fonts else 0)
    )
    weight = Weight(code_weight, media_weight, len(posters.shapes[0].opaque))
    return Entry(bundle, posters, manifest, files, weight)


def _gzipped(content: bytes) -> int:
    return len(zlib.compress(content, 6, wbits=31))
