"""One `tapete up` for all the tests of the TypeScript SDK, and a port on which tests in Node can ask favours."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tapete_runtime.auth.tokens import Role
from tapete_witness.witness import Witness
from testkit.processes import Deployment
from testkit.servers import NotInstalled
from tests import witnesses

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "log_level": "warning",
    "money": {"top_up": 1000},
    # No turn runs out, however busy the machine is.
    "clocks": {"bot_delay": 0, "percent": 10_000, "ready": 600},
    "limits": {"address_work_percent": 100_000, "work_percent": 100_000, "guests_per_hour": 10_000},
}


@pytest.fixture(scope="session")
def built():
    if not (shutil.which("node") and (ROOT / "libs/typescript/dist").exists()):
        raise NotInstalled("Install Node.js 20.19 or later, and run `make typescript`.")


@pytest.fixture(scope="session")
def server(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typescript")
    deployment = Deployment(folder, {**SETTINGS, "data": folder / "data"}, replicas=0)
    witness = Witness(folder / "witness", "auditor.example", deployment.tokens.keys.public, print)
    with witnesses.serving(witness) as listening:
        deployment.witness = str(witness.key)
        deployment.all[0].settings["public_log"] = {"witnesses": [f"{listening.url}#{witness.key}"]}
        try:
            deployment.start()
            yield deployment
        finally:
            deployment.stop()


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.02], daemon=True).start()
        yield http.server_port
        http.shutdown()


@pytest.fixture(scope="session")
def serve_http():
    return serving


@pytest.fixture(scope="session")
def run(server):
    """Runs a program that is told where the server is, and gives its output."""

    class Favours(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = ""
            match self.path.split("/")[1:]:
                case ["restart"]:
                    server.stop()
                    server.start()
                case ["witness"]:
                    answer = server.witness
                case ["token", role, name, seconds]:
                    answer = server.tokens.issue(Role(role), name, int(seconds))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer.encode())

    def run(*command, cwd=ROOT, **variables):
        told = {"SERVER": server.socket_address, "FAVOURS": f"http://127.0.0.1:{port}", **variables}
        done = subprocess.run(
            command, cwd=cwd, env=os.environ | told, capture_output=True, text=True, timeout=400
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with serving(Favours) as port:
        yield run
