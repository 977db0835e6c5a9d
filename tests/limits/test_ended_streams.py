"""Streams end when their token is revoked, and when their player is barred."""

import asyncio
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from connectrpc.errors import ConnectError
from structlog.testing import capture_logs

from tapete.v1 import jackpot_pb2, table_pb2, wallet_pb2
from tapete_client.connection import read
from tapete_runtime.auth.key_file import create_keys, rotate_keys
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.log_output import configure_logs
from tapete_runtime.config.settings import Settings
from tapete_runtime.rpc.barred import BarredPlayers
from tapete_runtime.rpc.service_client import ServiceClient
from testkit.harness import eventually, refusal, seated, tapete
from testkit.release import installed, run
from tests.table.opened_tables import make_moves, open_table, plan
from tests.transports import each_store_and_transport, each_transport
from tests.web.browser import Browser, web_url


async def end_of(stream):
    async def drain():
        while await read(stream) is not None:
            pass

    async with asyncio.timeout(20):
        return (await refusal(drain()))[1]


async def opened(stream):
    assert await read(stream) is not None
    return stream


def balances(player):
    return player.wallet.WatchBalance(wallet_pb2.WatchBalanceRequest(), metadata=player.metadata)


def pools(player):
    return player.jackpot.WatchPools(jackpot_pb2.WatchPoolsRequest(), metadata=player.metadata)


def watching(player, table_id, *, spectate):
    attach = table_pb2.Attach(table_id=table_id, spectate=spectate)
    return player.table.Watch(table_pb2.WatchRequest(attach=attach), metadata=player.metadata)


@each_transport
async def test_every_stream_of_a_revoked_token_ends(sqlite_store):
    async with tapete(sqlite_store, services=["wallet", "table"]) as system:
        await open_table(system, planned := plan(bots=3))
        ana = system.client(Role.PLAYER, planned.seats[0].player_id)
        streams = [await opened(balances(ana)) for _ in range(8)]
        streams.append(await opened(watching(ana, planned.table_id, spectate=False)))
        on_the_web = Browser(web_url(system), token=ana.token).call(wallet_pb2.WatchBalanceRequest())
        await anext(on_the_web)
        rotate_keys(system.settings.keys_file, after_s=0, revoke_tokens=True)
        assert set(await asyncio.gather(*map(end_of, streams))) == {"TOKEN_INVALID"}
        with pytest.raises(ConnectError, match="revoked"):
            [each async for each in on_the_web]


@each_transport
async def test_a_stream_outlives_its_tokens_expiry_but_not_its_revoking(sqlite_store):
    async with tapete(sqlite_store, services=["wallet", "table"]) as system:
        await open_table(system, planned := plan(bots=3))
        token = system.tokens.issue(Role.PLAYER, "ana", 3)
        async with system.client() as ana:
            ana.token = token
            streams = [
                await opened(each) for each in (balances(ana), watching(ana, planned.table_id, spectate=True))
            ]
            expires = system.tokens.check(f"Bearer {token}").expires
            await eventually(lambda: time.time() > expires)
            assert (await refusal(ana.balance()))[1] == "TOKEN_EXPIRED"
            for _ in range(10):
                system.server.dispatcher.streams.sweep()
            rotate_keys(system.settings.keys_file, after_s=0, revoke_tokens=True)
            assert await asyncio.gather(*map(end_of, streams)) == ["TOKEN_INVALID"] * 2


@each_store_and_transport
async def test_a_suspended_player_keeps_only_their_match_until_reinstated(store):
    async with tapete(store) as system:
        ana, ben, *others = await system.guests(4)
        own = await seated([ana, ben, *others], "brisca")
        await open_table(system, other := plan(bots=3))

        def streams(player):
            return [balances(player), pools(player), watching(player, other.table_id, spectate=True)]

        before = [await opened(each) for each in streams(ana)]
        bens = [await opened(each) for each in streams(ben)]
        await system.operator().suspend_player(ana.player_id, "a test")
        assert await asyncio.gather(*map(end_of, before)) == ["PLAYER_SUSPENDED"] * 3
        assert [(await refusal(read(each)))[1] for each in streams(ana)] == ["PLAYER_SUSPENDED"] * 3
        assert not any(each.done() for each in bens)
        await make_moves(own, 2)
        await opened(watching(ana, own[0].id, spectate=False))

        await system.operator().reinstate_player(ana.player_id, "a test")

        async def can_watch():
            return not isinstance(
                (await asyncio.gather(read(pools(ana)), return_exceptions=True))[0], Exception
            )

        await eventually(can_watch)


async def test_a_replica_that_starts_later_learns_of_a_deleted_account(sqlite_store, tmp_path):
    async with tapete(sqlite_store, services=["lobby", "wallet"]) as system:
        ana = await system.guest()
        await ana.delete_account()
        apart = {
            "data": tmp_path / "apart",
            "keys": system.settings.keys_file,
            "lobby_address": system.address,
        }
        async with tapete(sqlite_store | apart, services=["jackpot"]) as jackpot:
            assert await end_of(pools(jackpot.client(Role.PLAYER, ana.player_id))) == "ACCOUNT_DELETED"


async def test_a_lobby_that_cannot_list_bars_is_no_fault(sqlite_store):
    """This server has no lobby, so it answers as one of 0.1.0 does: that there is no such method."""
    async with tapete(sqlite_store, services=["wallet"]) as old:
        client = old.server.runtimes["wallet"].service_client
        barred = BarredPlayers(SimpleNamespace(channel=lambda _: client.channel("wallet"), call=client.call))
        await barred.ask_for_bars()
        assert barred.refusal("ana") is None


async def test_a_wrong_lobby_address_is_named_once_and_fails_no_job(sqlite_store, tmp_path):
    """It leads to another deployment, which knows nothing of this one's keys."""
    create_keys(tmp_path / "other.json")
    async with tapete(sqlite_store, services=["lobby", "wallet"]) as system:
        calls = ServiceClient(
            "wallet", system.settings, Tokens(Keys(tmp_path / "other.json")), {"lobby": system.address}
        )
        barred = BarredPlayers(calls)
        configure_logs(Settings(log_level="warning"))
        with capture_logs() as lines:
            for _ in range(40):
                await barred.ask_for_bars()
        await calls.close()
    (problem,) = [line["problem"] for line in lines if "lobby_address" in line["event"]]
    assert "not issued by this server" in problem


async def test_the_sdk_of_0_1_0_signs_in_again_and_plays_on_when_its_token_is_revoked(sqlite_store):
    script = installed().script(Path(__file__).with_name("old_revoked_player.py"))
    async with tapete(sqlite_store, clocks={"bot_delay": 0, "bots_after": 0}) as system:
        playing = asyncio.ensure_future(asyncio.to_thread(run, *script, system.address))
        players = system.server.dispatcher.budgets.players
        await eventually(lambda: playing.done() or any(each.streams == 3 for each in players.values()), 60)
        rotate_keys(system.settings.keys_file, after_s=0, revoke_tokens=True)
        assert (await playing).split() == ["finished", "10500"]
