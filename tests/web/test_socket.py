"""The socket, frame by frame, as the author of a client in another language would meet it."""

import asyncio
import ssl

import pytest
import trustme
from grpc import StatusCode
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tapete.v1 import jackpot_pb2, lobby_pb2, table_pb2, wallet_pb2
from tapete.v1.socket_pb2 import CancelCall, ClientFrame, ClientFrames, OpenCall, ServerFrames
from tapete_client import Client
from tapete_runtime.auth.tokens import Role
from tapete_runtime.limits import unused
from tapete_runtime.web import socket as sockets
from tapete_runtime.web.socket_credit import FIRST_CREDIT, MOST_CREDIT
from testkit.harness import SOCKET, eventually, played, refusal, seated, settled, tapete

PATH = "/tapete.v1.TableService/socket"
LIST_GAMES, WATCH_POOLS = "/tapete.v1.LobbyService/ListGames", "/tapete.v1.JackpotService/WatchPools"


@pytest.fixture
async def system(sqlite_store):
    async with tapete(
        sqlite_store, transport=SOCKET, web={"port": 0, "origins": ["https://app.example"]}
    ) as up:
        yield up


def opened(system, path=PATH, **options):
    return connect(system.socket_address + path, proxy=None, **options)


def opening(call, method, token="", request=b""):
    return ClientFrame(call=call, open=OpenCall(method=method, token=token, request=request))


async def send(socket, *frames):
    await socket.send(ClientFrames(frames=frames).SerializeToString())


async def received(socket):
    (frame,) = ServerFrames.FromString(await socket.recv()).frames
    return frame


async def close_code(socket):
    await socket.wait_closed()
    return socket.close_code


async def test_a_staked_match_is_played_and_paid_over_the_socket(store):
    async with tapete(store, transport=SOCKET) as system:
        players = await system.guests(4)
        tables = await played(players, "brisca", 100)
        # Four stakes of 100, less 5% rake, leave 190 for each of a winning pair.
        assert sorted(await settled(players)) in ([9900, 9900, 10090, 10090], [9995] * 4)
        assert len({table.ending.seal.hash for table in tables}) == 1
        assert sum(len(table.confirmed) for table in tables) >= 40


async def test_one_socket_carries_the_calls_of_every_service_and_of_several_callers(system):
    ana, ben = await system.guests(2)
    balance = "/tapete.v1.WalletService/GetBalance"
    async with opened(system) as socket:
        await send(
            socket, opening(1, balance, ana.token), opening(2, balance, ben.token), opening(3, balance)
        )
        frames = {frame.call: frame for frame in [await received(socket) for _ in range(3)]}
    for call in (1, 2):
        assert wallet_pb2.GetBalanceResponse.FromString(frames[call].response).balance.available == 10_000
        assert frames[call].HasField("end")
        assert frames[call].end.code == 0
    assert not frames[3].HasField("response")
    assert (frames[3].end.code, frames[3].end.reason) == (16, "TOKEN_MISSING")


async def test_a_cancelled_stream_no_longer_counts_and_nor_do_those_of_a_closed_socket(system):
    player = await system.guest()
    budget = system.server.dispatcher.budgets.of_player(system.tokens.check(f"Bearer {player.token}"))
    async with opened(system) as socket:
        await send(socket, *(opening(call, WATCH_POOLS, player.token) for call in (1, 2, 3)))
        await eventually(lambda: budget.streams == 3)
        await send(socket, ClientFrame(call=2, cancel=CancelCall()))
        await eventually(lambda: budget.streams == 2)
    await eventually(lambda: budget.streams == 0)


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (opening(1, "/tapete.v1.LobbyService/Nothing"), "UNIMPLEMENTED"),
        (opening(1, "/tapete.v1.LobbyService/SignInGuest", request=b"\xff"), "UNREADABLE_REQUEST"),
        (opening(1, "/tapete.v1.LobbyService/SignInGuest", request=bytes(65_537)), "RESOURCE_EXHAUSTED"),
        (opening(1, LIST_GAMES, "not a token"), "TOKEN_INVALID"),
    ],
)
async def test_a_wrong_call_ends_alone(system, frame, reason):
    async with opened(system) as socket:
        await send(socket, frame)
        assert (await received(socket)).end.reason == reason
        await send(socket, opening(2, LIST_GAMES, system.operator().token))
        assert len(lobby_pb2.ListGamesResponse.FromString((await received(socket)).response).games) >= 25


