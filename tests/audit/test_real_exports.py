"""The audit, on what the real services write."""

import asyncio

from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot
from testkit.harness import played, seated, settled, tapete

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
