"""Histories of matches, and the streak jackpots that the rules give for each."""

import random
from collections import Counter
from typing import NamedTuple

from tapete.v1 import events_pb2 as events


def play(
    winners="a", losers="b", *, game="domino", stake=100, opponents=1, away="", left="", guests="", **terms
):
    """Each letter is a player. A public match feeds its pool with 4 coins."""
    match = events.MatchEnded(**{"kind": events.END_KIND_FINISHED, "game": game, "stake": stake} | terms)
    if game != "brisca" and not match.private and match.kind != events.END_KIND_ABORTED:
        match.pool, match.jackpot = f"{game}:{stake}", events.JACKPOT_KIND_STREAK
        match.streak_wins, match.streak_opponents = 5, opponents
        match.jackpot_share = 4 if match.kind == events.END_KIND_FINISHED else 0
    for player in winners + losers:
        seat = match.seats.add(player_id=player, winner=player in winners, held=stake)
        seat.away, seat.left, seat.jackpot_eligible = player in away, player in left, player not in guests
    return match


def not_ready(players="ab", *, ready="", left="", why="not_ready", **terms):
    """A table that the house voided before its start."""
    match = play("", players, left=left, kind=events.END_KIND_VOIDED, void_reason=why, **terms)
    for seat in match.seats:
        seat.ready = seat.player_id in ready
    return match


def numbered(history, prefix=""):
    """As the lobby would: tables t1, t2, ..., and each player's matches counted in the order they started."""
    numbers, matches = Counter(), []
    for place, each in enumerate(history, 1):
        match = events.MatchEnded.FromString(each.SerializeToString())
        match.table_id, match.ended_ms = f"{prefix}t{place}", 1000 + place
        for seat in match.seats:
            seat.player_id = prefix + seat.player_id
            numbers[seat.player_id] += 1
            seat.match_number, seat.hold_id = numbers[seat.player_id], f"{match.table_id}-{seat.player_id}"
        matches.append(match)
    return matches


class Case(NamedTuple):
    history: list
    awards: dict[str, str]
    """The players who take a jackpot, by table."""
    wins_left: int
    """What a's streak at two-seat domino for 100 then stands at."""


WIN, LOSS = play("a", "b"), play("b", "a")
WIN_OF_FOUR = play("a", "bef")
VOIDED, ABORTED = (play("", "ab", kind=kind) for kind in (events.END_KIND_VOIDED, events.END_KIND_ABORTED))


def against(opponents, needed):
    return [play("a", opponent, opponents=needed) for opponent in opponents]


CASES = {
    "four wins are too few": Case([WIN] * 4, {}, 4),
    "five wins": Case([WIN] * 5, {"t5": "a"}, 0),
    "a sixth win starts from one": Case([WIN] * 6, {"t5": "a"}, 1),
    "ten wins are two jackpots": Case([WIN] * 10, {"t5": "a", "t10": "a"}, 0),
    "a loss resets": Case([WIN] * 4 + [LOSS, WIN], {}, 1),
    "a void between": Case([WIN] * 4 + [VOIDED, WIN], {"t6": "a"}, 0),
    "an abort between": Case([WIN, ABORTED] + [WIN] * 4, {"t6": "a"}, 0),
    "a shared fifth win": Case([WIN_OF_FOUR] * 4 + [play("ac", "bd")], {"t5": "a"}, 0),
    "two streaks in one match": Case(
        [WIN_OF_FOUR, play("c", "def")] * 4 + [play("ac", "bd")], {"t9": "ac"}, 0
    ),
    "partners throughout": Case([play("ac", "bd")] * 5, {"t5": "ac"}, 0),
    "the winner was away": Case([WIN] * 4 + [play(away="a"), WIN], {}, 1),
    "the winner had left": Case([WIN] * 4 + [play(left="a"), WIN], {}, 1),
    "the partner had left": Case([play("ac", "bd")] * 4 + [play("ac", "bd", left="c")], {"t5": "a"}, 0),
    "a private win does not count": Case([WIN] * 4 + [play(private=True)], {}, 4),
    "a private loss does not reset": Case([WIN] * 4 + [play("b", "a", private=True), WIN], {"t6": "a"}, 0),
    "other stakes and games count apart": Case(
        [WIN] * 4
        + [play(stake=500), play(game="cinquillo"), play("b", "a", stake=500), play("b", "a", game="brisca")],
        {},
        4,
    ),
    "a guest who may not win": Case([play(guests="a")] * 5, {}, 0),
    "too few opponents": Case(against("bcbcbcb", 3), {}, 4),
    "enough opponents": Case(against("bcbdb", 3), {"t5": "a"}, 0),
    "a new opponent completes it": Case(against("bbbbbbc", 2), {"t7": "a"}, 0),
    "only the last five wins' opponents count": Case(against("cbbbbd", 3), {}, 4),
}
"""These come out the same under both versions of the rulings."""