async def test_a_number_that_is_in_use_ends_its_call(system):
    async with opened(system) as socket:
        token = system.operator().token
        await send(socket, opening(1, WATCH_POOLS, token), opening(1, WATCH_POOLS, token))
        assert (await received(socket)).end.sentence == "That call is open already."


async def test_a_message_may_come_in_fragments(system):
    message = ClientFrames(frames=[opening(7, LIST_GAMES, system.operator().token)]).SerializeToString()
    async with opened(system) as socket:
        await socket.send([message[:5], message[5:50], message[50:]])
        assert (await received(socket)).call == 7


async def test_actions_may_follow_the_opening_of_play_at_once(system):
    (player,) = players = await system.guests(1)
    (table,) = await seated(players, "solitaire")
    table.close()
    attach = table_pb2.PlayRequest(attach=table_pb2.Attach(table_id=table.id)).SerializeToString()
    move = table_pb2.PlayRequest(action=table_pb2.Action(id="a", move="draw")).SerializeToString()
    async with opened(system) as socket:
        await send(
            socket,
            opening(1, "/tapete.v1.TableService/Play", player.token, attach),
            ClientFrame(call=1, request=move),
        )
        whole, moved = [
            table_pb2.PlayResponse.FromString((await received(socket)).response) for _ in range(2)
        ]
    assert (moved.answer.action_id, moved.answer.seq) == ("a", whole.update.seq + 1)


@pytest.mark.parametrize(
    ("message", "code"),
    [("text", 1003), (b"\xff\xff", 1007), (bytes(128 * 1024 + 1), 1009)],
    ids=["text", "junk", "huge"],
)
async def test_a_message_that_is_not_frames_closes_the_socket(system, message, code):
    async with opened(system) as socket:
        await socket.send(message)
        assert await close_code(socket) in (
            code,
            1006 if code == 1009 else code,
        )  # a reset can overtake the reason


@pytest.mark.parametrize("waste", ["empty messages", "pings", "frames of no call", "unknown methods"])
async def test_a_socket_that_sends_what_nobody_pays_for_is_closed(system, waste):
    async def send_one(socket, number):
        if waste == "pings":
            await socket.ping(str(number))
        elif waste == "empty messages":
            await socket.send(b"")
        else:
            await send(
                socket,
                opening(number, "/x") if waste == "unknown methods" else ClientFrame(call=9, request=b"x"),
            )

    async def send_many(socket):
        for number in range(5 * MOST_CREDIT):
            await send_one(socket, number)
            await asyncio.sleep(0)

    async with opened(system, max_queue=None) as socket:
        with pytest.raises(ConnectionClosed):
            await send_many(socket)


async def test_honest_calls_never_use_a_socket_up(system):
    operator = system.operator(patience=0)
    for _ in range(FIRST_CREDIT):
        await operator.call(operator.table.ListKeys, table_pb2.ListKeysRequest())
    assert next(operator.channel("table").client()._numbers) == FIRST_CREDIT + 1


async def test_a_socket_holds_256_calls(system):
    async with opened(system, max_queue=None) as socket:
        request, token = (
            jackpot_pb2.WatchPoolsRequest(game="brisca").SerializeToString(),
            system.operator().token,
        )
        await send(socket, *(opening(call, WATCH_POOLS, token, request) for call in range(1, 258)))
        first = await received(socket)
    assert (first.call, first.end.reason, first.end.metadata["limit"]) == (
        257,
        "RATE_LIMITED",
        "calls_per_socket",
    )


