"""Release 0.1.0's SDK, in its own environment, stakes, plays and verifies against today's server."""

import asyncio
import json
from pathlib import Path

from tapete_cli.demo_players import play_as_bot
from tapete_client import verify
from testkit.harness import played, tapete
from testkit.release import run

SCRIPT = Path(__file__).with_name("old_players.py")
GRANT, STAKE = 10_000, 100
SETTINGS = {
    "clocks": {"countdown": 0.5},
    "games": {
        "bingo90": {"clock_percent": 1, "options": {"jackpot_call": 90}},  # any full card wins the jackpot
        "blackjack": {"options": {"rounds": 1}},
    },
}
BLACKJACK_ODDS = {"BLACKJACK": 1.5, "WON": 1, "PUSH": 0, "LOST": -1, "BUST": -1}


async def old_players(release, address, game, *, stake, players, seats):
    """Each old player's result, in seat order, once the match is verified and paid."""
    asked = {"address": address, "game": game, "stake": stake, "players": players, "seats": seats}
    return json.loads(await asyncio.to_thread(run, *release.script(SCRIPT), json.dumps(asked)))


async def staked_match(release, store, game, seats):
    """Fills a table with old players, and checks what holds of every game."""
    async with tapete(store, **SETTINGS) as system:
        players = await old_players(release, system.address, game, stake=STAKE, players=seats, seats=seats)
        operator = system.operator()
        for player in players:
            balance = GRANT - STAKE + player["paid"] + player["statement"].get("jackpot", 0)
            assert player["balance"] == (await operator.balance(player["player"])).available == balance
            assert player["statement"]["hold"] == -STAKE
            assert (player["used_own_seed"], player["unconfirmed"]) == (True, [])
    assert [(each["table"], each["seat"]) for each in players] == [
        (players[0]["table"], n) for n in range(seats)
    ]
    return players


def column(players, name):
    return [player[name] for player in players]


async def test_brisca_pays_the_pair_with_more_points(release, store):
    """A pot of 400, less a rake of 20, is 190 each for two winners, or 95 each in a tie at 60 points."""
    players = await staked_match(release, store, "brisca", 4)
    scores = column(players, "score")
    assert scores[0] + scores[1] == 120
    assert column(players, "paid") == [95 if score == 60 else 190 * (score > 60) for score in scores]


async def test_domino_express_pays_its_winner(release, store):
    """A pot of 200, less a rake of 10 and 4 for the streak pool, is 186, or 93 each in a tie."""
    players = await staked_match(release, store, "domino-express", 2)
    outcome = sorted(zip(column(players, "won"), column(players, "paid"), strict=True))
    assert outcome in ([(False, 0), (True, 186)], [(True, 93), (True, 93)])


async def test_bingo_pays_three_prizes_and_the_jackpot(release, store):
    """A pot of 200, less a rake of 10 and 4 for the pool, is 186. The pool started at 2,000.

    The prizes are 15%, 25% and 60% of it: 27.9, 46.5 and 111.6, each rounded down.
    Two play, since a third could miss the countdown.
    """
    players = await staked_match(release, store, "bingo90", 2)
    awards, due = players[0]["view"]["awards"], [0, 0]
    for award, coins in zip(awards, (27, 46, 111), strict=True):
        for seat in award["seats"]:
            due[seat] += coins // len(award["seats"])
    assert column(players, "paid") == due
    full = awards[-1]["seats"]
    jackpots = [player["statement"].get("jackpot", 0) for player in players]
    assert jackpots == [2004 // len(full) * (seat in full) for seat in range(2)]


async def test_blackjack_pays_the_buy_in_and_what_the_hands_won(release, store):
    """One round. The bot takes no insurance, and a dealer's blackjack takes only the original bet."""
    (player,) = await staked_match(release, store, "blackjack", 1)
    (payout,) = player["view"]["last_round"]["payouts"]
    hands = [(hand["result"].removeprefix("BLACKJACK_RESULT_"), int(hand["bet"])) for hand in payout["hands"]]
    if hands[0][0] == "DEALER_BLACKJACK":
        won = -hands[0][1] // (2 if payout["hands"][0]["doubled"] else 1)
    else:
        won = sum(BLACKJACK_ODDS[result] * bet for result, bet in hands)
    assert player["paid"] == STAKE + won


async def test_leaving_a_table_of_bots_returns_and_its_void_verifies(release, sqlite_store):
    async with tapete(sqlite_store) as system:
        script = release.script(SCRIPT.with_name("old_leaver.py"))
        assert await asyncio.to_thread(run, *script, system.address) == "deserted\n"


async def test_a_table_opens_on_the_newest_rules_that_all_its_seats_know(release, store):
    async with tapete(store, clocks={"ready": 3600}) as system:
        new = await system.guests(4)

        async def play(player):
            await play_as_bot(table := await player.join("brisca", STAKE))
            return table

        old, mixed, *_ = await asyncio.gather(
            old_players(release, system.address, "brisca", stake=STAKE, players=1, seats=4),
            *map(play, new[:3]),
        )
        assert (mixed.info.rules_version, column(old, "table")) == (1, [mixed.id])
        await verify(new[0], mixed)

        table, *_ = await played(new, "brisca", STAKE)
        assert table.info.rules_version == 2
        await verify(new[0], table)


async def test_it_verifies_a_match_whose_pot_it_gets_as_a_forfeit(release, store):
    """Three seats of four leave. A pot of 400, less a rake of 20 and 8 for the pool, is 372."""

    async def sit_and_leave(player):
        await (await player.join("domino-express", STAKE, seats=4)).leave()

    async with tapete(store, clocks={"ready": 3600}) as system:
        for _ in range(30):
            (old,), *_ = await asyncio.gather(
                old_players(release, system.address, "domino-express", stake=STAKE, players=1, seats=4),
                *map(sit_and_leave, await system.guests(3)),
            )
            assert old["balance"] == GRANT - STAKE + 372
            if not old["won"]:
                break
    assert (old["paid"], old["statement"]) == (0, {"grant": GRANT, "hold": -STAKE, "forfeit": 372})


async def test_it_plays_and_verifies_all_its_games(release, sqlite_store):
    hurried = {game: {"clock_percent": 1} for game in ("bingo90", "bingo75", "bingo60")}
    clocks = SETTINGS["clocks"] | {"bot_delay": 0}
    async with tapete(sqlite_store, clocks=clocks, games=hurried | SETTINGS["games"]) as system:
        said = await asyncio.to_thread(run, *release.script(SCRIPT.with_name("old_tour.py")), system.address)
    verified = json.loads(said)
    assert len(verified) == 25
    assert verified == dict.fromkeys(verified, True)
