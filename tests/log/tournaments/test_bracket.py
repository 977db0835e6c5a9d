"""A knockout's rules."""

import random

import pytest

from tapete_log.tournaments import steps
from tapete_log.tournaments.payments import payment_for
from tapete_log.tournaments.tournament import Tournament
from tests.log.tournaments.cups import CALL_MS, PAIRS, START, Cup


def champions(cup):
    return {player for player, rank in cup.ranks().items() if rank == 1}


def test_winners_go_on_and_losers_of_one_round_are_level():
    cup = Cup("abcd", prizes=[5000, 3000, 1500, 500]).start()
    (one, third), (also_third, other) = cup.play_next([0]), cup.play_next([1])
    second, first = cup.play_next([1])
    assert {first, second} == {one, other}
    assert cup.finish().prizes == {first: 200, second: 120, third: 40, also_third: 40}
    assert cup.ranks() == {first: 1, second: 2, third: 3, also_third: 3}


def test_a_match_is_called_as_soon_as_its_own_sides_are_known():
    cup = Cup("abcde").start()
    assert sorted((match.round, match.index) for match in cup.calls) == [(1, 3), (2, 0)]


def test_a_drawn_table_goes_to_the_lowest_place_of_those_who_drew():
    cup = Cup("abc", table_sizes=[2, 3]).start()
    assert [side.place for side in cup.calls[0].sides] == [1, 2, 3]
    _, second_place, _ = cup.play_next([1, 2])
    assert champions(cup) == {second_place}


def test_one_who_leaves_loses_though_the_house_wins_for_them():
    cup = Cup("ab").start()
    leaver, stayer = cup.play_next([0], absent=[0])
    assert cup.ranks() == {stayer: 1, leaver: 2}


def test_one_who_loses_is_ahead_of_one_who_left():
    cup = Cup("abc", table_sizes=[2, 3]).start()
    leaver, loser, winner = cup.play_next([2], absent=[0])
    assert cup.ranks() == {winner: 1, loser: 2, leaver: 3}


@pytest.mark.parametrize("scores", [[10, 40, 30, 50], [90, 20, 60, 5]], ids=["won high", "won low"])
def test_when_the_bot_at_a_short_table_wins_the_nearest_person_goes_on(scores):
    cup = Cup("abc", table_sizes=[4]).start()
    lineup = cup.play_next([3], scores=scores)
    assert lineup[3] == ""
    assert cup.finish().prizes == {lineup[1]: 300}


@pytest.mark.parametrize(("sizes", "bots"), [([2, 3, 4], 0), ([2, 4, 5], 1), ([5], 2)])
def test_bots_sit_only_where_the_game_has_no_table_for_so_few(sizes, bots):
    cup = Cup("abc", table_sizes=sizes).start()
    assert cup.play.lineup(cup.calls[0])[3:] == [""] * bots


def test_partners_sit_opposite_and_share_their_prize():
    cup = Cup("abcd", {"a": "c", "c": "a"}, **PAIRS).start()
    lineup = cup.play_next([0, 2])
    assert {frozenset(lineup[::2]), frozenset(lineup[1::2])} == {frozenset("ac"), frozenset("bd")}
    assert cup.finish().prizes == dict.fromkeys(lineup[::2], 200)


def test_a_pair_forfeits_if_one_of_it_does_not_come():
    cup = Cup("abcd", {"a": "c", "c": "a"}, **PAIRS).start()
    cup.miss_call("c")
    assert cup.ranks() == {"b": 1, "d": 1, "a": 0, "c": 0}


@pytest.mark.parametrize(
    ("partners", "odd"), [({}, "e"), ({"e": "a"}, "e"), ({"e": "a", "a": "e", "d": "b", "b": "d"}, "c")]
)
def test_the_odd_one_out_is_the_last_to_enter_without_a_partner(partners, odd):
    assert Cup("abcde", partners, **PAIRS).odd_one_out() == odd


def test_those_who_came_play_on_without_one_who_did_not():
    cup = Cup("abc", table_sizes=[2, 3]).start()
    cup.miss_call("b")
    assert sorted(cup.play_next([0])) == ["a", "c"]
    assert cup.ranks()["b"] == 0


def test_if_neither_comes_their_next_opponent_has_a_walkover():
    cup = Cup("abcd", prizes=[5000, 2500, 2500]).start()
    winner, loser = cup.play_next([0])
    cup.miss_call(*cup.calls[0].players)
    assert cup.finish().prizes == {winner: 266, loser: 133}  # 400 in the proportion of 2 to 1


def test_a_finalist_who_does_not_come_keeps_second_place():
    cup = Cup("abcd").start()
    (one, _), (other, _) = cup.play_next([0]), cup.play_next([0])
    cup.miss_call(one)
    assert (cup.ranks()[other], cup.ranks()[one]) == (1, 2)


def test_if_nobody_comes_it_is_called_off():
    cup = Cup("ab").start()
    cup.miss_call("a", "b")
    assert cup.finish().why == steps.UNPLAYED


