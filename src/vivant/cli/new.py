"""`vivant new`."""

from typing import Annotated

import oslex
import typer

import vivant


def command(
    name: Annotated[str, typer.Argument(help="The new file's name. A gallery name copies that.")],
    source: Annotated[
        str | None, typer.Option("--from", metavar="SCENE", help="Copy this gallery scene.")
    ] = None,
) -> None:
    """Write a starter scene, or a copy of a gallery scene. It overwrites nothing."""
    file = vivant.new(name, source)
    print(f"Wrote {file}. Next: vivant play {oslex.quote(str(file))}")
