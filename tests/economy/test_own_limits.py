"""A player's own limits hold for every way of staking, and across deleting the account."""

from datetime import UTC, datetime, timedelta

import pytest

from tapete.v1 import lobby_pb2 as pb
from tapete_runtime.db.schema import oldest_reader
from tests.economy.players import assert_audits_clean
from tests.lobby.accounts.test_jwts import provider, token  # noqa: F401
from tests.lobby.running_lobby import GRANT, becomes, error_of, never_arrives, reason_of, serving

SECRET = "the secret of one device"
HOST = pb.JoinRequest().host


@pytest.fixture
async def lobby(sqlite_store, provider):  # noqa: F811
    async with serving(sqlite_store, sign_in=provider.settings) as lobby:
        yield lobby


async def test_every_way_of_staking_is_held_to_the_limit(lobby, tmp_path):
    """These joins say nothing of what their client supports, as 0.1.0's do."""
    ana, ben = await lobby.guests(2)
    table = await lobby.seat([ana, ben], "domino", stake=100, seats=2)
    assert (await ana.limits.set_stake(99)).stake.used == 100
    assert [each.table_id for each in await ana.tickets()] == [table]  # a match goes on
    await lobby.void(table)
    await becomes(ana.coins, (GRANT, 0))
    await becomes(ana.tickets, [])
    assert (await lobby.operator.limits.get(ana.player_id)).stake.left == 99

    for game, terms in [
        ("domino", {}),
        ("domino", {"host": HOST}),
        ("domino", {"rematch_table_id": table}),
        ("domino", {"requeue_table_id": table}),
        (
            "domino",
            {"invitation_code": (await ben.queue("domino", stake=100, host=HOST)).ticket.invitation_code},
        ),
    ]:
        error = await error_of(ana.queue(game, stake=100, **terms))
        assert (error.reason, "limit that you have set" in error.sentence) == ("STAKE_LIMIT", True), terms
    await ben.cancel((await ben.tickets())[0].id)
    await ben.limits.set_loss(299)
    assert await reason_of(ben.queue("bingo90", stake=100, entry=3)) == "LOSS_LIMIT"
    await ben.limits.set_loss(99)
    assert await reason_of(ben.queue("blackjack", stake=100)) == "LOSS_LIMIT"
    assert await reason_of(ben.limits.get(ana.player_id)) == "NOT_YOURS"
    await assert_audits_clean(lobby.system, tmp_path / "export")


async def test_a_waiting_ticket_ends_only_if_it_passes_the_new_limit(lobby):
    ana = await lobby.guest()
    waiting = await ana.queue(stake=100)
    await ana.limits.set_loss(100)
    assert [each.id for each in await ana.tickets()] == [waiting.ticket.id]
    await ana.limits.set_loss(99)
    assert await reason_of(waiting.last()) == "LOSS_LIMIT"
    await becomes(ana.coins, (GRANT, 0))

    free = await ana.queue()
    await ana.limits.exclude_until(datetime.now(UTC) + timedelta(days=1))
    assert [each.id for each in await ana.tickets()] == [free.ticket.id]


async def test_an_exclusion_follows_the_secret_the_account_and_a_link(lobby):
    ana = await lobby.guest(SECRET)
    await ana.link_account(token(sub="ana"))
    excluded = await ana.limits.exclude_until(datetime.now(UTC) + timedelta(days=30))
    await ana.delete_account()
    assert await reason_of(ana.limits.set_stake(None)) == "ACCOUNT_DELETED"
    by_secret, by_account = await lobby.guest(SECRET), lobby.caller()
    await by_account.sign_in_with_jwt(token(sub="ana"))
    for again in (by_secret, by_account):
        assert await again.limits.get() == excluded
        assert await reason_of(again.queue(stake=100)) == "SELF_EXCLUDED"
    await by_account.delete_account()

    linking = await lobby.guest()
    waiting = await linking.queue(stake=100)
    await linking.link_account(token(sub="ana"))
    assert await reason_of(waiting.last()) == "SELF_EXCLUDED"
    await linking.delete_account()

    unheard = await lobby.guest()
    lobby.faults["OpenAccountRequest"] = never_arrives
    await unheard.link_account(token(sub="ana"))
    assert await reason_of(unheard.queue(stake=100)) == "SERVICE_UNAVAILABLE"
    lobby.faults.clear()
    assert await reason_of(unheard.queue(stake=100)) == "SELF_EXCLUDED"


@pytest.mark.parametrize("service", ["lobby", "wallet"])
async def test_no_limit_is_promised_until_the_upgrade_is_finished(lobby, service):
    ana, runtime = await lobby.guest(), lobby.system.server.runtimes[service]
    async with runtime.db.write() as connection:
        await connection.run(oldest_reader.update().values(revision=1))
    runtime.upgrade.finished_at = None
    assert await reason_of(ana.limits.set_stake(5)) == "UPGRADE_UNFINISHED"
    assert not (await ana.limits.get()).HasField("stake")
