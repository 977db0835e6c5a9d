import asyncio

from tapete.v1 import tournaments_pb2 as pb
from tapete_audit import audit
from tapete_cli.demo_players import play_tournament
from tapete_client import tournament_terms
from testkit.harness import eventually, tapete


async def test_a_knockout_of_five_has_byes_and_pays_its_prizes(store, tmp_path):
    async with tapete(store) as world:
        players = await world.guests(5)
        terms = tournament_terms(
            "knockout", "brisca", entry=100, rake=1000, prizes=[7000, 3000], added=50, most_entrants=5
        )
        await world.operator().tournaments.create("cup", terms, "a test")
        start = (await players[0].balance()).available
        await asyncio.gather(*(player.tournaments.enter("cup") for player in players))
        await asyncio.gather(*(play_tournament(player, "cup") for player in players))
        view = await players[0].tournaments.result("cup")

        # 500 of entries, less 50 of rake, and 50 from the house: 350 and 150.
        assert view.tournament.state == pb.TOURNAMENT_STATE_FINISHED
        assert [(each.rank, each.prize) for each in view.standings] == [
            (1, 350),
            (2, 150),
            (3, 0),
            (3, 0),
            (5, 0),
        ]
        assert [len(match.sides) for match in view.bracket] == [1, 1, 1, 2, 2, 2, 2]
        champion = next(each for each in players if each.player_id in view.standings[0].player_ids)

        async def is_paid():
            balance = await champion.balance()
            return (balance.available, balance.held, balance.entered) == (start + 250, 0, 0)

        await eventually(is_paid)
        lines = [(line.kind, line.amount, line.tournament_id) async for line in champion.statement()]
        assert lines[:2] == [("tournament_prize", 350, "cup"), ("hold", -100, "cup")]
        report = audit(await world.export(tmp_path / "export"))
    assert report.findings == []
    assert [(each.state, each.matches, each.prizes, each.rake) for each in report.tournaments] == [
        ("finished", 4, 500, 50)
    ]
