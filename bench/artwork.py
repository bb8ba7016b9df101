"""Loading an illustration of 5,000 paths and painting it for the first time, against resvg."""

import io
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import PIL.Image
import resvg_py

import vivant as v
from bench.harness import FULL_HD, Row, race
from scripts.score_artwork import MOST_WRONG, wrong_share

ROUNDS = 5


def illustration(seed: int, paths: int = 5000) -> str:
    """As an editor saves it: blobs of twelve curves, in layers, with ids and minified numbers."""
    rng = np.random.default_rng(seed)
    turns = np.linspace(0, 2 * np.pi, 37)
    shapes = []
    for n in range(paths):
        radii = rng.uniform(6, 40) * rng.uniform(0.7, 1, 37)
        ring = rng.uniform(0, (1920, 1080)) + radii[:, None] * np.c_[np.cos(turns), np.sin(turns)]
        steps = ring[1:].reshape(-1, 3, 2) - ring[:-1:3, None]
        numbers = " ".join(f"{each:.2f}" for each in steps.flat).replace(" -", "-")
        d = f"M{ring[0, 0]:.2f} {ring[0, 1]:.2f}c{numbers.replace('-0.', '-.')}z"
        paint = f'fill="#{rng.integers(64) * 0x3F1F3:06x}"'
        paint += ' stroke="#223" stroke-width="1.5"' * (n % 5 == 0) + ' opacity=".6"' * (
            n % 20 == 1
        )
        shapes.append(f'<path id="path{n}" {paint} d="{d}"/>')
    layers = ("".join(shapes[n : n + 100]) for n in range(0, paths, 100))
    body = "".join(f'<g id="layer{n}">{each}</g>' for n, each in enumerate(layers))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1920 1080">{body}</svg>'


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.svg") for n in range(ROUNDS + 1)]
        for seed, file in enumerate(files):
            file.write_text(illustration(seed), "utf-8")

        # resvg-py gives only a PNG, so both sides make one.
        def ours(n: int) -> bytes:
            pixels = v.rasterize(v.load_svg(files[n]).picture, FULL_HD)
            PIL.Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
            return png.getvalue()

        def theirs(n: int) -> bytes:
            return resvg_py.svg_to_bytes(svg_path=str(files[n]), skip_system_fonts=True)

        work = "Loading and first painting an illustration of 5,000 paths, to a PNG at 1080p"
        row = race(work, ours, {"resvg-py": theirs}, target=0.5, rounds=ROUNDS, warm_up=1)
        own, other = (np.asarray(PIL.Image.open(io.BytesIO(side(0)))) for side in (ours, theirs))
        assert wrong_share(own, other) < MOST_WRONG
        yield row
