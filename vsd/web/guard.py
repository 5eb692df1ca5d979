"""What a request must be before it reaches the API, and the headers that every answer gets."""

import hashlib
import secrets
from contextlib import suppress
from ipaddress import ip_address
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vsd.api.options import LONGEST_QUERY
from vsd.web.answers import JsonAnswer

LARGEST_BODY = 400_000
# These routes are sent all of a word's labels, which may fill a browser's storage.
LARGEST_BODIES = {f"/api/{name}": 5_000_000 for name in ("suggest", "evaluate", "train", "rows", "page/labels")}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Starlette would ask the system, and Windows may call a script text/plain, which a browser refuses to run.
PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class Guard:
    """ASGI middleware. With a `token`, a request must show it; without one, it must be addressed to this machine."""

    def __init__(self, app: ASGIApp, host: str, token: str | None = None) -> None:
        self._app = app
        self._host = host.lower()
        self._token = token
        # A host's ports share their cookies, so each server's has a name of its own.
        self._cookie = f"vsd-{hashlib.sha256((token or '').encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        added = self._headers_for(request)
        page_type = PAGE_TYPES.get(".html" if scope["path"] == "/" else PurePosixPath(scope["path"]).suffix)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(added)
                if page_type and message["status"] == 200:
                    headers["Content-Type"] = f"{page_type}; charset=utf-8"
            await send(message)

        answer = self._refusal(request) or self._app
        await answer(scope, receive, send_with_headers)

    def _headers_for(self, request: HTTPConnection) -> dict[str, str]:
        """A token in the URL becomes a cookie, which the page's scripts, requests and CSV links then carry."""
        if not self._is_token(request.query_params.get("token", "")):
            return HEADERS
        return HEADERS | {"Set-Cookie": f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Lax"}

    def _refusal(self, request: HTTPConnection) -> JsonAnswer | None:
        host = request.headers.get("host", "")
        length = request.headers.get("content-length", "0")
        if self._token and not self._shows_token(request):
            reason = "This server needs its token. Open the URL that `vsd serve` printed, with its ?token= part."
            return JsonAnswer({"detail": reason}, 401, {"WWW-Authenticate": "Bearer"})
        if not self._token and not self._is_this_machine(host):
            return _refused(400, "This server does not answer to that host name. Use localhost or its address.")
        if request.headers.get("origin", f"//{host}").partition("//")[2] != host:
            return _refused(403, "Requests from other sites' pages are refused.")
        if len(request.scope["query_string"]) > LONGEST_QUERY:
            return _refused(414, f"The query is over {LONGEST_QUERY:,} bytes. Shorten it.")
        if "transfer-encoding" in request.headers:
            return _refused(411, "Send the body with a Content-Length.")
        largest = LARGEST_BODIES.get(request.scope["path"], LARGEST_BODY)
        if not length.isdecimal() or int(length) > largest:
            return _refused(413, f"The request is over {largest:,} bytes. Give a file to the command instead.")
        return None

    def _shows_token(self, request: HTTPConnection) -> bool:
        shown = (
            request.query_params.get("token", ""),
            request.cookies.get(self._cookie, ""),
            request.headers.get("authorization", "").partition(" ")[2],
        )
        return any(map(self._is_token, shown))

    def _is_token(self, shown: str) -> bool:
        return bool(self._token) and shown.isascii() and secrets.compare_digest(shown, self._token or "")

    def _is_this_machine(self, host: str) -> bool:
        """A stranger's domain can be made to point here, so only our own name and loopback addresses are taken."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self._host) or ip_address(name).is_loopback
        return False


def _refused(status: int, reason: str) -> JsonAnswer:
    return JsonAnswer({"detail": reason}, status)
