"""The app at a table with other people."""

import asyncio

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_cli.demo_players import play_as_bot
from tapete_client import Client, MoveRefused
from tapete_terminal.drawing.cards import held
from testkit.harness import eventually, settled, tapete
from tests.terminal.gestures import clicks
from tests.terminal.player import QUICK, playing


async def test_a_staked_match_with_a_stranger_whose_name_is_markup(store):
    async with tapete(store, **QUICK) as system:
        own, other = await system.guests(2)
        await other.set_display_name("[red]山田[/]")
        joining = asyncio.create_task(other.join("domino-express", 100, seats=2))
        async with playing(own, "domino-express", stake=100, seats=2, bots=False) as player:
            rival, heard = await joining, []
            rival.on_emote = heard.append
            await rival.emote(pb.PHRASE_GOOD_LUCK)
            await player.sees("[red]山田[/]: Good luck!")
            await player.press("!", "right", "enter")
            assert (await eventually(lambda: heard[1:]))[0].phrase == pb.PHRASE_HELLO
            await asyncio.gather(player.play(), play_as_bot(rival))
            winners = rival.ending.winners  # of a pot of 200, less 5% and 2%
            paid = 186 // len(winners) * (player.table.seat in winners)
            await player.press("escape")
            await player.sees(f"You staked 100 and are paid {paid}. You have {9900 + paid:,} coins.")


async def test_typed_moves_and_refusals(store):
    async with (
        tapete(store, **QUICK) as system,
        playing(await system.guest(), "cinquillo", seats=2) as player,
    ):
        await player.sees("Your turn")
        await player.press("/", *"[b]q")
        assert "Your turn" in player.text
        await player.press("enter")
        await player.sees("That is not a move of this game. Its moves are: play CARD.")
        legal, hand = player.table.latest.legal_moves, player.table.view.hand
        stuck = next(card for card in hand if f"play {card}" not in legal)
        await player.pilot.click("Board", next(clicks(player.controls, held(stuck))))
        with pytest.raises(MoveRefused) as refused:
            await player.table.move(f"play {stuck}")
        signs = str.maketrans("oceb", "●▼†♣")
        sentences = {
            "must_adjoin": "You cannot lay {piece} before {needs}.",
            "must_open_with": "You must open with {piece}.",
        }
        cards = {name: code.translate(signs) for name, code in refused.value.params.items()}
        await player.sees(sentences[refused.value.code].format(**cards))
        await player.press("/", *legal[0], "enter")
        assert list((await eventually(lambda: player.table.confirmed)).values()) == [legal[0]]


async def test_a_seat_is_taken_up_again_and_given_up_on_quitting(store):
    async with tapete(store, **QUICK) as system:
        async with Client(system.address) as earlier:
            secret = await earlier.sign_in_guest()
            table_id = (await earlier.join("hearts", bots=True)).id
        client = system.client()
        await client.sign_in_guest(secret)
        async with playing(client, "hearts") as player:
            assert player.table.id == table_id
            await player.press("ctrl+c")
            await player.sees("Leave the table for good?")
            await player.press("n", "q", "y")
            await eventually(lambda: player.app.return_code == 0)
        assert player.app.return_value is None

        async def is_free():
            return not await client.tickets()

        await eventually(is_free)


async def test_quitting_the_queue_gives_the_stake_back(store):
    async with tapete(store, clocks={"ticket": 3600}) as system:  # so that the refund is not an expiry's
        client = await system.guest()
        async with playing(client, "tute", stake=500, bots=False, is_seated=False) as player:
            await player.sees("Waiting for players")
            await player.press("q")
            await eventually(lambda: player.app.return_code == 0)
        assert await settled([client]) == [10_000]


async def test_cashing_out_and_playing_again_in_a_window_that_was_too_small(store):
    async with (
        tapete(store, **QUICK) as system,
        playing(await system.guest(), "blackjack", seats=3, size=(79, 24)) as player,
    ):
        await player.sees("Make the window 80 x 24")
        await player.pilot.resize_terminal(120, 40)
        await player.sees("Place your bet")
        first = player.table.id
        await player.press("c", "y")
        await player.sees("You leave with 1,000 chips.")
        await player.press("p")
        await player.sees("Place your bet")
        assert player.table.id != first
