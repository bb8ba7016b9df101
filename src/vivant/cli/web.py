"""`vivant web`."""

import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vivant.cli.options import PosterOption, seconds, with_shared_flags
from vivant.scene.settings import RunOptions

if TYPE_CHECKING:
    from vivant.export.web import Site

_SCENES_HELP = "Gallery names, file.py or file.py:name. 'gallery' is all of Vivant's scenes."
_RUNTIME_HELP = "By default a scene is light if it compiles, and otherwise runs in Python."
_SCRIPTS_HELP = "Gives typed text its outlines in these too, beyond Latin: greek,arabic."
_INCLUDE_HELP = "Also publishes these files, from the scene's folder. Repeat it for more."


@with_shared_flags
def command(
    scenes: Annotated[list[str], typer.Argument(metavar="SCENE...", help=_SCENES_HELP)],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ],
    run: RunOptions,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then shows the page at a local address.")
    ] = False,
    poster: PosterOption = None,
    runtime: Annotated[
        str | None, typer.Option("--runtime", metavar="light|python", help=_RUNTIME_HELP)
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option("--include", metavar="GLOB", help=_INCLUDE_HELP)
    ] = None,
    scripts: Annotated[
        list[str] | None, typer.Option("--scripts", metavar="NAMES", help=_SCRIPTS_HELP)
    ] = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Puts Python in the folder, if a scene needs it.")
    ] = False,
) -> None:
    """Write a static, interactive web page: for one scene, or a gallery of several."""
    from vivant.export.web import web
    from vivant.export.web.site.serve import preview_server

    chosen: Any = runtime and runtime.strip().lower()
    site = web(
        scenes,
        output,
        poster=None if poster is None else seconds(poster),
        runtime=chosen,
        include=include or (),
        scripts=scripts or (),
        offline=offline,
        **run,
    )
    for note in site.notes:
        warnings.warn(note, stacklevel=1)
    print(f"Wrote {site.path}")
    for scene in site.bundled:
        _describe(site, scene)
    print("\nTo embed it, paste this into a page beside that folder:\n")
    lines = (line for snippet in site.snippets.values() for line in snippet.splitlines())
    print(*dict.fromkeys(lines), sep="\n")
    if not serve:
        print("\nTo see it, add --serve.")
        return
    with preview_server(site.path.parent) as server, suppress(KeyboardInterrupt):
        print(f"\nSee it at http://127.0.0.1:{server.server_port}/  (Ctrl-C stops)", flush=True)
        server.serve_forever()


def _describe(site: "Site", scene: str) -> None:
    weight = site.weights[scene]
    parts = {"code": weight.code, "images and fonts": weight.media, "poster": weight.poster}
    listed = ", ".join(f"{name} {_size(size)}" for name, size in parts.items() if size)
    kind = "is light" if site.runtimes[scene] == "light" else "runs in Python"
    print(f"{scene} {kind}: {_size(sum(weight))} gzipped ({listed})")
    if names := site.bundled[scene]:
        print(f"{scene} publishes: {', '.join(names)}")
    if problem := site.fallbacks.get(scene):
        print(f"{scene} is not light, which costs each visitor {_size(weight.code)}:\n  {problem}")


def _size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 999_500 else f"{max(count / 1e3, 1):.0f} kB"