async def test_a_player_deep_in_debt_is_no_longer_read(system):
    player = await system.guest()
    budget = system.server.dispatcher.budgets.of_player(system.tokens.check(f"Bearer {player.token}"))
    budget.charge(100)
    async with opened(system, close_timeout=0) as socket:
        await send(socket, opening(1, LIST_GAMES, player.token))
        await eventually(lambda: budget.waiting_calls)
        for call in range(2, 200):
            await send(socket, opening(call, LIST_GAMES, player.token, bytes(8000)))
        await (await system.guest()).games()
        assert budget.waiting_calls == 1


async def test_a_socket_that_is_never_used_is_closed(sqlite_store, monkeypatch):
    monkeypatch.setattr(unused, "UNUSED_SECONDS", 0.1)
    async with tapete(sqlite_store) as system, opened(system) as socket:
        assert await close_code(socket) == 1006


async def test_a_client_that_answers_no_ping_loses_its_streams(system, monkeypatch):
    player = await system.guest()
    budget = system.server.dispatcher.budgets.of_player(system.tokens.check(f"Bearer {player.token}"))
    async with opened(system, close_timeout=0) as socket:
        await send(socket, opening(1, WATCH_POOLS, player.token))
        await received(socket)
        socket.transport.pause_reading()
        monkeypatch.setattr(sockets, "QUIET_SECONDS", 0)
        monkeypatch.setattr(sockets, "PONG_SECONDS", 0)
        await eventually(lambda: budget.streams == 0)


@pytest.mark.parametrize(
    ("path", "origin", "status"), [("/socket", None, 404), (PATH, "https://other.example", 403)]
)
async def test_a_wrong_path_or_origin_is_refused(system, path, origin, status):
    with pytest.raises(InvalidStatus) as refused:
        await opened(system, path, origin=origin)
    assert refused.value.response.status_code == status


async def test_a_listed_origin_and_the_ports_own_are_let_in(system):
    for origin in ("https://app.example", system.socket_address.replace("ws:", "http:")):
        async with opened(system, PATH + "?shard=3", origin=origin) as socket:
            await send(socket, opening(1, LIST_GAMES, system.operator().token))
            assert (await received(socket)).end.code == StatusCode.OK.value[0]


async def test_the_sdk_refuses_a_request_that_is_too_large_and_keeps_its_socket(system):
    operator = system.operator()
    assert await refusal(operator.adjust("x", 1, "x" * 200_000)) == (
        "RESOURCE_EXHAUSTED",
        "RESOURCE_EXHAUSTED",
    )
    assert await refusal(operator.adjust("x", 1, "")) == ("INVALID_ARGUMENT", "INVALID_FIELD")


async def test_an_export_comes_over_the_socket(system, tmp_path):
    await system.guest()
    assert await system.client(Role.AUDITOR).export(tmp_path / "export") == 1


async def test_the_socket_speaks_tls(sqlite_store, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("tapete.example")
    tls = {name: tmp_path / f"{name}.pem" for name in ("certificate", "key", "authority")}
    for pem, name in (
        (issued.cert_chain_pems[0], "certificate"),
        (issued.private_key_pem, "key"),
        (authority.cert_pem, "authority"),
    ):
        pem.write_to_path(tls[name])
    async with tapete(sqlite_store, transport=SOCKET, tls={**tls, "server_name": "tapete.example"}) as system:
        trusting = ssl.create_default_context(cafile=tls["authority"])
        player = await system.guest(tls=trusting, server_name="tapete.example")
        assert (await player.balance()).available == 10_000
        with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
            await system.guest(server_name="tapete.example", patience=0)


async def test_the_sdk_says_which_kind_of_tls_an_address_takes():
    with pytest.raises(ValueError, match="Write it with wss://"):
        Client("ws://127.0.0.1:1", tls=True)
    with pytest.raises(ValueError, match="An SSL context is for a wss:// address"):
        Client("127.0.0.1:1", tls=ssl.create_default_context())
