"""`vivant studio`."""

from typing import Annotated

import typer

import vivant
from vivant.cli import options
from vivant.cli.play import OscOption, RecordOption
from vivant.scene.settings import RunOptions


@options.with_shared_flags
def command(
    scene: options.SceneArgument,
    run: RunOptions,
    record: RecordOption = None,
    osc: OscOption = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="Any free one by default.")] = None,
    browser: Annotated[
        bool, typer.Option("--browser/--no-browser", help="Opens the page in your browser.")
    ] = True,
) -> None:
    """Tune a scene in a local page, with sliders, a timeline and export. It reloads on save."""
    vivant.studio(
        scene,
        **run,
        record=record,
        osc=osc,
        port=port,
        browser=browser,
    )
