"""The page's own JavaScript, as it is published."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from vivant.export.web.compiler.compacting import Vocabulary, compact
from vivant.paint.canvas import FOLDER, joined

PAGE = Path(__file__).parent
# The browser's lower-case globals that the scripts use, and keywords that compiled code has not.
_KEPT = """
    addEventListener async cancelAnimationFrame clearTimeout console createImageBitmap
    customElements devicePixelRatio document fetch import matchMedia navigator origin performance
    postMessage reportError requestAnimationFrame setTimeout window
"""
_TOP_LEVEL = re.compile(r"^(?:export )?(?:async )?(?:function\*?|class|const|let) (\w+)", re.M)
_PRIVATE = re.compile(r"(?<=this\.)#\w+")
_INLINE_COMMENT = re.compile(r"/\*\*.*?\*/", re.S)


def minified(entry: Path, kept: Collection[str] = ()) -> str:
    """`entry` and all that it imports, with short names but for `kept`, and no exports."""
    return _minified(joined(entry), frozenset(kept))


@cache
def _minified(source: str, kept: frozenset[str]) -> str:
    """Each export has the same few scripts."""
    code = re.sub(r"^export ", "", _INLINE_COMMENT.sub("", source), flags=re.M)
    private = {name: f"#_{n}" for n, name in enumerate(dict.fromkeys(_PRIVATE.findall(code)))}
    code = re.sub(r"#\w+", lambda found: private.get(found[0], found[0]), code)
    return compact(code, Vocabulary(set(_TOP_LEVEL.findall(code)), {*_KEPT.split(), *kept}))


def element_script() -> bytes:
    """A plain script, which unlike a module also loads from another origin or from a disk."""
    return _enclosed(minified(PAGE / "element.js"))


def extension_scripts(program: str | None) -> dict[str, bytes]:
    """The painter's extensions that a compiled program names, as modules. With none, all."""
    scripts = {}
    for file in sorted((FOLDER / "extensions").glob("*.js")):
        if file.name != "bundled.js" and (program is None or f'"{file.name}"' in program):
            name = f"{file.stem}Extension"
            scripts[file.name] = f"{minified(file, [name])}\nexport default {name};\n".encode()
    return scripts


def light_worker(program: str) -> bytes:
    return _enclosed(f"{minified(PAGE / 'light.js', ['serveProgram'])}\nserveProgram({program});")


def python_worker() -> bytes:
    return joined(PAGE / "python.js").encode()


def _enclosed(body: str) -> bytes:
    return f'(function () {{\n"use strict";\n{body}\n}})();\n'.encode()
