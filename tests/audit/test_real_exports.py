"""The audit on what the real services write."""

import asyncio

from tapete_audit import audit
from tests.harness import played, settled, tapete


async def test_exports_taken_during_play_are_clean_alone_and_in_a_row(store, tmp_path):
    async with tapete(store, clocks={"percent": 100}) as system:
        players = await system.guests(8)
        folders = []

        async def play_on():
            for _ in range(2):
                await asyncio.gather(
                    played(players[:4], "brisca", 100), played(players[4:], "cinquillo", 100)
                )

        playing = asyncio.create_task(play_on())
        while not playing.done():
            folders.append(await system.export(tmp_path / f"period {len(folders) + 1}"))
            await asyncio.wait([playing], timeout=0.1)
        await playing
        await settled(players)
        folders.append(await system.export(tmp_path / "last"))
        keys = system.tokens.keys.public

    whole = audit(folders, keys)
    assert (whole.findings, whole.matches) == ([], 4)
    alone = [audit([folder], keys) for folder in folders]
    assert [finding for report in alone for finding in report.findings] == []
    assert sum(report.matches for report in alone) == 4
    assert any(report.in_flight["live_matches"] for report in alone)
