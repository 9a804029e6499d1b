"""Let in only requests that carry the token, and come from the studio's own address."""

from __future__ import annotations

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_REFUSAL = "Refused. Open the whole address that 'volition studio' printed."


class TokenGuard:
    """ASGI middleware. The token is the first part of every path, so scripts and the socket need it too.

    A cookie would not do: a browser sends it to every other server on this machine.
    """

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]
        self.origins = [f"http://{host}" for host in self._hosts]
        sockets = " ".join(f"ws://{host}" for host in self._hosts)
        self._headers = {
            "Referrer-Policy": "no-referrer",
            # NiceGUI's page has inline scripts and styles, and compiles its templates in the browser.
            "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval'; "
            f"img-src 'self' data:; connect-src 'self' {sockets}; frame-ancestors 'none'",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list(message.get("headers", ()))
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        if scope["type"] == "lifespan" or self._is_authorised(scope):
            await self._app(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    def _is_authorised(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        token = scope["path"].removeprefix("/").partition("/")[0]
        return (
            headers.getlist("host") in [[host] for host in self._hosts]
            and all(origin in self.origins for origin in headers.getlist("origin"))
            and secrets.compare_digest(token.encode(errors="replace"), self._token)
        )
