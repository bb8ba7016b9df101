"""The browser's painter and view, as ES modules, and the means to make them one text."""

import re
from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files(__name__)))
_EXTENSIONS = FOLDER.resolve() / "extensions"
_BUNDLED = _EXTENSIONS / "bundled.js"

_IMPORT = re.compile(r'^import\s[^;]*?"(\.[^"]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(?:/\*\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)


def joined(entry: Path) -> str:
    """One module with all that `entry` imports by relative paths, and `entry`'s own exports.

    The modules come to share one scope. So their top-level names must differ, and they import
    with `import { a, b } from "./file.js";` alone. An extension keeps a scope of its own.
    """
    texts: dict[Path, str] = {}

    def add(file: Path) -> None:
        if file.parent == _EXTENSIONS and file not in (entry.resolve(), _BUNDLED):
            name, body = f"{file.stem}Extension", _EXPORT.sub("", joined(file))
            texts[file] = f"const {name} = (() => {{\n{body}return {name};\n}})();\n"
        elif file not in texts:
            text = file.read_text(encoding="utf-8")
            for name in _IMPORT.findall(text):
                add((file.parent / name).resolve())
            texts[file] = _COMMENT_LINES.sub("", _IMPORT.sub("", text))

    add(entry.resolve())
    *imported, own = texts.values()
    return "".join([*(_EXPORT.sub("", text) for text in imported), own])
