"""A real studio and a real JupyterLab, each in a process of its own."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from tests.waiting import PATIENCE, until  # by its full name, since the benchmarks import this too

# Seconds. A loaded machine is slow, and no test waits this long when it passes.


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


class Lab:
    """JupyterLab on `folder`, where it also keeps its settings."""

    def __init__(self, folder):
        self.folder, self._token, home = folder, secrets.token_hex(), folder / ".jupyter"
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        flags = {
            "ServerApp.ip": "127.0.0.1",
            "ServerApp.port": 0,
            "ServerApp.allow_root": True,
            "ServerApp.open_browser": False,
            "ServerApp.log_level": "CRITICAL",
            "IdentityProvider.token": self._token,
            "LabApp.expose_app_in_browser": True,
            # Each of these would ask the internet for something.
            "LabApp.news_url": None,
            "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "LabApp.extension_manager": "readonly",
        }
        settings = home / "lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *(f"--{k}={v}" for k, v in flags.items())],
            cwd=folder,
            env=os.environ | dict.fromkeys(places, str(home)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def open(self, page, name, cells=None):
        """Show a notebook, written afresh if `cells` are given, once its kernel is ready."""
        import nbformat.v4

        if cells is not None:
            kernel = {"name": "python3", "display_name": "Python 3"}
            notebook = nbformat.v4.new_notebook(
                cells=list(map(nbformat.v4.new_code_cell, cells)), metadata={"kernelspec": kernel}
            )
            nbformat.write(notebook, self.folder / name)
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(f"{until(self._address)}doc/tree/{name}?token={self._token}")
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
        kernels = psutil.Process(self.process.pid).children(recursive=True)
        for process in *kernels, self.process:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def _address(self):
        assert self.process.poll() is None, "JupyterLab did not start."
        with suppress(StopIteration, ValueError):
            found = next((self.folder / ".jupyter").glob("jpserver-*.json"))
            return json.loads(found.read_text())["url"]