def test_a_voided_match_is_called_again_without_whoever_caused_the_void():
    cup = Cup("abc", table_sizes=[2, 3]).start()
    lineup = cup.play_next(finished=False)
    assert cup.play_next(finished=False, absent=[1]) == lineup
    assert cup.play_next([0]) == lineup[::2]
    assert [cup.ranks()[player] for player in lineup] == [1, 0, 2]


def test_ten_voids_of_one_match_let_the_house_call_it_off():
    cup = Cup("ab").start()
    for _ in range(10):
        assert not cup.play.is_stuck
        cup.play_next(finished=False)
    cup.apply(steps.CalledOff(at=START, by="", why=steps.VOIDS))
    assert cup.end


def test_the_prize_of_a_barred_champion_goes_to_the_next():
    cup = Cup("ab", prizes=[7000, 3000]).start()
    champion, second = cup.play_next([0])
    end = cup.finish(barred=[champion, "a stranger"])
    assert (end.prizes, end.barred) == ({second: 200}, [champion])
    assert cup.ranks() == {second: 1, champion: 0}


def test_the_partner_of_a_barred_player_keeps_the_pairs_place():
    cup = Cup("abcd", prizes=[7500, 2500], **PAIRS).start()
    barred, one, partner, other = cup.play_next([0, 2])
    assert cup.finish(barred=[barred]).prizes == {partner: 300, one: 50, other: 50}


def test_if_all_who_have_a_rank_are_barred_it_is_called_off():
    cup = Cup("ab").start()
    cup.play_next([0])
    assert cup.finish(barred="ab").why == steps.UNPLAYED


class RecordedCup(Cup):
    def __init__(self, *arguments, **changes):
        self.taken = []
        super().__init__(*arguments, **changes)

    def apply(self, step):
        super().apply(step)
        self.taken.append(step.model_dump_json())


def any_knockout(lot):
    shape = lot.choice([PAIRS, *({"table_sizes": sizes} for sizes in ([2], [2, 3], [4], [2, 4, 5]))])
    count = lot.randrange(2, 16) * 2 if shape is PAIRS else lot.randrange(2, 30)
    return RecordedCup(
        [f"p{number}" for number in range(count)],
        entry=lot.choice([0, 1, 7, 100]),
        rake=lot.choice([0, 333, 5000]),
        added=lot.choice([0, 1, 1000]),
        prizes=lot.choice([[10_000], [3334, 3333, 3333], [1000] * 10]),
        **shape,
    ).start()


def play_anyhow(cup, lot, *, with_mishaps):
    while cup.calls or cup.tables:
        mishap = lot.choice(["absence", "void", "leavers", "", ""]) if with_mishaps else ""
        if cup.calls and (not cup.tables or lot.random() < 0.5):
            match = lot.choice(cup.calls)
            if mishap == "absence":
                cup.miss_call(*lot.sample(match.players, lot.randint(1, len(match.players))))
            else:
                cup.seat(cup.play.lineup(match))
            continue
        table = lot.choice(list(cup.tables))
        seats = range(len(cup.tables[table].players))
        absent = [seat for seat in seats if mishap and lot.random() < 0.3]
        if mishap == "void":
            cup.end_table(table, finished=False, absent=absent)
        else:
            winners = lot.sample(seats, lot.randrange(len(seats) + 1))
            cup.end_table(table, winners, absent=absent, scores=[lot.randrange(5) for _ in seats])


def test_any_knockout_that_is_played_out_has_one_champion():
    for seed in range(100):
        cup = any_knockout(lot := random.Random(seed))
        play_anyhow(cup, lot, with_mishaps=False)
        cup.finish()
        assert [each.rank for each in cup.standings() if not each.is_out] == [1], seed
        assert len(champions(cup)) == 1 + cup.terms.in_pairs, seed
        assert 0 not in cup.ranks().values(), seed


def test_whatever_goes_wrong_a_knockout_ends_pays_no_more_than_it_has_and_replays_alike():
    for seed in range(200):
        cup = any_knockout(lot := random.Random(seed))
        play_anyhow(cup, lot, with_mishaps=True)
        barred = [player for player in cup.named if lot.random() < 0.1]
        end, terms, entrants = cup.finish(barred), cup.terms, len(cup.named)
        assert sum(not side.is_out for side in cup.play.sides) <= 1, seed
        if isinstance(end, steps.Finished):
            there_is = terms.entry * entrants - end.rake + terms.added
            assert 0 <= there_is - sum(end.prizes.values()) < entrants, seed  # each rounds down
            assert end.prizes.keys() <= {player for player, rank in cup.ranks().items() if rank} - set(barred)
        if payment := payment_for("cup", cup.seq, end, dict.fromkeys(cup.named, terms.entry)):
            assert sum(payment.postings.values()) == 0, seed
        again = Tournament("cup", cup.opened)
        for text in cup.taken:
            again.apply(steps.step_in(text))
        assert again.standings() == cup.standings(), seed


def test_a_call_runs_from_when_the_match_became_due():
    cup = Cup("abcd").start()
    cup.play_next([0])
    cup.miss_call(cup.calls[0].players[0])
    assert [(match.round, match.called_at) for match in cup.calls] == [(2, START + CALL_MS)]
