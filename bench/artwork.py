"""Loading an illustration of 5,000 paths and painting it for the first time, against resvg."""

import numpy as np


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
