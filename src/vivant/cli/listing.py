"""`vivant list`."""

from typing import Annotated

import typer

from vivant import gallery
from vivant.loading import load


def command(
    scenes: Annotated[
        list[str] | None, typer.Argument(metavar="[SCENE]...", help="The gallery by default.")
    ] = None,
) -> None:
    """Show the gallery's scenes, or your own, with their parameters."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    console = Console(markup=False, highlight=False, emoji=False)
    for scene in [load(each) for each in scenes or gallery.NAMES]:
        width, height = scene.stage.pixels
        console.print(Text.assemble((scene.name, "bold cyan"), (f"  {width} x {height}", "dim")))
        if scene.doc:
            console.print(Padding(scene.doc.partition("\n")[0], (0, 2), expand=False))
        table = Table.grid("", "", "", padding=(0, 2))
        for name, each in scene.parameters.items():
            value = scene.values[name]
            shown = "" if value is None else str(value).lower() if each.kind == "flag" else value
            table.add_row(f"{name}={shown}", Text(each.span, "dim"), each.help)
        console.print(Padding(table, (0, 0, 1, 4)))
