"""How well each game's bot plays, and how fast its rules run: `python -m benchmarks.games`."""

import argparse
import json
import random
import time
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any

from tapete_bots import Bot, RandomBot, new_bot, play_out
from tapete_rules import GAMES, Game, Match, StakeKind, new_match
from tapete_rules.catalogue import find_game
from tapete_rules.core.seating import pair_of, seats_of

USUAL_SEATS = 4
ALSO_MEASURED = {"escoba": (2,)}
TIMED_SECONDS = 1.0


class IdleBot(Bot[Any]):
    """The rival in a room, where a seat that kept moving would never let the house take its step."""

    def choose(self, view: Any, legal: Sequence[str]) -> None:
        return None


def seat_counts(game: Game) -> list[int]:
    usual = min(game.seats, key=lambda seats: abs(seats - USUAL_SEATS))
    return sorted({usual, *ALSO_MEASURED.get(game.id, ())})


def seeded(game: Game, seats: int, options: Mapping[str, int], number: int) -> Match:
    return new_match(game.id, seats=seats, seed=f"benchmark {number}".encode(), options=options)


def credit(side: Collection[int], winners: Collection[int]) -> Fraction:
    """A win shared by k sides counts 1/k."""
    return Fraction(len(side), len(winners)) if any(seat in winners for seat in side) else Fraction(0)


def win_rate(game: Game, seats: int, options: Mapping[str, int], matches: int) -> Fraction:
    """One bot, or a pair of them, against random seats. The bots move round a seat each match."""
    won, rival = Fraction(0), IdleBot if game.room else RandomBot
    for number in range(matches):
        match, rng = seeded(game, seats, options, number), random.Random(number)
        side = seats_of(pair_of(number)) if game.has_pairs(seats, options) else (number % seats,)
        bots = [
            new_bot(game.id, seat, options=options, seed=f"{number} {seat}")
            if seat in side
            else rival(seat, options, rng)
            for seat in range(seats)
        ]
        play_out(match, bots, rng)
        outcome = match.outcome()
        assert outcome
        won += credit(side, outcome.winners)
    return won / matches


def fair_share(game: Game, seats: int, options: Mapping[str, int]) -> str:
    """Seats that play against the house, or alone, have no one win to share."""
    if game.stake is StakeKind.BANKED or seats == 1:
        return "-"
    return f"{1 / (2 if game.has_pairs(seats, options) else seats):.1%}"


def play_at_random(match: Match, rng: random.Random) -> int:
    """Play to the end, listing the legal moves at each turn. Returns the number of moves."""
    moves = 0
    while match.outcome() is None:
        waiting = match.waiting_for()
        legal = match.legal_moves(waiting[0]) if waiting else []
        moves += len(match.play(waiting[0], rng.choice(legal)) if legal else match.expire())
    return moves


def moves_a_second(game: Game, seats: int, options: Mapping[str, int], matches: int) -> float:
    """In CPU time, dealing included. It stops early once it has run long enough to be steady."""
    moves, rng, start = 0, random.Random(0), time.process_time()
    for number in range(matches):
        moves += play_at_random(seeded(game, seats, options, number), rng)
        if time.process_time() - start >= TIMED_SECONDS:
            break
    return moves / (time.process_time() - start)


def row(game: Game, seats: int, options: Mapping[str, int], matches: int) -> str:
    cells = (
        game.id,
        str(seats),
        "a pair" if game.has_pairs(seats, options) else "one",
        f"{float(win_rate(game, seats, options, matches)):.1%}",
        fair_share(game, seats, options),
        f"{moves_a_second(game, seats, options, matches):,.0f}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.games", description=__doc__)
    parser.add_argument("--games", metavar="ID,ID", default=",".join(GAMES), help="default: every game")
    parser.add_argument("--matches", type=int, default=1000, help="for each row; default: 1000")
    parser.add_argument("--seats", type=int, metavar="N", help="default: the count nearest to four")
    parser.add_argument("--options", type=json.loads, metavar="JSON", help="default: the game's own")
    arguments = parser.parse_args()
    if arguments.matches < 1:
        parser.error("--matches must be 1 or more.")
    try:
        games = [find_game(game) for game in arguments.games.split(",")]
        options = {game.id: game.complete(arguments.options) for game in games}
    except ValueError as error:
        parser.error(str(error))
    tables = [
        (game, seats)
        for game in games
        for seats in (seat_counts(game) if arguments.seats is None else [arguments.seats])
        if seats in game.seats
    ]
    if not tables:
        parser.error(f"None of these games is for {arguments.seats} seats.")
    print("| Game | Seats | Bots | Win rate | Fair share | Moves a second |")
    print("| --- | ---: | --- | ---: | ---: | ---: |")
    for game, seats in tables:
        print(row(game, seats, options[game.id], arguments.matches), flush=True)


if __name__ == "__main__":
    main()
