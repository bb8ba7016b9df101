"""The files that a scene's source names.

Python cannot see a library such as OpenCV open a file, nor a scene ask whether one exists, so
names count beside the record of reads.
"""

import ast
import os
from contextlib import suppress
from pathlib import Path

from vivant.scene.scenes import Scene


def named_files(scene: Scene) -> list[Path]:
    """Those that exist, beside the scene or in the current folder."""
    found: set[Path] = set()
    for source in [scene.file, *scene.modules.values()] if scene.file else []:
        with suppress(OSError, SyntaxError, ValueError):
            for node in ast.walk(ast.parse(source.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    found |= {scene.assets.folder / node.value, Path(node.value).absolute()}
    return sorted(filter(os.path.isfile, found))
