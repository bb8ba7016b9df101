"""Firefox through Marionette, its own remote protocol, and WebKitGTK through WebDriver."""

import base64
import io
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import numpy as np
from desktop import virtual_display
from PIL import Image
from waiting import PATIENCE, until

_PREFERENCES = {
    "marionette.port": 0,  # Any that is free. It says which in the profile.
    # It needs no network, and must not look for one.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 0,
    "webgl.force-enabled": True,
}
# Each of Marionette's commands, as WebDriver has it.
_ROUTES = {
    "ExecuteScript": ("POST", "execute/sync"),
    "Navigate": ("POST", "url"),
    "SetTimeouts": ("POST", "timeouts"),
    "TakeScreenshot": ("GET", "screenshot"),
}
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Browser:
    """One page. `call(command, **parameters)` gives the value of a command."""

    def __init__(self, call):
        self._call = call
        call("SetTimeouts", script=1000 * PATIENCE)

    def goto(self, address):
        self._call("Navigate", url=address)

    def evaluate(self, function, argument=None):
        """As Playwright's, for the text of a function."""
        script = "return window.eval(`(${arguments[0]})`)(JSON.parse(arguments[1]))"
        return self._call("ExecuteScript", script=script, args=[function, json.dumps(argument)])

    def draw_svg(self, svg, size, t=None):
        """RGB over white, of an SVG in a page. An animated one is stopped at `t`."""
        script = """async ([svg, t]) => {
            document.body.style.margin = 0;
            document.body.innerHTML = svg;
            const root = document.querySelector("svg");
            if (t !== null) { root.pauseAnimations(); root.setCurrentTime(t); }
            await Promise.all([...document.querySelectorAll("image")].map((it) => it.decode()));
            await new Promise(requestAnimationFrame);
        }"""
        self.evaluate(script, [svg, t])
        shot = self._call("TakeScreenshot", full=False)
        with Image.open(io.BytesIO(base64.b64decode(shot))) as image:
            return np.asarray(image.crop((0, 0, *size)).convert("RGB"))


@contextmanager
def running_firefox(profile):
    """`profile` is an empty folder."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "The tests need Firefox on the PATH."
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    port = profile / "MarionetteActivePort"
    # Even headless, it has WebGL2 only with a display.
    with virtual_display() as environment, _running(command, environment):
        until(lambda: port.exists() and port.read_text())
        with (
            socket.create_connection(("127.0.0.1", int(port.read_text())), 2 * PATIENCE) as link,
            link.makefile("rwb") as stream,
        ):

            def read():
                length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
                return json.loads(stream.read(int(length)))

            def call(name, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                stream.write(b"%d:%s" % (len(message), message))
                stream.flush()
                _, _, error, result = read()
                assert not error, error
                return (result or {}).get("value")

            read()  # its greeting
            call("NewSession")
            yield Browser(call)


@contextmanager
def running_webkit(home):
    """`home` is an empty folder."""
    assert shutil.which("WebKitWebDriver"), "The tests need WebKitWebDriver on the PATH."
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    def request(method, path, body):
        with closing(HTTPConnection("127.0.0.1", port, timeout=2 * PATIENCE)) as link:
            link.request(method, path, json.dumps(body) if method == "POST" else None)
            response = link.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = ["WebKitWebDriver", f"--port={port}", "--host=127.0.0.1"]
    # On Mesa's software driver its GPU painter drops triangles of what is masked.
    settings = {"HOME": home, "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
    with virtual_display() as environment, _running(command, environment | settings):
        until(is_listening)
        session = request("POST", "/session", {"capabilities": {}})["sessionId"]

        def call(name, **parameters):
            method, route = _ROUTES[name]
            return request(method, f"/session/{session}/{route}", parameters)

        yield Browser(call)


@contextmanager
def _running(command, environment):
    """It ends with all that it has started."""
    with subprocess.Popen(command, env=environment, start_new_session=True, **_QUIET) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
