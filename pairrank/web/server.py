"""Listen, once the model is warm."""

import gc
import ipaddress
import logging
import socket

import uvicorn

from pairrank.corpus.errors import PairrankError
from pairrank.ranking.index import DocumentIndex
from pairrank.ranking.ranker import Ranker
from pairrank.web.app import create_app

log = logging.getLogger(__name__)


def serve(ranker: Ranker, documents: DocumentIndex | None = None, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Serve the page and the API until interrupted. Port 0 takes any that is free."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise PairrankError(f"cannot listen on {host}, port {port}: {error}; choose another with --port") from error
    with listener:
        # Or a small answer waits 40 ms for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # The table and the kernels load now, and not in the first request.
        ranker.rank_lists(["A 1"], [["A 1", "B"]])
        ranker.score(["A 1"], ["B"])
        ranker.search(["A 1"], documents or ["B"])
        address, port = listener.getsockname()[:2]
        is_private = ipaddress.ip_address(address).is_loopback
        if not is_private:
            log.warning("Anyone who can reach this machine can use this server and read its documents")
        app = create_app(ranker, documents, [host] if is_private else [host, socket.gethostname()])
        # The command collects garbage rarely, which suits a short run and would let a server grow.
        gc.freeze()
        gc.set_threshold(2000)
        log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False, ws="none")).run([listener])
