"""A static host behind a slow line."""

import gzip
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

BITS_A_SECOND, ROUND_TRIP = 9e6, 0.04
_PACKETS = 8192  # bytes sent at a time, so that downloads share the line


class _Line:
    def __init__(self) -> None:
        self._lock, self._free_at = threading.Lock(), 0.0

    def carry(self, count: int) -> None:
        with self._lock:
            self._free_at = done = (
                max(self._free_at, time.perf_counter()) + 8 * count / BITS_A_SECOND
            )
        time.sleep(max(done - time.perf_counter(), 0))


@cache
def gzipped(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)


class _Handler(SimpleHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    line: _Line | None = None

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if not file.is_file():
            self.send_error(404)
            return
        body = gzipped(file) if self.line else file.read_bytes()
        time.sleep(ROUND_TRIP if self.line else 0)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")  # as on GitHub Pages
        if self.line:
            self.send_header("Content-Encoding", "gzip")
        else:  # A page must be isolated to measure its own memory.
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        self.end_headers()
        with suppress(ConnectionError):
            for start in range(0, len(body), _PACKETS):
                packets = body[start : start + _PACKETS]
                if self.line:
                    self.line.carry(len(packets))
                self.wfile.write(packets)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosting(folder: Path, *, is_slow: bool) -> Iterator[str]:
    """Gives its address. All connections share the one line."""
    handler = type("Handler", (_Handler,), {"line": _Line() if is_slow else None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
