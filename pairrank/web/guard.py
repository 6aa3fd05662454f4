"""Refuse other sites' pages and requests past the size limits, before any of a body is parsed."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

JSON_MEGABYTES, FILE_MEGABYTES = 10, 200
_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
# The library's page of the API's docs has its own script and styles inline.
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


class Guard:
    """A Host must be one of `names` or an address: another name is a site that has pointed itself at this machine."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app, self._names = app, {"localhost", *map(str.lower, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        takes_a_file, received = scope["path"].startswith("/files/"), 0
        megabytes = FILE_MEGABYTES if takes_a_file else JSON_MEGABYTES
        too_large = HTTPException(413, f"the request is past the limit of {megabytes} MB")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > megabytes << 20:
                raise too_large
            return message

        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
                MutableHeaders(scope=message).update(
                    {"content-security-policy": policy, "x-content-type-options": "nosniff"}
                )
            await send(message)

        headers = Headers(scope=scope)
        length, refusal = headers.get("content-length", ""), self._refusal(scope, headers, takes_a_file)
        if refusal := refusal or (too_large if length.isdecimal() and int(length) > megabytes << 20 else None):
            await JSONResponse({"detail": refusal.detail}, refusal.status_code)(scope, receive, with_policy)
        else:
            await self._app(scope, counted, with_policy)

    def _refusal(self, scope: Scope, headers: Headers, takes_a_file: bool) -> HTTPException | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_own(host):
            return HTTPException(403, "the Host header is not this server's name: give that name to --host")
        is_a_visit = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_a_visit
        if is_foreign or (origin is not None and origin.partition("://")[2] != host):
            return HTTPException(403, "this server answers no other site's page")
        if scope["method"] == "POST" and not takes_a_file and "json" not in headers.get("content-type", ""):
            return HTTPException(415, "the body must be JSON, with the header Content-Type: application/json")
        return None

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
