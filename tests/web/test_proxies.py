"""The web port behind a proxy."""

import asyncio
import json
import os
import re
import shutil
import ssl

import pytest

from tapete.v1 import lobby_pb2
from testkit.harness import SOCKET, refusal, tapete
from testkit.servers import NotInstalled, Server, listens, wait_until
from tests.docs.pages import page
from tests.web.browser import PROTOCOLS, Browser
from tests.web.certificates import self_signed

PLAIN = "server { listen 443; location / { proxy_pass http://127.0.0.1:7500; } }"


class Nginx(Server):
    """With this in its `http` block, and otherwise only what keeps its files in its own folder.

    The block listens on port 443 and passes to port 7500, for which its own port and `upstream` are put in.
    """

    def __init__(self, upstream, block=PLAIN):
        self._program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            raise NotInstalled("nginx is not installed: apt-get install nginx.")
        super().__init__()
        folders = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        block = block.replace("listen 443", f"listen 127.0.0.1:{self.port}").replace(":7500", f":{upstream}")
        http = f"access_log off; {folders} {block}"
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ {http} }}"
        )

    def start(self):
        self._launch([self._program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
        wait_until(lambda: listens(self.port), "nginx")


async def test_a_join_answers_through_nginx_while_its_stream_is_open(sqlite_store):
    async with tapete(sqlite_store) as system:
        with Nginx(system.server.web_port) as nginx:
            for protocol in PROTOCOLS:
                browser = Browser(f"http://127.0.0.1:{nginx.port}", protocol, (await system.guest()).token)
                tickets = browser.call(lobby_pb2.JoinRequest(game="brisca", seats=4))
                first = await asyncio.wait_for(anext(tickets), 15)
                assert first.ticket.state == lobby_pb2.TICKET_STATE_WAITING
                await tickets.aclose()


@pytest.mark.parametrize("scheme", ["ws", "wss"])
async def test_the_docs_nginx_carries_the_socket_and_tells_whose_it_is(sqlite_store, tmp_path, scheme):
    block, tls = re.search(r"```nginx\n(.*?)```", page("deploying.md"), re.DOTALL)[1], self_signed(tmp_path)
    block = block.replace("cert.pem", str(tls["certificate"])).replace("key.pem", str(tls["key"]))
    options = {"tls": ssl.create_default_context(cafile=tls["certificate"]), "server_name": "localhost"}
    if scheme == "ws":
        block, options = block.replace("443 ssl", "443"), {}
    limits = {"trusted_proxies": 1, "guests_per_hour": 1}
    async with tapete(sqlite_store, limits=limits, transport=SOCKET) as system:
        with Nginx(system.server.web_port, block) as nginx:
            system.socket_address = f"{scheme}://127.0.0.1:{nginx.port}"
            table = await (await system.guest(**options)).join("solitaire")
            seq = table.latest.seq
            assert (await table.move("draw")).seq == seq + 1
            forger = system.client(patience=0, **options)
            forger.channel("lobby")._options["additional_headers"] = {"x-forwarded-for": "192.0.2.1"}
            assert (await refusal(forger.sign_in_guest()))[1] == "RATE_LIMITED"


async def test_a_clients_own_line_of_x_forwarded_for_does_not_escape_the_limit_on_guests(sqlite_store):
    async def sign_in(number, *lines):
        body = json.dumps({"deviceSecret": str(number) * 16})
        head = [
            "POST /tapete.v1.LobbyService/SignInGuest HTTP/1.1",
            "host: x",
            "content-type: application/json",
            f"content-length: {len(body)}",
            *(f"x-forwarded-for: {line}" for line in lines),
        ]
        reader, writer = await asyncio.open_connection("127.0.0.1", system.server.web_port)
        writer.write("\r\n".join([*head, "", body]).encode())
        status = int((await reader.readline()).split()[1])
        writer.close()
        return status

    limits = {"trusted_proxies": 2, "guests_per_hour": 1}
    async with tapete(sqlite_store, services=["lobby", "wallet"], limits=limits) as system:
        assert await sign_in(1, "198.51.100.1", "192.0.2.1", "10.0.0.1") == 200
        assert await sign_in(2, "198.51.100.2", "192.0.2.1", "10.0.0.2") == 429
        assert await sign_in(3, "198.51.100.1", "192.0.2.2, 10.0.0.1") == 200
