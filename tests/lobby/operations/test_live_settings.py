import asyncio
import copy

from tapete.v1.lobby_admin_pb2 import ListLaunchChecksRequest
from tests.economy.players import GAME, assert_audits_clean
from tests.lobby.operations.desk import listed, lost_by
from tests.lobby.running_lobby import (
    GRANT,
    becomes,
    error_of,
    lobby_beside,
    on_postgresql,
    on_sqlite,
    reason_of,
    serving,
)


async def offer(lobby, game=GAME):
    return next(
        ((list(each.stakes), each.rake) for each in await lobby.operator.games() if each.id == game), None
    )


async def test_changes_hold_at_once_and_after_a_restart_and_audit_clean(store, tmp_path):
    async with serving(store) as lobby:
        change, (ana, bea), (cai, dan) = (
            lobby.operator.settings.change,
            await lobby.system.guests(2),
            await lobby.guests(2),
        )
        dropped, kept = await cai.queue("tute", stake=100), await dan.queue("tute", stake=500)
        assert (await change("money.stakes", "0, 250, 500", "a trial")).value == "[0, 250, 500]"
        assert (await dropped.last()).cancel_reason == "OFFER_ENDED"
        await becomes(cai.coins, (GRANT, 0))
        assert await reason_of(cai.queue("tute", stake=100)) == "STAKE_NOT_OFFERED"
        assert [(each.stake, each.amount) for each in await ana.pools("bingo75") if each.stake == 250] == [
            (250, 5000)
        ]
        assert len(await dan.tickets()) == 1
        await change("games.tute.offered", "false", "a fault")
        assert ((await kept.last()).cancel_reason, await offer(lobby, "tute")) == ("OFFER_ENDED", None)

        for _ in range(2):
            await change(f"games.{GAME}.rake", "1000", "a trial")
        assert (await lobby.operator.ended_match(await lost_by(ana, bea, 250))).rake == 50
        await change("money.starting_grant", "700", "fewer coins")
        await change("money.daily_grant", "5", "fewer coins")
        assert (await (await lobby.guest()).coins(), (await ana.claim_daily_grant()).granted) == ((700, 0), 5)
        changes = await listed(lobby.operator.staff.changes("trial"))
        assert [(each.who, each.target, each.action) for each in changes] == [
            ("olga", f"games.{GAME}.rake", "set from null to 1000"),
            ("olga", "money.stakes", "set from [0, 100, 500, 2000] to [0, 250, 500]"),
        ]

    async with serving(store, money={"starting_grant": 900, "rake": 300}) as lobby:
        assert (await offer(lobby), await offer(lobby, "brisca")) == (
            ([0, 250, 500], 1000),
            ([0, 250, 500], 300),
        )
        assert await (await lobby.guest()).coins() == (700, 0)
        (grant,) = (
            each for each in await lobby.operator.settings.all() if each.name == "money.starting_grant"
        )
        assert (grant.value, grant.started_with, grant.changed_by) == ("700", "900", "olga")
        await lobby.operator.settings.change("money.starting_grant", None, "as before")
        assert await (await lobby.guest()).coins() == (900, 0)
        await assert_audits_clean(lobby.system, tmp_path / "export")


@on_postgresql
async def test_another_replica_takes_a_change(store, lobby):
    async with lobby_beside(store, lobby.system) as other:
        await lobby.operator.settings.change("money.rake", "2,5 %", "a trial")
        await becomes(lambda: offer(other), ([0, 100, 500, 2000], 250))


@on_sqlite
async def test_a_bad_value_changes_nothing_and_the_launch_checks_judge_a_good_one(lobby):
    operator = lobby.operator
    for name, value, cause in (
        ("money.daily_grant", "1.000", "1000, not 1.000"),
        ("money.stakes", "100,500", "part of a number"),
        ("money.rake", "2.125%", "two decimals"),
        ("money.rake", "51%", "5000"),
        ("money.rake", "5001", "5000"),
        ("money.rake", "true", "true or false"),
        ("money.rake", "null", "valid integer"),
        ("money.rake", " ", "one line"),
        ("money.stakes", "[" * 300, "valid integer"),
        ("database_url", "postgresql://", "not among"),
    ):
        assert cause in (await error_of(operator.settings.change(name, value, "a test"))).sentence
    assert await listed(operator.staff.changes()) == []

    async def faults():
        checks = (
            await operator.call(operator.lobby_admin.ListLaunchChecks, ListLaunchChecksRequest())
        ).checks
        return {each.code for each in checks if not each.ok}

    before = await faults()
    await operator.settings.change("money.stakes", "1", "tiny")
    await operator.settings.change("money.reward", "400", "rich")
    assert await faults() - before >= {"rake_rounded_away", "rewards_too_rich"}

    lobby.runtime.upgrade = copy.copy(lobby.runtime.upgrade)  # which no job reads again
    lobby.runtime.upgrade.finished_at, lobby.runtime.upgrade.refresh = None, lambda: asyncio.sleep(0)
    for work in (
        operator.settings.change("money.rake", "1", "early"),
        operator.set_maintenance(True, "early"),
    ):
        assert await reason_of(work) == "UPGRADE_UNFINISHED"
