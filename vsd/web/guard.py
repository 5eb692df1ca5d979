"""What a request must be before it reaches the API, and the headers that every answer gets."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 400_000
LONGEST_QUERY = 8_000
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        answer = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        if not self._is_ours(host):
            return 400, "This server does not answer to that host name. Use localhost or its address."
        if headers.get("origin", f"//{host}").partition("//")[2] != host:
            return 403, "Requests from other sites' pages are refused."
        if len(scope["query_string"]) > LONGEST_QUERY:
            return 414, f"The query is over {LONGEST_QUERY:,} bytes. Shorten it."
        if "transfer-encoding" in headers:
            return 411, "Send the body with a Content-Length."
        if not length.isdecimal() or int(length) > LARGEST_BODY:
            return 413, f"The request is over {LARGEST_BODY:,} bytes. For long texts, use `vsd tag --input`."
        return None

    def _is_ours(self, host: str) -> bool:
        """A stranger's domain can be made to point here, so only our own name is taken, and addresses, which cannot."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self._host) or ip_address(name).is_loopback or self._host in ("0.0.0.0", "::")
        return False
