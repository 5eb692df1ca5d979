"""`vsd serve`: a JSON API over one index, and the page that uses it."""

import logging
import socket
from pathlib import Path

import uvicorn

from vsd.api.index import Index
from vsd.web.routes import make_app
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log


def serve(index: Index, model: Path | None, host: str, port: int) -> None:
    app = make_app(index, model, host)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise VsdError(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Choose another with --port."
        ) from None
    with listener:
        # Without this, each small answer on a kept-alive connection waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        log.info(
            "Open http://%s:%d/ in a browser. Ctrl-C stops.",
            f"[{host}]" if ":" in host else host,
            listener.getsockname()[1],
        )
        # The page shows these messages itself.
        log.setLevel(max(log.level, logging.WARNING))
        uvicorn.Server(uvicorn.Config(app, log_level="error", server_header=False)).run([listener])
