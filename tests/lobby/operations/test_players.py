"""Finding players, suspending them for a time, and renaming them."""

import hashlib

import sqlalchemy as sa

from tapete.v1.lobby_admin_pb2 import FindPlayersRequest
from tapete_lobby.operations.player_search import fold_every_name
from tapete_lobby.storage.schema import players
from tapete_runtime.clock import now_ms
from tests.economy.players import GAME
from tests.lobby.operations.desk import listed, lost_by
from tests.lobby.running_lobby import error_of, on_sqlite, reason_of, serving

NAMES = ["Mariana", "ANA", "Ana María", "José Ángel", "100%_real", "Joan"]
PROVIDERS = [{"jwks_url": "http://127.0.0.1:1/", "issuer": issuer, "audiences": ["app"]} for issuer in "ab"]


async def change(lobby, player, **columns):
    async with lobby.runtime.db.write() as connection:
        await connection.run(
            players.update().where(players.c.id == sa.literal(player.player_id)).values(**columns)
        )


async def test_players_are_found_as_they_would_be_typed(store):
    async with serving(store, sign_in={"providers": PROVIDERS}) as lobby:
        operator, guests = lobby.operator, await lobby.system.guests(len(NAMES))
        for guest, name in zip(guests, NAMES, strict=True):
            await guest.set_display_name(name)

        async def found(text):
            pages = operator.pages(
                operator.lobby_admin.FindPlayers, FindPlayersRequest(text=text, page_size=1)
            )
            return [each.account.display_name async for page in pages for each in page.players]

        assert await found(" ana ") == ["ANA", "Ana María", "Mariana"]
        assert await found("jose  angel") == await found("Jose\u0301") == ["José Ángel"]
        assert await found("%") == await found("_") == ["100%_real"]
        assert await found("nobody") == await found("\x00") == []
        assert sorted(await found("")) == sorted(NAMES)
        joan = guests[-1]
        assert await found(joan.player_id) == await found(joan.player_id[:8].upper()) == ["Joan"]
        assert await found(f"My id is {joan.player_id}.") == ["Joan"]
        assert await found(f"Ana {joan.player_id[:8]}") == []
        assert await found(f"Guest {(await lobby.guest()).player_id[:8].upper()}") == [""]
        await change(lobby, joan, subject_hash=hashlib.sha256(b'["b", "auth0|77"]').hexdigest())
        assert await found("auth0|77") == ["Joan"]
        assert await reason_of(found("x" * 256)) == "text"

        await lost_by(joan, guests[0])
        (line,) = await listed(operator.find_players("joan"))
        assert (line.last_game, line.last_match_ms) == (GAME, (await anext(joan.matches())).ended_ms)
        await joan.delete_account()
        assert await found("joan") == []

        await change(lobby, guests[0], name="Set by 0.1.0")
        async with lobby.runtime.db.write() as connection:
            await fold_every_name(connection)
        assert (await found("set by"), await found("mariana")) == (["Set by 0.1.0"], [])


async def test_a_suspension_ends_by_itself_and_deleting_does_not_shed_it(server_clock, lobby):
    operator, secret, until = lobby.operator, "s" * 16, now_ms() + 3_600_000
    ana, bea = await lobby.guest(secret), await lobby.guest()
    assert (
        await reason_of(operator.suspend_player(ana.player_id, "rude", until_ms=now_ms() - 1)) == "until_ms"
    )
    for player in (ana, bea):
        await operator.suspend_player(player.player_id, "rude", until_ms=until)
    await operator.suspend_player(bea.player_id, "and a cheat")
    assert (await ana.account()).suspended_until_ms == until
    await operator.delete_account(ana.player_id, "asked for it")
    refusal = await error_of(lobby.guest(secret))
    assert (refusal.reason, refusal.metadata["until_ms"]) == ("PLAYER_SUSPENDED", str(until))

    server_clock.advance(3600)
    await next(job for job in lobby.runtime.jobs if job.name == "end_suspensions")._work()
    assert not (await (await lobby.guest(secret)).account()).suspended
    assert (await operator.inspect_player(bea.player_id)).account.suspended


@on_sqlite
async def test_a_renamed_player_cannot_take_the_old_name_back(lobby):
    ana, profiles = await lobby.guest(), lobby.operator.profiles
    await ana.set_display_name("Rude")
    for _ in range(2):
        await profiles.rename(ana.player_id, " Polite ", "an insult")
    assert (await ana.account()).display_name == "Polite"
    assert await reason_of(ana.set_display_name("rude")) == "NAME_REFUSED"
    assert await reason_of(profiles.rename(ana.player_id, "", "none")) == "display_name"
    assert [each.action for each in await listed(lobby.operator.staff.changes())] == ["rename player"]
