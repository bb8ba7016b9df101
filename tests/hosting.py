"""A real studio and real notebook programs, each in a process of its own."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from tests.waiting import PATIENCE, until  # by its full name, since the benchmarks import this too

# As where the kernel is on another machine, and frames take Jupyter's own way.
NO_SOCKET = """window.WebSocket = new Proxy(WebSocket, {
    construct: (Socket, [url, ...rest]) => new Socket(`${url}`.replace(/socket$/, "none"), ...rest),
})"""


def vivant(folder, *words, **environment):
    command = [sys.executable, "-P", "-m", "vivant", *words]
    return subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, stderr=subprocess.PIPE, text=True
    )


@contextmanager
def studio(folder, *words, **environment):
    """The process of `vivant studio`, with its `url`. Ctrl-C ends it."""
    with vivant(folder, "studio", *words, "--no-browser", **environment) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("The studio is at"), line + process.stderr.read()
            process.url = line.split()[-1]
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(PATIENCE)
            process.kill()


def write_notebook(file, cells):
    import nbformat.v4

    kernel = {"name": "python3", "display_name": "Python 3"}
    code = list(map(nbformat.v4.new_code_cell, cells))
    nbformat.write(nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel}), file)


def own_settings(folder):
    """An environment in which notebook programs keep their settings in `folder`."""
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    places += ["XDG_CONFIG_HOME", "XDG_STATE_HOME"]
    own = dict.fromkeys(places, str(folder / ".jupyter"))
    return os.environ | own | {"MARIMO_SKIP_UPDATE_CHECK": "1"}


def end(process):
    """A process of ours, with its kernels."""
    for each in *psutil.Process(process.pid).children(recursive=True), process:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()


def is_listening(process):
    assert process.poll() is None, f"{process.args[2]} did not start."
    return any(each.status == "LISTEN" for each in psutil.Process(process.pid).net_connections())


@contextmanager
def served(folder, *words):
    """The address of a module that serves a notebook. `{}` in a word stands for its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *(word.format(port) for word in words)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, cwd=folder, env=own_settings(folder), **quiet)
    try:
        until(lambda: is_listening(process))
        yield f"http://127.0.0.1:{port}/"
    finally:
        end(process)


def voila(folder, cells):
    write_notebook(folder / "app.ipynb", cells)
    return served(folder, "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1", "--port={}")


class Lab:
    """JupyterLab on `folder`, where it also keeps its settings."""

    module, app, route = "jupyterlab", "LabApp", "doc/tree"

    def __init__(self, folder):
        self.folder, self._token, home = folder, secrets.token_hex(), folder / ".jupyter"
        flags = {
            "ServerApp.ip": "127.0.0.1",
            "ServerApp.port": 0,
            "ServerApp.allow_root": True,
            "ServerApp.open_browser": False,
            "ServerApp.log_level": "CRITICAL",
            "IdentityProvider.token": self._token,
            f"{self.app}.expose_app_in_browser": True,
            # Each of these would ask the internet for something.
            "LabApp.news_url": None,
            "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "LabApp.extension_manager": "readonly",
        }
        settings = home / "lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        self.process = subprocess.Popen(
            [sys.executable, "-m", self.module, *(f"--{k}={v}" for k, v in flags.items())],
            cwd=folder,
            env=own_settings(folder),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def open(self, page, name, cells=None):
        """Show a notebook, written afresh if `cells` are given, once its kernel is ready."""
        if cells is not None:
            write_notebook(self.folder / name, cells)
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(f"{until(self._address)}{self.route}/{name}?token={self._token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    @staticmethod
    def do(page, command):
        page.evaluate("(name) => jupyterapp.commands.execute(name).then(() => {})", command)

    @staticmethod
    def value(page, expression):
        """What a Python expression gives in the notebook's kernel, through JSON."""
        reply = page.evaluate(
            """(found) => jupyterapp.shell.currentWidget.sessionContext.session.kernel
                .requestExecute({ code: "", silent: true, user_expressions: { found } })
                .done.then((reply) => reply.content.user_expressions.found)""",
            f"__import__('json').dumps(({expression})).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def close(self):
        end(self.process)

    def _address(self):
        found = next((self.folder / ".jupyter").glob("jpserver-*.json"), None)
        # It writes its address down before it listens there.
        return is_listening(self.process) and found and json.loads(found.read_text())["url"]


class Notebook7(Lab):
    module, app, route = "notebook", "JupyterNotebookApp", "notebooks"