CHANGED_CASES = {
    "leaving before the start resets": Case([WIN] * 4 + [not_ready(left="a"), WIN], {}, 1),
    "never being ready resets": Case([WIN] * 4 + [not_ready(ready="b"), WIN], {}, 1),
    "a dodge as the last thing": Case([WIN] * 4 + [not_ready(left="a")], {}, 0),
    "five wins after a dodge": Case([WIN] * 2 + [not_ready(left="a")] + [WIN] * 5, {"t8": "a"}, 0),
    "the opponent left first": Case([WIN] * 4 + [not_ready(left="b"), WIN], {"t6": "a"}, 0),
    "the opponent was never ready": Case([WIN] * 4 + [not_ready(ready="a"), WIN], {"t6": "a"}, 0),
    "a stall is nobody's dodge": Case([WIN] * 4 + [not_ready(why="stall"), WIN], {"t6": "a"}, 0),
    "a dodge resets only its own streak": Case(
        [WIN] * 4 + [not_ready("abcd", left="a"), not_ready(left="a", stake=500)], {}, 4
    ),
    "a win at four seats is no fifth at two": Case([WIN] * 4 + [WIN_OF_FOUR], {}, 4),
    "a loss at four seats does not reset two": Case([WIN] * 4 + [play("b", "acd"), WIN], {"t6": "a"}, 0),
}
"""Dodges and seat counts, which only version 2 of the rulings knows."""


def orders_of(matches):
    """In order, backwards, with the first late, and shuffled."""
    shuffled = random.Random(len(matches)).sample(matches, len(matches))
    return [matches, matches[::-1], matches[1:] + matches[:1], shuffled]


def random_history(chance, length):
    """a and c win most of their matches, so that streaks are common, and some are completed together."""
    history = []
    for _ in range(length):
        players = chance.sample("abcdef", chance.choice([2, 4]))
        players.sort(key=lambda player: player not in "ac" if chance.random() < 0.95 else chance.random())
        split = len(players) // 2
        winners, losers = "".join(players[:split]), "".join(players[split:])
        odd = [{"stake": 500}, {"game": "brisca"}, {"away": winners[0]}, {"kind": events.END_KIND_VOIDED}]
        history.append(play(winners, losers, opponents=2, **chance.choice(odd + [{}] * 16)))
    return numbered(history)


def awards_by_the_rule_book(matches, *, by_seat_count=True):
    """Worked out plainly, from matches in the order that they started. Release 0.1.0 had one streak for all sizes."""
    runs, awards = {}, {}
    for match in matches:
        if not match.pool or match.kind != events.END_KIND_FINISHED:
            continue
        for seat in match.seats:
            run = runs.setdefault((seat.player_id, match.pool, by_seat_count and len(match.seats)), [])
            run.append({other.player_id for other in match.seats} - {seat.player_id})
            if not seat.winner or seat.away:
                run.clear()
            elif len(run) >= 5 and len(set().union(*run[-5:])) >= match.streak_opponents:
                awards.setdefault(match.table_id, set()).add(seat.player_id)
                run.clear()
    return awards
