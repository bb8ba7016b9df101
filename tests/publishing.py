"""Scenes on disk, and what their exports hold."""

import io
import zipfile

import numpy as np
from PIL import Image

DOT = """
import vivant as v

@v.animation(size=(40, 20), loop=1, background="white")
def dot(f, count: int = v.param(3, 1, 99)):
    yield v.circle((20, 10), count, fill="red")
"""


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (folder / name).write_text(content, "utf-8")
        else:
            content.save(folder / name)


def contents(folder):
    """Every file, with archives opened."""
    found = {}
    for path in filter(lambda each: each.is_file(), folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                found |= {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
        else:
            found[name] = path.read_bytes()
    return found


def holders(folder, *words):
    """The published files that hold any of the words, in their names or their contents."""
    return [
        name
        for name, content in contents(folder).items()
        if any(word in name or word.encode() in content for word in words)
    ]


def images(folder):
    """The pixels of each image in the archives of media."""
    return {
        name.partition(".media.zip/")[2]: np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
        for name, content in contents(folder).items()
        if ".media.zip/" in name and content.startswith(b"RIFF")
    }


def swatch(color="red", size=(4, 4)):
    return Image.new("RGB", size, color)
