"""Histories that the audit's tests share."""

import random

from tapete_log.replay import replay
from tests.audit.world import MINUTE, play_on

FOUR = ["ana", "ben", "cai", "dee"]
HOSTILE = '=A1"></td><img src=x onerror=alert(1)><script>document.title=1</script><marquee>[red]\x1b[2J\nClean\u202e'


def won_by(world, player, players, game="cinquillo"):
    """A finished match that this player alone has won: the moves are tried again until they do."""
    log = world.start(world.open(game, players))
    seat = players.index(player)
    for attempt in range(200):
        trial = replay(log.table, log.entries, log.secret)
        at = play_on(trial, random.Random(attempt), world.now)
        if trial.match.outcome().winners == (seat,):
            world.now = at
            trial.append(at, "end")
            world.live[log.table] = trial
            return world.close(trial)
    world.deliver(world.void(log, why="a deal that cannot be won"))
    return won_by(world, player, players, game)


def a_bit_of_everything(world):
    """Gives its matches by name. Nothing is left in flight, and the last of them is an hour old."""
    logs = {
        "brisca": world.play("brisca", FOUR),
        "bingo": world.play("bingo60", ["ana", "ben", "eva"], stake=10, jackpot_call=60),
        "unstaked": world.play("brisca", FOUR, stake=0),
    }
    logs["blackjack"] = log = world.start(
        world.open("blackjack", ["ana", "ben"], stake=10, entry=500, rounds=2)
    )
    world.now = play_on(log, world.rng, world.now, steps=1)
    world.cash_out(log, *log.match.waiting_for())
    world.deliver(world.finish(log))
    logs["voided"] = world.deliver(world.void(world.start(world.open("brisca", FOUR))))
    logs["aborted"] = world.deliver(world.open("brisca", FOUR, abort=True))
    for seat in logs["aborted"].opening.seats:
        world.release(seat.hold)
    logs["last"] = world.play("brisca", FOUR)
    world.credit("ana", 250, by="olga")
    world.now += 60 * MINUTE
    return logs


def hostile_export(world, folder):
    """With markup, a formula and terminal codes in every text that an operator chooses, and one finding."""
    world.deliver(world.void(world.start(world.open("brisca", FOUR)), by=HOSTILE, why=HOSTILE))
    world.play("cinquillo", ["ana", HOSTILE])
    world.set_terms(HOSTILE, 50, by=HOSTILE)
    world.credit("ana", -5, by="=1+1")
    world.credit("ana", 5, by=" @SUM(A1)")
    world.post("settle:x", "settlement", {"player:ana": 1, "house": -1}, table=HOSTILE)
    return world.export(folder)
