"""Every node and scene on the CPU painter, each against the fastest peer that can draw it.

Every frame differs from the last. For single nodes our time includes building the Picture and
handing over a new array of straight pixels, while peers paint on a surface that they keep. Rows
that say "painting only" give both sides Pictures that were built beforehand.
"""

from collections.abc import Iterator

import numpy as np
import skia

import vivant as v
from bench import _painting_nodes
from bench.harness import FULL_HD, Row, race, seconds_each
from tests.skia_reference import draw
from vivant.paint.cpu import CpuPainter
from vivant.paint.raster import blank
from vivant.paint.skia.drawing import surface_over

# Times that show each part of a scene's story.
MOMENTS = {"aquarium": (3, 6), "ride": (2, 24, 38), "meteors": (1, 4, 7), "white-room": (3, 7)}
FRAMES = 5


def rows() -> Iterator[Row]:
    for name, moments in MOMENTS.items():
        yield scene(name, moments, None if name == "white-room" else 2)
    yield lagoon()
    yield trails()
    yield from _painting_nodes.rows()


def scene(name: str, moments: tuple[int, ...], target: float | None) -> Row:
    run = v.Run(v.load(name), size=FULL_HD)
    pictures = [run.picture(t + n / 30) for t in moments for n in range(FRAMES)]
    painter, ours, theirs = CpuPainter(FULL_HD), blank(FULL_HD), blank(FULL_HD)
    surface = surface_over(theirs)

    def straight(frame: int) -> None:
        surface.getCanvas().clear(0)
        draw(surface.getCanvas(), pictures[frame])

    return race(
        f"`{name}` at 1080p, painting only",
        lambda frame: painter.paint(pictures[frame], ours),
        {"our own plain Skia code, which keeps nothing": straight},
        target,
        rounds=len(pictures) - 2,
    )


def lagoon() -> Row:
    run = v.Run(v.load("lagoon"), size=FULL_HD, pointer="wander")
    painter, pixels = CpuPainter(FULL_HD), blank(FULL_HD)
    (seconds,) = seconds_each(
        lambda step: painter.paint(run.picture(3 + step / 60), pixels), rounds=120, warm_up=10
    )
    work = "`lagoon` at 1080p, simulated and then painted"
    return Row(work, "", 1 / seconds, 60, "fps", detail=f"{seconds * 1e3:.3g} ms")


def trails() -> Row:
    run = v.Run(v.load("lagoon"), size=FULL_HD, params={"count": 300})
    white = v.rect(0, 0, *FULL_HD, fill="white")
    pictures = []
    for n in range(9):
        run.seek(180 + 2 * n)
        pictures.append(v.group(white, run.world.state.trails.picture().transformed(run.viewport)))
    discs = [list(discs_of(picture, v.Transform())) for picture in pictures]
    painter, ours, theirs = CpuPainter(FULL_HD), blank(FULL_HD), blank(FULL_HD)
    surface, paint = surface_over(theirs), skia.Paint(AntiAlias=True)

    def circles(frame: int) -> None:
        canvas = surface.getCanvas()
        canvas.clear(skia.ColorWHITE)
        for x, y, radius, color in discs[frame]:
            paint.setColor(color)
            canvas.drawCircle(x, y, radius, paint)

    return race(
        f"The trails of 300 of its fish ({len(discs[0]):,} discs) at 1080p, painting only",
        lambda frame: painter.paint(pictures[frame], ours),
        {"a Skia `drawCircle` per disc": circles},
        8,
    )


def discs_of(picture, transform: v.Transform) -> Iterator[tuple[float, float, float, int]]:
    """The members of every crowd of discs, in pixels."""
    for child in getattr(picture, "children", ()):
        yield from discs_of(child, transform @ picture.transform)
    if getattr(picture, "poses", None) == (v.Path.circle(),):
        argb = (picture.color * 255 + 0.5).astype(np.int64) @ (1 << 16, 1 << 8, 1, 1 << 24)
        radii = picture.scale_by[:, 0] * transform.stretch
        columns = *transform.apply(picture.at).T, radii, argb
        yield from zip(*(column.tolist() for column in columns), strict=True)
