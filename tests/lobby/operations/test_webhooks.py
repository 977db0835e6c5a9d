"""The receiver is a real HTTP server on loopback, and checks each request with the specification's own library."""

import asyncio
import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import standardwebhooks

from tapete.v1 import events_pb2 as events
from tapete_lobby.operations import webhooks
from tapete_runtime.clock import now_ms
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.sources import load_settings
from testkit.harness import eventually
from tests.economy.players import GAME
from tests.lobby.operations.desk import lost_by
from tests.lobby.running_lobby import becomes, lobby_beside, on_postgresql, on_sqlite, reason_of, serving

SECRET, OLD_SECRET = (f"whsec_{base64.b64encode(byte * 32).decode()}" for byte in (b"n", b"o"))


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.posts, self.answers, self.release = [], [], threading.Event()
        url = f"http://127.0.0.1:{self.server_port}/hook?key=hush"
        self.settings = {"shop": {"url": url, "secret": SECRET, "previous_secret": OLD_SECRET}}

    def positions(self):
        return [int(body["data"]["position"]) for _, body in self.posts]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        verified = [
            standardwebhooks.Webhook(each).verify(body, dict(self.headers)) for each in (SECRET, OLD_SECRET)
        ]
        self.server.posts.append((self.headers["webhook-id"], verified[0]))
        answer = self.server.answers.pop(0) if self.server.answers else 200
        if answer == "silence":
            self.server.release.wait()
        if answer in ("silence", "hang up"):
            self.close_connection = True
            return
        self.send_response(answer)
        self.send_header("location", "/elsewhere")
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setattr(webhooks, "FIRST_RETRY_MS", 1)
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.release.set()
        server.shutdown()


def ended(*numbers):
    matches = (
        events.MatchEnded(table_id=f"t{number}", game=GAME, kind="END_KIND_VOIDED") for number in numbers
    )
    return [events.DomainEvent(match_ended=match) for match in matches]


async def has_taken(lobby, position):
    async def state():
        (shop,) = await lobby.operator.webhooks.all()
        return shop.position, shop.behind, shop.failures

    await becomes(state, (position, 0, 0))


async def test_the_feed_comes_signed_and_in_order_whatever_the_receiver_does(store, receiver):
    async with serving(store) as lobby:
        await lobby.runtime.consumer(ended(0))  # from before the webhook
    async with serving(store, webhooks=receiver.settings) as lobby:
        receiver.answers = [500, "hang up", 302]
        table = await lost_by(*await lobby.system.guests(2))
        await has_taken(lobby, 3)
        assert receiver.positions() == [2, 2, 2, 2, 3]
        assert len({key for key, _ in receiver.posts}) == 2
        (_, end), (_, payment) = receiver.posts[-2:]
        assert (end["type"], end["data"]["match_ended"]["table_id"]) == ("match.ended", table)
        assert (payment["type"], payment["data"]["match_settled"]["match"]["rake"]) == ("match.settled", "10")

    receiver.posts.clear()
    async with serving(store, webhooks=receiver.settings) as lobby:
        await lobby.runtime.consumer(ended(4))
        await has_taken(lobby, 4)
        await lobby.operator.webhooks.resume("shop", "lost its data", after=0)
        await has_taken(lobby, 4)
        assert receiver.positions() == [4, 1, 2, 3, 4]
        assert await reason_of(lobby.operator.webhooks.resume("shop", "ahead", after=5)) == "UNKNOWN_POSITION"
        assert await reason_of(lobby.operator.webhooks.resume("other", "a slip")) == "UNKNOWN_WEBHOOK"


@on_sqlite
async def test_an_entry_that_gets_no_answer_holds_up_the_rest_until_it_is_skipped(
    store, receiver, monkeypatch
):
    monkeypatch.setattr(webhooks, "ANSWER_SECONDS", 1)
    monkeypatch.setattr(webhooks, "FIRST_RETRY_MS", 10**6)
    async with serving(store, webhooks=receiver.settings) as lobby:
        receiver.answers = ["silence"]
        await lobby.runtime.consumer(ended(1, 2))

        async def failed():
            return next((each for each in await lobby.operator.webhooks.all() if each.failures), None)

        shop = await eventually(failed)
        assert (shop.host, shop.behind, shop.problem) == ("127.0.0.1", 2, "It gave no answer in 1 seconds.")
        monkeypatch.setattr(webhooks, "ANSWER_SECONDS", 30)
        receiver.release.set()
        await lobby.operator.webhooks.resume("shop", "it cannot take that one", after=1)
        await has_taken(lobby, 2)
        assert receiver.positions()[-1] == 2


@on_postgresql
async def test_two_replicas_send_each_entry_once_and_one_takes_over_from_the_other(
    store, receiver, monkeypatch
):
    monkeypatch.setattr(webhooks, "_MOST_A_TURN", 2)
    async with serving(store, webhooks=receiver.settings) as lobby:
        async with lobby_beside(store, lobby.system, webhooks=receiver.settings) as other:
            await lobby.runtime.consumer(ended(*range(1, 21)))
            jobs = [job for each in (lobby, other) for job in each.runtime.jobs if job.name == "send_webhook"]
            await asyncio.gather(*(job._work() for job in jobs))
            await has_taken(other, 20)
        async with lobby.runtime.db.write() as connection:  # as a replica leaves it that dies in its turn
            await connection.run(
                webhooks._HOLD, name="shop", own="dead", now=now_ms() - webhooks.HELD_MS + 500
            )
        await lobby.runtime.consumer(ended(21))
        await has_taken(lobby, 21)
    assert receiver.positions() == list(range(1, 22))


def test_a_secret_can_come_from_a_variable_and_a_bad_one_is_not_repeated(tmp_path, monkeypatch):
    (file := tmp_path / "tapete.toml").write_text('[webhooks.shop]\nurl = "https://shop.example/hook"\n')
    monkeypatch.setenv("TAPETE_WEBHOOKS__SHOP__SECRET", f" {SECRET}\n")
    assert load_settings(file).webhooks["shop"].secret == SECRET
    assert SECRET not in repr(load_settings(file))
    monkeypatch.setenv("TAPETE_WEBHOOKS__SHOP__SECRET", "hunter2")
    with pytest.raises(SetupError, match=r"webhooks\.shop\.secret is wrong: write whsec_") as raised:
        load_settings(file)
    assert "hunter2" not in str(raised.value)
