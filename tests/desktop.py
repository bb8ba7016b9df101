"""A virtual X display, for tests and benchmarks that open real windows."""

import os
import subprocess
from contextlib import contextmanager


@contextmanager
def virtual_display(size=(800, 600)):
    """Yields an environment whose DISPLAY is a new Xvfb."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "{}x{}x24".format(*size)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()
