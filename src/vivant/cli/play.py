"""`vivant play`."""

from pathlib import Path
from typing import Annotated

import typer

import vivant
from vivant.cli import options
from vivant.scene.settings import RunOptions

RecordOption = Annotated[
    Path | None, typer.Option(metavar="TAKE.jsonl", help="Records all input as a take.")
]
OscOption = Annotated[
    str | None,
    typer.Option(metavar="[HOST:]PORT", help="Listens for OSC and TUIO, on loopback if no host."),
]


@options.with_shared_flags
def command(
    scene: options.SceneArgument,
    run: RunOptions,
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
        **run,
        record=record,
        osc=osc,
        fullscreen=fullscreen,
        kiosk=kiosk,
        painter=painter,
    )
