"""A headless Firefox, driven through Marionette, its own remote protocol."""

import base64
import io
import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

import numpy as np
from browsing import serving
from PIL import Image
from waiting import until

_PREFERENCES = {
    "marionette.port": 0,  # Any that is free. It says which in the profile.
    # It needs no network, and must not look for one.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 0,
}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()  # its greeting
        self.call("WebDriver:NewSession")

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result

    def draw_svg(self, svg, size, t=None):
        """RGB over white, of an SVG in a page. An animated one is stopped at `t`."""
        script = """
            const [svg, t] = arguments;
            document.body.style.margin = 0;
            document.body.innerHTML = svg;
            const root = document.querySelector("svg");
            if (t !== null) { root.pauseAnimations(); root.setCurrentTime(t); }
            const images = [...document.querySelectorAll("image")];
            return Promise.all(images.map(image => image.decode()));
        """
        self.call("WebDriver:ExecuteScript", script=script, args=[svg, t])
        shot = self.call("WebDriver:TakeScreenshot", full=False)["value"]
        with Image.open(io.BytesIO(base64.b64decode(shot))) as image:
            return np.asarray(image.crop((0, 0, *size)).convert("RGB"))

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def running_firefox(folder):
    """On a blank page. `folder` is empty."""
    (profile := folder / "profile").mkdir()
    (site := folder / "site").mkdir()
    (site / "index.html").write_text("<!doctype html><body>")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "The tests need Firefox on the PATH."
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: port.exists() and port.read_text())
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as link,
                link.makefile("rwb") as stream,
                serving(site) as address,
            ):
                firefox = Firefox(stream)
                firefox.call("WebDriver:Navigate", url=address)
                yield firefox
        finally:
            process.terminate()
