"""`vivant play`."""

from pathlib import Path
from typing import Annotated

import typer

import vivant
from vivant.cli import options

RecordOption = Annotated[
    Path | None, typer.Option(metavar="TAKE.jsonl", help="Records all input as a take.")
]
OscOption = Annotated[
    str | None,
    typer.Option(metavar="[HOST:]PORT", help="Listens for OSC and TUIO, on loopback if no host."),
]


def command(
    scene: options.SceneArgument,
    size: options.SizeOption = None,
    seed: options.SeedOption = None,
    assignments: options.SetOption = None,
    pointer: options.PointerOption = None,
    input: options.InputOption = None,
    record: RecordOption = None,
    osc: OscOption = None,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fills the screen.")] = False,
    kiosk: Annotated[
        bool,
        typer.Option("--kiosk", help="Fills the screen, hides the cursor, restarts on failure."),
    ] = False,
    painter: options.PainterOption = None,
) -> None:
    """Show a scene in a window that reloads on save. Press H there for the keys."""
    vivant.play(
        scene,
        **options.shared(size, seed, assignments, pointer, input),
        record=record,
        osc=osc,
        fullscreen=fullscreen,
        kiosk=kiosk,
        painter=painter,
    )
