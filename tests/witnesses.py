"""Witnesses of the public log for tests: one that is only a key, and a real one in a thread."""

import threading
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from tapete_log.signing import Signer
from tapete_log.transparency.checkpoints import WITNESS, VerifierKey
from tapete_witness.server import WitnessServer

COSIGNER = Signer(bytes([9] * 32))
WITNESS_KEY = str(VerifierKey("auditor.example", WITNESS, COSIGNER.public))
LISTED_WITNESS = f"https://auditor.example#{WITNESS_KEY}"


def cosigned(checkpoint, at_ms):
    return checkpoint.with_lines(checkpoint.cosignature("auditor.example", COSIGNER, at_ms // 1000))


def witnessed(folder, *checkpoints):
    """The audit's options for these, each of which is a checkpoint and the time of its cosignature."""
    (file := folder / "checkpoints.txt").write_text("\n".join(str(cosigned(*each)) for each in checkpoints))
    return {"checkpoints": [file], "witnesses": [WITNESS_KEY]}


@contextmanager
def serving(witness, port=0):
    with WitnessServer(witness, "127.0.0.1", port) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def fetch(url, body=None):
    """The status, the content and its type."""
    try:
        response = build_opener(ProxyHandler({})).open(url, body, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read(), response.headers["content-type"]
