"""How many of a folder's SVG and layered files Vivant draws right.

    python -m scripts.score_artwork FOLDER [--cache DIR] [--stored] [--resvg] [--save DIR]

An SVG file is compared with Chromium, and a layered file with its own preview. A file is right if
at most 0.5% of its pixels are more than 24 levels outside the reference's 3 x 3 neighbourhood.
"""

import argparse
import base64
import hashlib
import io
import shutil
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import PIL.Image
import resvg_py

import vivant as v

MOST_WRONG, MOST_LEVELS = 0.005, 24
LONGEST_SIDE = 400
# As an image, an SVG file runs no script and loads nothing.
_DRAW = """async ([address, width, height]) => {
    const image = new Image(width, height);
    image.src = address;
    await image.decode().catch(() => {});
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (image.naturalWidth) context.drawImage(image, 0, 0, width, height);
    return canvas.toDataURL().split(",")[1];
}"""


def wrong_share(ours: np.ndarray, reference: np.ndarray) -> float:
    """Of two straight RGBA images. Colours count as far as they are opaque."""
    if ours.shape != reference.shape:
        return 1.0
    ours, reference = _premultiplied(ours), _premultiplied(reference)
    low = high = np.pad(reference, ((1, 1), (1, 1), (0, 0)), mode="edge")
    for _ in range(2):
        low = np.minimum(np.minimum(low[:-2], low[1:-1]), low[2:]).swapaxes(0, 1)
        high = np.maximum(np.maximum(high[:-2], high[1:-1]), high[2:]).swapaxes(0, 1)
    return float(((ours < low - MOST_LEVELS) | (ours > high + MOST_LEVELS)).any(axis=2).mean())


def _premultiplied(pixels: np.ndarray) -> np.ndarray:
    return np.asarray(PIL.Image.fromarray(pixels).convert("RGBa")).astype(np.int16)


def _pixels(png: bytes) -> np.ndarray:
    return np.asarray(PIL.Image.open(io.BytesIO(png)).convert("RGBA"))


def in_chromium(tab, content: bytes, size: tuple[int, int]) -> bytes:
    """A PNG of an SVG file."""
    address = "data:image/svg+xml;base64," + base64.b64encode(content).decode()
    return base64.b64decode(tab.evaluate(_DRAW, [address, *size]))


class References:
    """Other programs' pictures, kept in a folder by the content of the file."""

    def __init__(self, cache: Path, stack: ExitStack) -> None:
        self._cache, self._stack = cache, stack
        cache.mkdir(parents=True, exist_ok=True)

    def chromium(self, file: Path, size: tuple[int, int]) -> np.ndarray:
        return self._kept(
            file, f"chromium{size}", lambda: in_chromium(self._tab, file.read_bytes(), size)
        )

    def resvg(self, file: Path, size: tuple[int, int]) -> np.ndarray:
        """With an empty folder for its links."""

        def draw() -> bytes:
            with TemporaryDirectory() as empty:
                try:
                    text = file.read_text("utf-8")
                    return resvg_py.svg_to_bytes(text, width=size[0], dpi=96, resources_dir=empty)
                except ValueError:
                    PIL.Image.new("RGBA", size).save(blank := io.BytesIO(), "PNG")
                    return blank.getvalue()

        return self._kept(file, f"resvg{size}", draw)

    @cached_property
    def _tab(self):
        from playwright.sync_api import sync_playwright

        program = shutil.which("chromium") or shutil.which("google-chrome")
        launcher = self._stack.enter_context(sync_playwright()).chromium
        return self._stack.enter_context(launcher.launch(executable_path=program)).new_page()

    def _kept(self, file: Path, kind: str, draw: Callable[[], bytes]) -> np.ndarray:
        kept = self._cache / f"{hashlib.sha256(file.read_bytes() + kind.encode()).hexdigest()}.png"
        if not kept.exists():
            kept.write_bytes(draw())
        return _pixels(kept.read_bytes())


