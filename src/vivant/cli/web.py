"""`vivant web`."""

import warnings
from pathlib import Path
from typing import Annotated

import oslex
import typer

from vivant.cli.options import InputOption, PointerOption, SeedOption, SetOption, SizeOption, shared

_SCENES_HELP = "Gallery names, file.py or file.py:name. 'gallery' is all of Vivant's scenes."


def command(
    scenes: Annotated[list[str], typer.Argument(metavar="SCENE...", help=_SCENES_HELP)],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ],
    offline: Annotated[
        bool, typer.Option("--offline", help="Puts the runtime in the folder, not on a CDN.")
    ] = False,
    size: SizeOption = None,
    seed: SeedOption = None,
    assignments: SetOption = None,
    pointer: PointerOption = None,
    input: InputOption = None,
) -> None:
    """Write a static, interactive web page: for one scene, or a gallery of several."""
    from vivant.export.web import web

    site = web(scenes, output, offline=offline, **shared(size, seed, assignments, pointer, input))
    for note in site.notes:
        warnings.warn(note, stacklevel=1)
    print(f"Wrote {site.path}")
    for scene, names in site.bundled.items():
        if names:
            print(f"{scene} publishes: {', '.join(names)}")
    folder = oslex.quote(str(site.path.parent))
    print(f"\nTo see it:\n\npython -m http.server -b 127.0.0.1 -d {folder}")
    print("\nTo embed it, paste this into a page beside that folder:\n")
    lines = (line for snippet in site.snippets.values() for line in snippet.splitlines())
    print(*dict.fromkeys(lines), sep="\n")
