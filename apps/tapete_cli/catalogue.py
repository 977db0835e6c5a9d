"""`tapete games` and `tapete simulate`, which need no server."""

import random
import time
from typing import Annotated

import typer

from tapete_cli.options import GameId
from tapete_commands.output import Failure, Json, print_json, print_table, progress, say


def games(as_json: Json = False) -> None:
    """List the games."""
    from tapete_rules import GAMES

    if as_json:
        print_json(
            [
                {
                    "id": game.id,
                    "name": game.name,
                    "seats": list(game.seats),
                    "stake": game.stake,
                    "jackpot": game.jackpot,
                    "options": game.complete(None),
                }
                for game in GAMES.values()
            ]
        )
        return
    print_table(
        ("Id", "Name", "Seats", "Stake", "Jackpot", "Options"),
        (
            (
                game.id,
                game.name,
                game.seat_counts(),
                game.stake.replace("_", " "),
                game.jackpot,
                ", ".join(game.complete(None)),
            )
            for game in GAMES.values()
        ),
    )


def simulate(
    game: GameId,
    matches: Annotated[int, typer.Option(min=1)] = 100,
    seed: Annotated[str, typer.Option(help="The same seed gives the same matches.")] = "0",
    seats: Annotated[int | None, typer.Option(help="By default, the most up to four.")] = None,
    as_json: Json = False,
) -> None:
    """Have bots play a game, with no server."""
    from tapete_bots import new_bot, play_out
    from tapete_rules import new_match
    from tapete_rules.catalogue import find_game
    from tapete_rules.outcome_check import check_outcome

    try:
        seats = find_game(game).usual_seats if seats is None else seats
        new_match(game, seats=seats, seed=b"")
    except ValueError as error:
        raise Failure(str(error), 2) from None
    moves, wins, began = 0, [0] * seats, time.perf_counter()
    with progress("Playing") as show:
        for number in range(matches):
            name = f"{seed} {number}"
            match = new_match(game, seats=seats, seed=name.encode(errors="surrogateescape"))
            bots = [new_bot(game, seat, seed=ascii(f"{name} {seat}")) for seat in range(seats)]
            moves += len(play_out(match, bots, random.Random(ascii(name))))
            if outcome := match.outcome():
                check_outcome(find_game(game), seats, outcome)
                for seat in outcome.winners:
                    wins[seat] += 1
            show(f"Playing match {number + 1:,} of {matches:,}")
    speed = round(moves / (time.perf_counter() - began))
    if as_json:
        print_json(
            {
                "game": game,
                "seats": seats,
                "matches": matches,
                "moves": moves,
                "moves_per_s": speed,
                "wins": wins,
            }
        )
    else:
        say(f"{matches:,} matches of {game}: {moves:,} moves, at {speed:,} a second.")
        say(f"Wins by seat: {', '.join(f'{count:,}' for count in wins)}.")
