"""Writes the pages of figures, and their chart, from a file that `make bench` has stored."""

import json
import math
import sys
from pathlib import Path

import vivant as v
from bench.harness import HEADER, Row, as_markdown
from scripts.reference import DOCS

TITLES = {
    "crowds": "Crowds",
    "painting": "Every other node, and the gallery",
    "fields": "Fields",
    "artwork": "Illustrations",
    "shoal": "Simulation",
    "paths": "Paths",
    "long_paths": "Long paths",
    "export": "Files",
    "svg": "Animated SVG and Lottie",
    "jobs": "Long renders",
    "senses": "Sound",
    "video": "Video and the camera",
    "window": "The window",
    "light": "The light page",
    "browser": "Painting in a page",
    "notebook": "The studio and the notebook",
    "gpu_share": "The CPU's share of a GPU frame",
}
# These need a larger machine, and so have a page and a run of their own.
SCALING_TITLES = {"gpu": "The GPU painter", "cores": "Many cores"}
INTRODUCTION = """\
<!-- Written by `python -m scripts.performance out/bench.json`. -->
# Performance

`make bench` prints these tables, and `make bench ONLY=crowds` one of them. Each figure is a ratio
against a peer in the same run, so it carries over to other machines better than a time does. Rivals
take turns, on input that changes every frame, and the median counts. Frames are 1080p unless a row
says otherwise. Where a row tries several peers, it names the fastest. A ratio is the peer's time
over ours, so more is better, unless its target has a "≤".

- **Threads.** Vivant's kernels and software OpenGL paint on every core. Skia, Cairo and pygame
  paint on one, as they come. All Python runs on one, on both sides.
- **Crowds and single nodes** go through `v.rasterize`, which makes a new painter and a new array
  for each frame. Our time includes building the picture. Peers paint on a surface that they keep.
- **Rows that say "painting only"** leave out simulating and building the picture. They use one
  painter from frame to frame, as `render` and `play` do, so what has not changed is not painted
  again. The gallery's peer is our own test renderer, which sends the whole picture through Skia
  in every frame. A Skia program that kept its layers would be quicker.
- **The fish** are translucent and 20 to 56 px long. The Skia loop is skia-python with a `drawPath`
  for each. The OpenGL sprites are drawn beforehand, take one instanced call, and are not read back.
- **In a window** our time includes the simulation, and the aquarium's includes its water, light and
  plants. The peer only turns and blits as many sprites of the same sizes, on a flat colour.
- **Text.** We kern and shape every string. Skia's `drawString` does neither, and its rows say so.
- **A painting row that misses its target** also gives its limit: the ratio if painting took no
  time, and only the Python that builds the picture and one write of each pixel were left.
- **Commands** start with the package's bytecode compiled, as pip leaves it. **Pages** load with an
  empty cache, in a window that has been open for a second. Time to live ends when the first frame
  is painted, or when p5.js first calls `draw`.
- **Blend2D** is not in these runs. Measured elsewhere, from C++, version 0.21 painted 10,000 fish
  in 39 ms on one thread and 21 ms on two, where the Skia loop took 257 ms: 6.6x and 12x that loop.

Measured on {machine}.
A GPU and more cores are not measured. On a machine that has them, `make bench ONLY="gpu cores"`
does that, and the script that wrote this page puts their rows in `docs/scaling.md`.
Ratios move by a tenth or two from run to run, and now and then by a third. They differ as much
between processors.
The memory rows of the page and the widget run for 15 s, or for `VIVANT_SOAK` seconds.

![Vivant's speed at crowds, as a multiple of each named peer's](pictures/speed.svg)
"""
SCALING_INTRODUCTION = """\
<!-- Written by `python -m scripts.performance out/bench.json`. -->
# Performance on a GPU and many cores

`make bench ONLY="gpu cores"` prints these tables, by [the usual method](performance.md).
Measured on {machine}.
"""
_BAR, _LABELS, _WIDTH = 24, 380, 780


def chart(rows: list[Row]) -> v.Pictures:
    """Bars on a logarithmic scale, from 1x."""
    top, bottom = 1.35 * max(row.value for row in rows), 20 + _BAR * len(rows)

    def x(ratio: float) -> float:
        return _LABELS + (_WIDTH - _LABELS) * math.log(max(ratio, 1)) / math.log(top)

    for tick in [each for each in (1, 2, 5, 10, 20, 50) if 1.1 * each < top]:
        yield v.line((x(tick), 12), (x(tick), bottom), stroke="#d5dbe3")
        yield v.text(f"{tick}x", (x(tick), bottom + 16), 13, "#5b6675", align="center")
    for n, row in enumerate(sorted(rows, key=lambda row: -row.value)):
        y = 16 + _BAR * n
        yield v.text(
            f"{row.work}, against {row.peer}", (_LABELS - 10, y + 13), 13, "#1d2633", align="right"
        )
        yield v.rect(_LABELS, y, x(row.value) - _LABELS, 17, fill="#0f8fa3")
        yield v.text(
            f"{row.value:.{int(row.value < 10)}f}x", (x(row.value) + 6, y + 13), 13, "#1d2633"
        )


def is_speed(row: Row) -> bool:
    return row.unit == "x" and not row.at_most


def tables(results: dict[str, list[Row]], titles: dict[str, str]) -> str:
    rows = [row for name in titles for row in results[name]]
    behind = [row for row in rows if is_speed(row) and row.value < 1]
    sections = {"Where a peer still wins": sorted(behind, key=lambda row: row.value)}
    for name, title in titles.items():
        sections[title] = [row for row in results[name] if row not in behind]
    parts = []
    for title, rows in sections.items():
        if rows:
            parts += [f"\n## {title}\n", HEADER, *map(as_markdown, rows)]
    return "\n".join([*parts, ""])


def write_chart(rows: list[Row]) -> None:
    bars = [row for row in rows if is_speed(row)]
    scene = v.animation(size=(_WIDTH, 46 + _BAR * len(bars)), background="white")
    v.render(scene(lambda f: chart(bars)), DOCS / "pictures" / "speed.svg", at=0)


def main() -> None:
    """A page stays as it is unless the file has rows for all of it."""
    stored = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    machine = stored.pop("machine")
    results = {name: [Row(**row) for row in rows] for name, rows in stored.items()}
    has_written = False
    for file, introduction, titles in [
        ("performance.md", INTRODUCTION, TITLES),
        ("scaling.md", SCALING_INTRODUCTION, SCALING_TITLES),
    ]:
        if missing := " ".join(name for name in titles if not results.get(name)):
            print(f'{file} stays as it is. It needs the rows of `make bench ONLY="{missing}"`.')
            continue
        text = introduction.format(machine=machine) + tables(results, titles)
        (DOCS / file).write_text(text, encoding="utf-8")
        has_written = True
        if "crowds" in titles:
            write_chart(results["crowds"])
    if not has_written:
        sys.exit("The file lacks some rows of each page.")


if __name__ == "__main__":
    main()
