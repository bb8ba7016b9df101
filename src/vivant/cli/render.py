"""`vivant render`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from vivant.cli.options import (
    PainterOption,
    PosterOption,
    SceneArgument,
    seconds,
    with_shared_flags,
)
from vivant.errors import VivantError
from vivant.scene.settings import RunOptions

_OUTPUT_HELP = (
    "A .png, .mp4, .webm, .mov, .gif, .webp, .svg, .pdf or Lottie (.json, .lottie) file, "
    "or frames/%05d.png."
)
_SHEET_HELP = "A contact sheet over seed, time or a parameter: seed, time=0..8, count=10,50,200."


@with_shared_flags
def command(
    scene: SceneArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)],
    run: RunOptions,
    at: Annotated[str | None, typer.Option(metavar="SECONDS", help="Makes a still.")] = None,
    start: Annotated[
        str | None, typer.Option(metavar="SECONDS", help="Where in the scene to begin.")
    ] = None,
    duration: Annotated[
        str | None, typer.Option(metavar="SECONDS", help="The take's or the scene's, or else 5.")
    ] = None,
    fps: Annotated[
        str | None, typer.Option(metavar="N", help="Frames a second: 30, or 25 for GIF.")
    ] = None,
    background: Annotated[
        str | None, typer.Option(metavar="COLOR", help="Replaces the scene's; 'none' is clear.")
    ] = None,
    loop: Annotated[
        bool | None, typer.Option("--loop/--no-loop", help="Makes the end meet the start.")
    ] = None,
    plays: Annotated[
        int | None, typer.Option(metavar="N", help="SVG, GIF or WebP plays N times, then holds.")
    ] = None,
    poster: PosterOption = None,
    dpi: Annotated[
        float | None, typer.Option(metavar="N", help="Pixels an inch: 300 for a still on paper.")
    ] = None,
    blur: Annotated[
        int | None, typer.Option(metavar="N", help="Motion blur from N samples a frame.")
    ] = None,
    quality: Annotated[
        int | None, typer.Option(metavar="1-100", help="For lossy formats; 80 by default.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="WHAT", help=_SHEET_HELP)] = None,
    like: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Takes the settings of an earlier output.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes; by default, what is fastest.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Renders on a Dask cluster.")
    ] = None,
    painter: PainterOption = None,
) -> None:
    """Render a scene to a picture, a video or an animation."""
    # Imports make a few hundred thousand objects, and next to no garbage.
    gc.set_threshold(100_000)
    from vivant.export.render import render

    made = render(
        scene,
        output,
        at=None if at is None else seconds(at),
        start=None if start is None else seconds(start),
        duration=None if duration is None else seconds(duration),
        fps=None if fps is None else _rate(fps),
        **run,
        background=background,
        loop=loop,
        plays=plays,
        poster=None if poster is None else seconds(poster),
        dpi=dpi,
        blur=blur,
        quality=quality,
        sheet=sheet,
        like=like,
        workers=workers,
        cluster=cluster,
        painter=painter,
    )
    # Spares the last collection at exit, which is a tenth of the time that a still takes.
    gc.freeze()
    length = f", {made.frames} frames, {made.seconds:.4g} s" if made.seconds else ""
    print(f"Wrote {made.path} ({made.paper or 'x'.join(map(str, made.size))}{length})")


def _rate(text: str) -> float:
    top, _, bottom = text.strip().lower().removesuffix("fps").partition("/")
    try:
        return float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        raise VivantError(f"--fps is a number, such as 30 or 29.97, not {text!r}.") from None
