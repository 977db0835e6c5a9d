"""Leaving forfeits to the players, never to the house."""

import random
from itertools import combinations, permutations, product
from operator import add

import pytest

from tapete_log.payout import forfeits_of, payout_of
from tapete_log.results import match_ended
from tapete_rules import GAMES, Chips, Outcome, Share, StakeKind
from tapete_rules.core.outcome import won_by
from tests.log.tables import opening, started

POT_GAMES = [game for game in GAMES.values() if game.stake in (StakeKind.POT, StakeKind.PRIVATE_POT)]


@pytest.mark.parametrize(
    ("left", "forfeits"),
    [
        ([], [0, 0, 0, 0]),
        ([1, 3], [0, 0, 0, 0]),
        ([0], [0, 0, 0, 0]),  # the partner is paid it all
        ([0, 2], [0, 190, 0, 190]),
        ([0, 1, 2], [0, 0, 0, 380]),
        ([0, 3, 2, 1], [0, 380, 0, 0]),
        ([1, 3, 0, 2], [0, 0, 380, 0]),
    ],
)
def test_a_pairs_prize_goes_to_winners_who_stayed_then_all_who_stayed_then_the_last_to_leave(left, forfeits):
    assert forfeits_of(opening(), won_by([0, 2], []), left) == forfeits


def test_coins_that_do_not_divide_stay_with_the_house():
    # 400 less 20 and 8 is 372, or 124 each. At a private table 380 is 126 each, and 2 over.
    assert forfeits_of(opening("cinquillo"), won_by([1], []), [1]) == [124, 0, 124, 124]
    assert forfeits_of(opening("cinquillo", private=True), won_by([1], []), [1]) == [126, 0, 126, 126]


def test_each_of_bingos_prizes_is_forfeited_on_its_own_and_by_the_seat_not_the_card():
    # 651 coins: 97 for the line, 162 for two, and 390 for the card.
    prizes = (Share("line", 1500, (0, 1)), Share("double_line", 2500, (1,)), Share("bingo", 6000, (2,)))
    terms, outcome = opening("bingo90", (1, 2, 4)), Outcome((2,), (), prizes)
    assert forfeits_of(terms, outcome, [1]) == [81, 0, 81]
    assert forfeits_of(terms, outcome, [1, 2]) == [162 + 390, 0, 0]
    assert forfeits_of(terms, outcome, [2, 0, 1]) == [0, 97 + 162 + 390, 0]


def test_nothing_is_forfeited_without_a_pot():
    assert forfeits_of(opening(stake=0), won_by([0, 2], []), [0, 2]) == [0] * 4
    banked = Outcome((0,), (), (Chips(0, 900), Chips(1, 100)))
    assert forfeits_of(opening("blackjack", (500, 500), stake=10), banked, [0]) == [0, 0]


def played_with_leavers(game, chance, leaving):
    """`leaving` is the part of the seats that leave, each at a random step. Gives the log, and them in order."""
    seats = chance.choice([count for count in game.seats if count <= 6])
    entries = [chance.randint(game.entry.low, game.entry.high) for _ in range(seats)]
    terms = {"stake": chance.randint(1, 999), "rake": chance.randint(0, 999)}
    terms |= {"private": game.stake is StakeKind.PRIVATE_POT, "rules_version": game.version}
    log = started(game.id, entries, **terms)
    to_leave, left = chance.sample(range(seats), round(seats * leaving)), []
    while not log.match.outcome():
        waiting = log.match.waiting_for()
        seat = chance.choice(waiting or range(seats))
        if to_leave and chance.random() < 0.3:
            left.append(to_leave.pop())
            log.append(log.last.at, "left", left[-1])
        elif seat in left and log.house_move(seat):
            log.append(log.last.at, "auto", seat)
        elif seat not in left and (moves := log.match.legal_moves(seat)) and chance.random() < 0.3:
            log.append(log.last.at, "move", seat, chance.choice(moves))
        elif late := log.match.late_seats():
            log.append(log.deadline, "late", late[0])
        else:
            log.append(log.deadline, "house")
    log.append(log.last.at, "end")
    return log, left


@pytest.mark.parametrize("game", POT_GAMES, ids=lambda game: game.id)
def test_a_pot_reaches_the_players_whoever_leaves_when(game):
    for seed, leaving in enumerate((0, 0.3, 0.5, 0.7, 1)):
        log, left = played_with_leavers(game, random.Random(f"{game.id} {seed}"), leaving)
        terms, shares, seats = log.opening, log.match.outcome().prizes, match_ended(log).seats
        assert sum(share.basis_points for share in shares) == 10_000
        assert all(share.seats for share in shares)

        pot = terms.stake * sum(seat.entry for seat in terms.seats)
        net = pot - pot * terms.rake // 10_000 - pot * terms.jackpot_share // 10_000
        received = [seat.paid + seat.forfeit for seat in seats]
        may_receive = set(range(len(seats))) - set(left) or {left[-1]}
        assert {seat for seat, coins in enumerate(received) if coins} <= may_receive
        # A division among n loses under n coins: once for the shares, and once within each.
        sharers = [len(set(share.seats) - set(left) or may_receive) for share in shares]
        assert 0 <= net - sum(received) <= sum(count - 1 for count in [len(shares), *sharers])


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_tie_with_every_order_of_leaving(seats):
    terms = opening("cinquillo", (1,) * seats, stake=101, rake=0, jackpot_share=0)
    for count, leavers in product(range(1, seats + 1), range(seats + 1)):
        for winners, left in product(combinations(range(seats), count), permutations(range(seats), leavers)):
            stayed = set(range(seats)) - set(left)
            heirs = set(winners) & stayed or stayed or {left[-1]}
            outcome = won_by(winners, [])
            received = map(add, payout_of(terms, outcome, left).seats, forfeits_of(terms, outcome, left))
            assert list(received) == [101 * seats // len(heirs) * (seat in heirs) for seat in range(seats)]
