"""Histories that the audit's tests share."""

import random

from tapete_log.replay import replay
from testkit.simulated_deployment import MINUTE, play_on

FOUR = ["ana", "ben", "cai", "dee"]
HOSTILE = '=A1"></td><img src=x onerror=alert(1)><script>document.title=1</script><marquee>[red]\x1b[2J\nClean\u202e'


def won_by(deployment, player, players, game="cinquillo", *, leaves=False):
    """A finished match that this player alone has won: the moves are tried again until they do.

    With `leaves`, they leave at the start, and the house wins it for them.
    """
    log = deployment.start(deployment.open(game, players))
    seat = players.index(player)
    if leaves:
        log.append(deployment.now, "left", seat)
    for attempt in range(200):
        trial = replay(log.table, log.entries, log.secret)
        at = play_on(trial, random.Random(attempt), deployment.now)
        if trial.match.outcome().winners == (seat,):
            deployment.now = at
            trial.append(at, "end")
            deployment.live[log.table] = trial
            return deployment.close(trial)
    deployment.deliver(deployment.void(log, why="a deal that cannot be won"))
    return won_by(deployment, player, players, game, leaves=leaves)


def a_bit_of_everything(deployment):
    """Gives its matches by name. Nothing is left in flight, and the last of them is an hour old."""
    logs = {
        "brisca": deployment.play("brisca", FOUR),
        "bingo": deployment.play("bingo60", ["ana", "ben", "eva"], stake=10, jackpot_call=60),
        "unstaked": deployment.play("brisca", FOUR, stake=0),
    }
    logs["blackjack"] = log = deployment.start(
        deployment.open("blackjack", ["ana", "ben"], stake=10, entry=500, rounds=2)
    )
    deployment.now = play_on(log, deployment.rng, deployment.now, steps=1)
    deployment.cash_out(log, *log.match.waiting_for())
    deployment.deliver(deployment.finish(log))
    logs["voided"] = deployment.deliver(deployment.void(deployment.start(deployment.open("brisca", FOUR))))
    logs["aborted"] = deployment.deliver(deployment.open("brisca", FOUR, abort=True))
    for seat in logs["aborted"].opening.seats:
        deployment.release(seat.hold)
    logs["last"] = deployment.play("brisca", FOUR)
    deployment.credit("ana", 250, by="olga")
    deployment.now += 60 * MINUTE
    return logs


def hostile_export(deployment, folder):
    """With markup, a formula and terminal codes in every text that an operator chooses, and one finding."""
    deployment.deliver(
        deployment.void(deployment.start(deployment.open("brisca", FOUR)), by=HOSTILE, why=HOSTILE)
    )
    deployment.play("cinquillo", ["ana", HOSTILE])
    deployment.set_terms(HOSTILE, 50, by=HOSTILE)
    deployment.credit("ana", -5, by="=1+1")
    deployment.credit("ana", 5, by=" @SUM(A1)")
    deployment.post("settle:x", "settlement", {"player:ana": 1, "house": -1}, table=HOSTILE)
    return deployment.export(folder)
