"""The studio: a local page with a live scene, its controls, a timeline and export."""

import sys
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Unpack

from vivant.hosts.osc.listener import OscInput
from vivant.hosts.panel.server import Server
from vivant.hosts.studio.app import Studio
from vivant.loading import SceneRef, end_script_if_loading
from vivant.picture.assets import FileName
from vivant.scene.settings import RunOptions, Settings

__all__ = ["studio"]


def studio(
    scene: SceneRef,
    *,
    record: FileName | None = None,
    osc: int | str | None = None,
    port: int | None = None,
    browser: bool = True,
    **options: Unpack[RunOptions],
) -> None:
    """Serve the studio on this machine until Ctrl-C, and open it unless `browser` is false.

    A scene given by its file's name reloads on save. `size` is that of exports, which go to the
    current folder. Without `port`, any free one serves. `record` and `osc` are as for `play`.
    """
    end_script_if_loading()
    settings = Settings.of(options)
    app = Studio(scene, settings)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        stack.callback(app.close)
        if osc is not None:
            app.osc = stack.enter_context(closing(OscInput(osc, app.session, app.session.say)))
        server = Server(app.post, port, app.files)
        stack.callback(server.wait)
        stack.callback(server.close)
        if record is not None:
            app.session.record(Path(record))
        print(f"The studio is at {server.url}\nCtrl-C stops it.", file=sys.stderr, flush=True)
        if browser:
            # A browser that runs in the terminal would hold this thread until it quits.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        app.run()
