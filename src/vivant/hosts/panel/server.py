"""The web server between a session and its views. It has a thread of its own.

Only a page that has been given its address can use it. That address holds a secret; a Host that is
not this machine's is refused, against DNS rebinding; a socket must come from the server's own
origin or one that it was told of; and no site may frame it. It serves only the files it is given.
"""

import asyncio
import errno
import json
import secrets
import socket
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from vivant.errors import VivantError
from vivant.hosts.panel.controller import Notice, Send

# Takes a page, known by the way to answer it, and its message: None once it has gone.
Hear: TypeAlias = Callable[[Send, Mapping[str, Any] | None], None]
# The type and the content of each, by name. More may be added while it serves.
Files: TypeAlias = Mapping[str, tuple[str, bytes | Path]]

_ADDRESS = "127.0.0.1"
# With any port, so that an SSH tunnel works.
_OWN_NAMES = (_ADDRESS, "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Seconds that a page gets to answer a goodbye.
_PARTING = 0.5


class Server:
    """Listens from when it is made until `close`."""

    def __init__(self, hear: Hear, port: int | None = None, files: Files | None = None) -> None:
        if port is not None and not 0 <= port < 1 << 16:
            raise VivantError(f"A port is from 0 to 65535, not {port}.")
        self._hear, self._files = hear, files or {}
        self.origins: set[str] = set()  # of other servers' pages that may connect
        self._token = secrets.token_urlsafe(18)
        try:
            listener = socket.create_server((_ADDRESS, port or 0))
        except OSError as error:
            cause = "It is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise VivantError(f"Cannot listen on port {port}: {cause}. Try another.") from None
        self.url = f"http://{_ADDRESS}:{listener.getsockname()[1]}/{self._token}/"
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(listener)), name="vivant-server", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        """It stops listening within a second."""
        self._closing.set_result(None)

    def wait(self) -> None:
        self._thread.join()

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/{token}/socket", self._talk)
        app.router.add_get("/{token}/{name:[^/]*}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_PARTING)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await asyncio.wrap_future(self._closing)
        await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host, own = request.headers.get("Host", ""), f"http://{request.host}"
        token = request.match_info.get("token", "").encode(errors="replace")
        if not (
            host.partition(":")[0] in _OWN_NAMES
            and request.headers.get("Origin", own) in (own, *self.origins)
            and secrets.compare_digest(token, self._token.encode())
        ):
            message = "Open the whole address that `vivant studio` printed. It changes every time."
            raise web.HTTPForbidden(text=message, headers=_HEADERS)
        return await handler(request)

    async def _file(self, request: web.Request) -> web.StreamResponse:
        if request.match_info["name"] not in self._files:
            raise web.HTTPNotFound(headers=_HEADERS)
        kind, content = self._files[request.match_info["name"]]
        headers = {**_HEADERS, "Content-Type": kind}
        if isinstance(content, Path):
            return web.FileResponse(content, headers=headers)
        return web.Response(body=content, headers=headers)

    async def _talk(self, request: web.Request) -> web.WebSocketResponse:
        # On loopback, deflating a frame takes longer than sending it.
        page = web.WebSocketResponse(compress=False, timeout=_PARTING)
        await page.prepare(request)
        loop, outbox = asyncio.get_running_loop(), asyncio.Queue[Notice | bytes]()

        def send(reply: Notice | bytes) -> None:
            with suppress(RuntimeError):  # The server has closed.
                loop.call_soon_threadsafe(outbox.put_nowait, reply)

        async def deliver() -> None:
            with suppress(ConnectionError):
                while True:
                    reply = await outbox.get()
                    if isinstance(reply, bytes):
                        await page.send_bytes(reply)
                    else:
                        await page.send_json(reply)

        delivering = asyncio.create_task(deliver())
        try:
            async for message in page:
                if message.type is WSMsgType.TEXT:
                    with suppress(json.JSONDecodeError):
                        self._hear(send, json.loads(message.data))
        finally:
            delivering.cancel()
            self._hear(send, None)
        return page
