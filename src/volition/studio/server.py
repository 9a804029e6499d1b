"""Serve one session with NiceGUI, on this machine only."""

from __future__ import annotations

import asyncio
import errno
import gc
import secrets
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from types import FrameType

import uvicorn
from fastapi import FastAPI
from nicegui import Client, core, ui

from volition.errors import UsageError
from volition.studio.auth import HOST, TokenGuard
from volition.studio.browser_page import page
from volition.studio.state.session import Session

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<path d="M1 14C10 14 6 2 15 2" fill="none" stroke="#2a6fb0" stroke-width="2.5"/></svg>'
)


def serve(session: Session, port: int, ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C, and call `ready` with the address. Raise `UsageError` if the port is not free."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        gc.freeze()  # Otherwise each full collection walks every module, and stalls a drag.
        watcher = asyncio.create_task(session.watch())
        ready(f"http://{HOST}:{port}/{token}/")
        yield
        # On Python 3.11, an outbox that gets a message just as it is cancelled misses the cancellation.
        # NiceGUI would then wait for it, and log an error.
        for client in Client.instances.values():
            client.outbox.stop()
        watcher.cancel()
        with suppress(asyncio.CancelledError):
            await watcher

    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        cause = "another program has taken it, perhaps another studio" if is_taken else error.strerror
        raise UsageError(
            f"cannot listen on port {port}: {cause}. Leave out --port for a free one."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio skips a socket given to it.
        port = listener.getsockname()[1]
        token = secrets.token_urlsafe(24)
        app = FastAPI(lifespan=lifespan, openapi_url=None)
        guard = TokenGuard(app, token, port)
        core.sio.eio.cors_allowed_origins = guard.origins
        ui.page("/", response_timeout=30)(lambda: page(session))
        ui.run_with(
            app,
            mount_path=f"/{token}",
            title="Volition studio",
            favicon=_ICON,
            language="en-US",
            tailwind=False,
            binding_refresh_interval=None,
            reconnect_timeout=30,
            message_history_length=0,
            gzip_middleware_factory=None,
            show_welcome_message=False,
        )
        config = uvicorn.Config(
            guard,
            log_level="warning",
            proxy_headers=False,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):
            _Server(config, session).run([listener])


class _Server(uvicorn.Server):
    """It warns once before Ctrl-C throws work away."""

    def __init__(self, config: uvicorn.Config, session: Session) -> None:
        super().__init__(config)
        self._session = session
        self._warned_of: object = None

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        session = self._session
        at_stake = session.work_at_stake()
        state = (session.version, session.tune_job, at_stake)
        if sig == signal.SIGINT and at_stake and state != self._warned_of:
            self._warned_of = state
            print(
                f"\nStopping would lose {' and '.join(at_stake)}. Press Ctrl-C again to stop.",
                file=sys.stderr,
            )
        else:
            super().handle_exit(signal.SIGINT, frame)  # Any other would end Python before it has tidied up.
