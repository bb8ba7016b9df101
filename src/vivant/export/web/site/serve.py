"""A preview of an exported folder, on this machine alone."""

from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

_HOST = "127.0.0.1"
# Python takes these from the system, and Windows' registry often has them wrong.
_TYPES = {
    **dict.fromkeys([".js", ".mjs"], "text/javascript"),
    ".html": "text/html",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".webp": "image/webp",
    ".zip": "application/zip",
}


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = _TYPES

    def send_head(self) -> BytesIO | BinaryIO | None:
        # Another site's page could reach this server under a name of its own.
        is_local = urlsplit(f"//{self.headers['Host']}").hostname in (_HOST, "localhost")
        names = Path(self.translate_path(self.path)).relative_to(self.directory).parts
        if is_local and not any(name.startswith(".") for name in names):
            return super().send_head()
        self.send_error(HTTPStatus.NOT_FOUND)
        return None

    def list_directory(self, path: str | PathLike[str]) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def preview_server(folder: Path) -> ThreadingHTTPServer:
    """A server that is listening, on a free port. Call its `serve_forever`."""
    return ThreadingHTTPServer((_HOST, 0), partial(_Handler, directory=folder.resolve()))