def preview(file: Path) -> np.ndarray | None:
    """The flat picture that the editor saved with the layers."""
    if file.suffix == ".ora":
        with zipfile.ZipFile(file) as archive:
            return _pixels(archive.read("mergedimage.png"))
    from psd_tools import PSDImage

    try:
        flat = PSDImage.open(file).topil()
    except ValueError:  # It is damaged.
        return None
    return None if flat is None else np.asarray(flat.convert("RGBA"))


def drawn(art, size: tuple[int, int]) -> np.ndarray:
    if art is None:
        return np.zeros((size[1], size[0], 4), np.uint8)
    fitted = art.picture.scale(size[0] / art.size.width, size[1] / art.size.height)
    return v.rasterize(fitted, size)


def score(file: Path, references: References, options: argparse.Namespace) -> list[str]:
    """The tallies that the file counts in. A wrong one is printed."""
    try:
        art = (v.load_svg if file.suffix == ".svg" else v.load_layers)(file.resolve())
        said = art.left_out
    except v.VivantError as error:
        art, said = None, (str(error),)
    tallies = ["files"]
    if file.suffix != ".svg":
        if (reference := preview(file)) is None:
            return ["with no preview"]
        size = reference.shape[1::-1]
    elif options.stored:
        reference = _pixels(file.with_suffix(".png").read_bytes())
        size = reference.shape[1::-1]
    else:
        box = art.size if art else (1, 1)
        size = tuple(max(1, round(side * LONGEST_SIDE / max(box))) for side in box)
        reference = references.chromium(file, size)
    ours = drawn(art, size)
    if file.suffix != ".svg" and reference[..., 3].min() == 255:  # A flat preview lies on white.
        paper = PIL.Image.new("RGBA", size, "white")
        ours = np.asarray(PIL.Image.alpha_composite(paper, PIL.Image.fromarray(ours)))
    share = wrong_share(ours, reference)
    tallies.append("right" if share <= MOST_WRONG else "wrong, and said" if said else "silent")
    if options.resvg and file.suffix == ".svg":
        theirs, browsers = references.resvg(file, size), references.chromium(file, size)
        tallies += ["right in resvg"] * (wrong_share(theirs, reference) <= MOST_WRONG)
        if wrong_share(theirs, browsers) <= MOST_WRONG and not said:
            error = min(wrong_share(ours, each) for each in (theirs, browsers))
            tallies += ["silent where resvg and Chromium agree"] * (error > MOST_WRONG)
    if tallies[1] != "right" or tallies[-1].startswith("silent"):
        name = file.relative_to(options.folder)
        print(f"{share:6.1%} {name} [{'; '.join(tallies[1:])}] {'; '.join(said)[:150]}", flush=True)
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            pair = PIL.Image.fromarray(np.hstack([ours, reference]))
            pair.save(options.save / f"{'_'.join(name.parts)}.png")
    return tallies


def main(arguments: list[str] | None = None) -> Counter[str]:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keep reference pictures here")
    parser.add_argument("--stored", action="store_true", help="compare with the PNG beside a file")
    parser.add_argument("--resvg", action="store_true", help="score resvg too")
    parser.add_argument("--save", type=Path, help="save each wrong picture beside its reference")
    options, counts = parser.parse_args(arguments), Counter[str]()
    with ExitStack() as stack, warnings.catch_warnings(action="ignore"):
        cache = options.cache or Path(stack.enter_context(TemporaryDirectory()))
        references = References(cache, stack)
        for file in sorted(options.folder.rglob("*")):
            if file.suffix in (".svg", ".psd", ".psb", ".ora"):
                counts.update(score(file, references, options))
    for tally, count in counts.items():
        print(f"{count:5} {count / max(counts['files'], 1):6.1%} {tally}")
    return counts


if __name__ == "__main__":
    main()
