"""The studio: a local page with a live scene, its controls, a timeline and export."""

import sys
import threading
import webbrowser
from collections.abc import Mapping
from contextlib import closing, suppress

from vivant.geometry.arrays import PointLike
from vivant.hosts.panel.settings import Settings
from vivant.hosts.studio.server import Server
from vivant.hosts.studio.workshop import Workshop
from vivant.loading import SceneRef, end_script_if_loading
from vivant.picture.assets import FileName

__all__ = ["studio"]


def studio(
    scene: SceneRef,
    *,
    size: PointLike | None = None,
    seed: int | None = None,
    params: Mapping[str, object] | None = None,
    pointer: PointLike | str | None = None,
    input: FileName | None = None,
    port: int | None = None,
    browser: bool = True,
) -> None:
    """Serve the studio on this machine until Ctrl-C, and open it unless `browser` is false.

    A scene given by its file's name reloads on save. `size` is that of exports, which go to the
    current folder. Without `port`, any free one serves.
    """
    end_script_if_loading()
    workshop = Workshop(scene, Settings(size, seed, params or {}, pointer, input))
    with closing(Server(workshop.inbox, port)) as server, suppress(KeyboardInterrupt):
        print(f"The studio is at {server.url}\nCtrl-C stops it.", file=sys.stderr, flush=True)
        if browser:
            # A browser that runs in the terminal would hold this thread until it quits.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        workshop.run()
