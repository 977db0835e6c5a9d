"""Openings and logs to start a test from."""

from tapete.v1.table_pb2 import TablePlan
from tapete_log.entries import commitment_to
from tapete_log.opening import playable_opening
from tapete_log.table_log import TableLog

SECRET = bytes(range(32))
OPENED = 1_000_000
READY_MS = 15_000


def seed(seat):
    return bytes([seat + 1]).hex()


def opening(game="brisca", entries=(1, 1, 1, 1), stake=100, **terms):
    terms = {"rake": 500, "jackpot_share": 200, "clock_percent": 100, "ready_ms": READY_MS, **terms}
    plan = TablePlan(table_id="t", game=game, stake=stake, **terms)
    for seat, entry in enumerate(entries):
        staked = {"hold_id": f"h{seat}", "match_number": 1} if stake else {}
        seed_hash = bytes.fromhex(commitment_to(bytes.fromhex(seed(seat))))
        plan.seats.add(
            player_id=f"p{seat}", entry=entry, jackpot_eligible=True, seed_hash=seed_hash, **staked
        )
    return playable_opening(plan, commitment_to(SECRET))


def opened(*args, **terms):
    return TableLog("t", SECRET, opening(*args, **terms), OPENED)


def started(*args, **terms):
    log = opened(*args, **terms)
    for seat in range(len(log.opening.seats)):
        log.append(OPENED, "ready", seat, seed(seat))
    log.append(OPENED, "start")
    return log


def on_turn(log):
    return log.match.waiting_for()[0]


def move(log):
    """The seat on turn plays its first legal move."""
    return log.append(log.last.at, "move", on_turn(log), log.match.legal_moves(on_turn(log))[0])


def finished(log):
    while not log.match.outcome():
        if not log.match.waiting_for():
            log.append(log.deadline, "house")
        elif on_turn(log) in log.left | log.away:
            log.append(log.last.at, "auto", on_turn(log))
        else:
            move(log)
    log.append(log.last.at, "end")
    return log
