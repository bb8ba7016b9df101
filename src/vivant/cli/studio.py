"""`vivant studio`."""

from typing import Annotated

import typer

import vivant
from vivant.cli import options


def command(
    scene: options.SceneArgument,
    size: options.SizeOption = None,
    seed: options.SeedOption = None,
    assignments: options.SetOption = None,
    pointer: options.PointerOption = None,
    input: options.InputOption = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="Any free one by default.")] = None,
    browser: Annotated[
        bool, typer.Option("--browser/--no-browser", help="Opens the page in your browser.")
    ] = True,
) -> None:
    """Tune a scene in a local page, with sliders, a timeline and export. It reloads on save."""
    vivant.studio(
        scene, **options.shared(size, seed, assignments, pointer, input), port=port, browser=browser
    )
