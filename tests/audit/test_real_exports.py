"""The audit, on what the real services write."""

import asyncio

from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot, play_tournament
from tapete_client import tournament_terms
from testkit.harness import eventually, played, seated, settled, tapete

QUICK = {"limits": {"actions_per_second": 100_000}}


async def test_exports_taken_during_play_are_clean_alone_and_in_a_row(store, tmp_path):
    async with tapete(store, **QUICK) as system:
        players, folders = await system.guests(8), []
        tables = await seated(players[:4], "brisca", 100)
        folders.append(await system.export(tmp_path / "first"))  # however fast the match is then played
        playing = asyncio.gather(*map(play_as_bot, tables), played(players[4:], "cinquillo", 100))
        while not playing.done():
            folders.append(await system.export(tmp_path / f"period {len(folders) + 1}"))
        await playing
        await settled(players)
        folders.append(await system.export(tmp_path / "last"))
        keys = system.tokens.keys.public

    whole = audit(folders, keys)
    assert (whole.findings, whole.matches) == ([], 2)
    alone = [audit([folder], keys) for folder in folders]
    assert [finding for report in alone for finding in report.findings] == []
    assert sum(report.matches for report in alone) == 2
    assert any(report.in_flight["live_matches"] for report in alone)


async def test_so_are_those_of_a_tournament_a_reward_and_a_top_up(store, tmp_path):
    async def cut():
        folders.append(await system.export(tmp_path / str(len(folders))))

    async def is_paid():
        lines = [line.kind async for line in lone.statement()]
        return "reward" in lines and not (await entrants[0].balance()).entered

    given = {"reward": 50, "top_up": 1000}
    async with tapete(store, money=given, clocks={"bot_delay": 0}, **QUICK) as system:
        (lone, *entrants), operator, folders = await system.guests(4), system.operator(), []
        terms = tournament_terms("knockout", "cinquillo", entry=100, most_entrants=3)
        await operator.tournaments.create("cup", terms, "a test")
        await asyncio.gather(*(each.tournaments.enter("cup") for each in entrants))
        await cut()
        playing = asyncio.gather(*(play_tournament(each, "cup") for each in entrants))
        while not playing.done():
            await cut()
        await playing

        await operator.adjust(lone.player_id, -10_000, key="broke", why="a test")
        await lone.claim_top_up()
        while True:
            await play_as_bot(table := await lone.join("cinquillo", seats=2, bots=True))
            if list(table.ending.winners) == [table.seat]:
                break
        await eventually(is_paid)
        await cut()
        keys = system.tokens.keys.public

    whole = audit(folders, keys)
    assert whole.findings == [finding for each in folders for finding in audit(each, keys).findings] == []
    to_players = {row.kind: row.players for row in whole.coin_flow}
    assert [to_players[kind] for kind in ("tournament_prize", "reward", "top_up")] == [285, 50, 1000]
