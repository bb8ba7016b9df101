"""Loading an illustration of 5,000 paths and painting it for the first time, against resvg."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import resvg_py

import vivant as v
from bench.harness import FULL_HD, Row, race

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

        def ours(n: int) -> np.ndarray:
            return v.rasterize(v.load_svg(files[n]).picture, FULL_HD)

        def theirs(n: int) -> bytes:
            return resvg_py.svg_to_bytes(svg_path=str(files[n]))

        work = "Loading and first painting an illustration of 5,000 paths at 1080p"
        peers = {"resvg-py, which also writes a PNG": theirs}
        yield race(work, ours, peers, target=0.5, rounds=ROUNDS, warm_up=1)
