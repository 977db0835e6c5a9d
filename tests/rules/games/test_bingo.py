import random
from collections import Counter
from itertools import combinations

import pytest

from tapete.games.v1 import bingo_pb2
from tapete.games.v1.bingo_pb2 import BingoAward, BingoBallCalled, BingoMarked
from tapete_rules import GAMES, IllegalMove, Share, Step, new_match
from tapete_rules.testing import Stacked, random_steps, refusal, told

BINGOS = ("bingo90", "bingo75", "bingo60")

# Bingo 60 cards, column by column. LOW's rows are 1 16 31 46, 2 17 32 47, and so on.
LOW = [1, 2, 3, 4, 16, 17, 18, 19, 31, 32, 33, 34, 46, 47, 48, 49]
MIDDLE = [number + 4 for number in LOW]
HIGH = [number + 8 for number in LOW]
NOBODYS = [13, 14, 15, 28, 29, 30, 43, 44, 45, 58, 59, 60]
LOW_75 = [1, 2, 3, 4, 5, 16, 17, 18, 19, 20, 31, 32, 34, 35, 46, 47, 48, 49, 50, 61, 62, 63, 64, 65]


def room(*books, game="bingo60", auto=True, **options):
    """Each book is one seat's cards."""
    chance = Stacked([number for book in books for card in book for number in card])
    match = GAMES[game].start(len(books), chance, options, [len(book) for book in books])
    for seat in range(len(books) if auto else 0):
        match.play(seat, "auto on")
    return match


def call(match, *balls):
    match.chance.pieces += balls
    return [step for _ in balls for step in match.expire()]


def mark(match, seat, *numbers):
    return [step for number in numbers for step in match.play(seat, f"mark {number}")]


def winners(match):
    return [list(award.seats) for award in match.view(None).awards]


def grids(game, count):
    """Cards, as lists of rows."""
    match = new_match(game, seats=count // 4, seed=b"cards", entries=[4] * (count // 4))
    for view in map(match.view, range(match.seats)):
        for card in view.cards:
            yield rows_of(card, view)


def rows_of(card, view):
    return [card.numbers[row * view.columns : (row + 1) * view.columns] for row in range(view.rows)]


def test_a_bingo_90_card_has_five_numbers_a_row_and_one_to_three_rising_in_each_column():
    ranges = [range(1, 10), *(range(10 * ten, 10 * ten + 10) for ten in range(1, 8)), range(80, 91)]
    seen = set()
    for rows in grids("bingo90", 800):
        assert [(len(row), sum(map(bool, row))) for row in rows] == [(9, 5)] * 3
        for column, allowed in zip(zip(*rows, strict=True), ranges, strict=True):
            numbers = [number for number in column if number]
            assert numbers
            assert numbers == sorted(set(numbers) & set(allowed))
            seen.update(numbers)
    assert seen == set(range(1, 91))


def test_no_square_of_a_bingo_90_card_is_filled_more_often_than_another():
    filled = Counter(
        (row, column)
        for rows in grids("bingo90", 800)
        for row in range(3)
        for column in range(9)
        if rows[row][column]
    )
    # Five squares in nine, of 800 cards, is 444, with a standard deviation of 14.
    assert len(filled) == 27
    assert all(abs(count - 444) < 4 * 14 for count in filled.values())


@pytest.mark.parametrize(("game", "side", "free"), [("bingo75", 5, [(2, 2)]), ("bingo60", 4, [])])
def test_a_square_card_draws_each_column_from_fifteen_numbers(game, side, free):
    seen = set()
    for rows in grids(game, 200):
        squares = {(row, column): rows[row][column] for row in range(side) for column in range(side)}
        assert [place for place, number in squares.items() if not number] == free
        assert len(set(squares.values())) == side * side
        assert all((number - 1) // 15 == column for (_, column), number in squares.items() if number)
        seen.update(squares.values())
    assert seen - {0} == set(range(1, 15 * side + 1))


def test_a_seat_buys_one_card_unless_it_asks_for_up_to_four():
    assert len(new_match("bingo90", seats=2, seed=b"").view(0).cards) == 1
    match = new_match("bingo90", seats=2, seed=b"", entries=[4, 2])
    assert [len(match.view(seat).cards) for seat in (0, 1, None)] == [4, 2, 0]
    with pytest.raises(ValueError, match="entries: cards"):
        new_match("bingo90", seats=2, seed=b"", entries=[5, 1])


def test_after_a_countdown_the_house_calls_at_a_fixed_pace_and_waits_for_nobody():
    match = room([LOW], [HIGH], auto=False)
    assert (match.clock().seconds, list(match.view(0).called), match.waiting_for()) == (10, [], [])
    steps = call(match, 7, 1)
    assert [step[:3] for step in steps] == [(None, "ball 7", True), (None, "ball 1", True)]
    assert told(steps, None, BingoBallCalled)[1] == BingoBallCalled(number=1, call=2)
    assert (match.clock().seconds, list(match.view(0).called), match.waiting_for()) == (4, [7, 1], [])


def test_a_logged_ball_that_the_seed_did_not_give_is_refused():
    match = room([LOW], [HIGH])
    match.chance.pieces = [7]
    with pytest.raises(IllegalMove, match="ball 7"):
        match.apply(Step(None, "ball 8", True))


def test_a_number_must_be_called_on_a_card_and_unmarked():
    match = room([LOW], [HIGH], auto=False)
    call(match, 1, 2, 9)
    mark(match, 0, 1)
    assert match.legal_moves(0) == ["mark 2", "auto on"]
    codes = [refusal(match, 0, f"mark {number}") for number in (3, 61, 0, 9, 1)]
    assert codes == ["not_called", "not_called", "not_called", "not_on_card", "already_marked"]


def test_one_mark_counts_on_all_the_seats_cards_however_late():
    match = room([LOW, [1, *MIDDLE[1:]], HIGH], [HIGH], auto=False)
    call(match, 1, *NOBODYS)
    mark(match, 0, 1)
    assert [card.lacking for card in match.view(0).cards] == [3, 3, 4]
    assert list(match.view(0).marked) == [1]


def test_a_mark_is_told_to_its_seat_alone_and_leaves_the_clock_be():
    match = room([LOW], [HIGH], auto=False)
    call(match, 1, 2)
    clock = match.clock()
    steps = mark(match, 0, 1) + match.play(0, "auto on")
    assert told(steps, 0, BingoMarked) == [BingoMarked(numbers=[1]), BingoMarked(numbers=[2])]
    assert not any(event.seen_by(seat) for step in steps for event in step.events for seat in (1, None))
    assert match.clock() == clock


def test_everyone_sees_how_many_a_seat_lacks_as_soon_as_it_marks():
    match = room([LOW], [HIGH], auto=False)
    call(match, 1, 2)
    mark(match, 0, 1)
    assert [list(match.view(seat).scores) for seat in (0, 1, None)] == [[3, 4]] * 3
    match.play(0, "auto on")
    assert [list(match.view(seat).scores) for seat in (0, 1, None)] == [[2, 4]] * 3


def test_a_seat_sees_nothing_of_anothers_cards_but_that_count():
    matches = [room([LOW], book) for book in ([HIGH], [MIDDLE, MIDDLE])]
    seen = [[event.seen_by(0) for step in call(match, 1, 13) for event in step.events] for match in matches]
    assert seen[0] == seen[1]
    assert [matches[0].view(seat) for seat in (0, None)] == [matches[1].view(seat) for seat in (0, None)]


def test_auto_catches_up_and_marks_inside_each_balls_step_until_it_is_turned_off():
    match = room([LOW], [HIGH], auto=False)
    call(match, 1)
    assert refusal(match, 0, "auto off") == "auto_already_off"
    match.play(0, "auto on")
    assert refusal(match, 0, "auto on") == "auto_already_on"
    steps = call(match, 2)
    assert (len(steps), match.legal_moves(0), match.view(0).auto_mark) == (1, ["auto off"], True)
    assert [told(steps, seat, BingoMarked) for seat in (0, 1)] == [[BingoMarked(numbers=[2])], []]
    match.play(0, "auto off")
    call(match, 3)
    assert (list(match.view(0).marked), match.legal_moves(0)) == ([1, 2], ["mark 3", "auto on"])


def test_a_phone_in_a_pocket_loses_nothing():
    match = room([LOW], [HIGH], auto=False)
    call(match, 1, 2, 13, 3, 4)
    while move := match.default_move(0):
        match.apply(Step(0, move, True))
    assert list(match.view(0).marked) == [1, 2, 3, 4]
    match.expire()
    assert winners(match) == [[0], [], []]


@pytest.mark.parametrize(
    ("game", "card", "balls"),
    [
        ("bingo60", LOW, [2, 17, 32, 47]),
        ("bingo60", LOW, [31, 32, 33, 34]),
        ("bingo60", LOW, [1, 17, 33, 49]),
        ("bingo60", LOW, [4, 18, 32, 46]),
        ("bingo60", LOW, [1, 4, 46, 49]),
        ("bingo75", LOW_75, [1, 16, 31, 46, 61]),
        ("bingo75", LOW_75, [3, 18, 48, 63]),
        ("bingo75", LOW_75, [31, 32, 34, 35]),
        ("bingo75", LOW_75, [1, 17, 49, 65]),
        ("bingo75", LOW_75, [5, 19, 47, 61]),
        ("bingo75", LOW_75, [1, 5, 61, 65]),
    ],
)
def test_a_row_a_column_a_diagonal_or_the_corners_is_a_line_when_its_time_runs_out(game, card, balls):
    match = room([card], [[number + 8 for number in card]], game=game)
    call(match, *balls)
    assert winners(match) == [[], [], []]
    award = BingoAward(prize=bingo_pb2.BINGO_PRIZE_LINE, basis_points=1500, seats=[0], call=len(balls))
    assert told(match.expire(), None, BingoAward) == [award]
    assert match.view(None).next_prize == bingo_pb2.BINGO_PRIZE_DOUBLE_LINE


def test_a_faster_mark_wins_nothing_but_one_after_the_next_ball_misses_the_prize():
    match = room([LOW], [LOW], [LOW], auto=False)
    call(match, 1, 2, 3, 4)
    mark(match, 1, 1, 2, 3, 4)
    mark(match, 0, 4, 3, 2, 1)
    mark(match, 2, 1, 2, 3)
    call(match, 13)
    mark(match, 2, 4)
    call(match, 14)
    assert winners(match) == [[0, 1], [], []]


def test_a_double_line_may_cross_but_must_be_on_one_card():
    match = room([LOW, MIDDLE], [HIGH])
    call(match, 1, 2, 3, 4, 5, 6, 7, 8, 13)
    assert (winners(match), match.view(None).scores[0]) == ([[0], [], []], 2)
    call(match, 46, 49, 14)
    assert winners(match) == [[0], [0], []]


def test_two_winning_cards_are_still_one_share():
    match = room([LOW, LOW], [LOW], [HIGH])
    call(match, *LOW)
    match.expire()
    assert match.outcome().prizes == (
        Share("line", 1500, (0, 1)),
        Share("double_line", 2500, (0, 1)),
        Share("bingo", 6000, (0, 1)),
    )


def test_all_three_prizes_can_fall_on_one_ball_and_no_ball_follows():
    match = room([LOW], [HIGH], auto=False)
    call(match, *LOW)
    match.play(0, "auto on")
    steps = match.expire()
    assert [step[:3] for step in steps] == [(None, "timeout", True)]
    assert [(award.prize, award.call) for award in told(steps, 1, BingoAward)] == [(1, 16), (2, 16), (3, 16)]
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (0, 16))


def test_the_winner_is_the_full_card_and_not_the_line():
    match = room([LOW], [HIGH], line_share=1000, double_line_share=0, bingo_share=9000)
    call(match, 9, 10, 11, 12, *LOW)
    match.expire()
    assert match.outcome().winners == (0,)
    assert [(share.basis_points, share.seats) for share in match.outcome().prizes] == [
        (1000, (1,)),
        (0, (0,)),
        (9000, (0,)),
    ]


def test_shares_must_make_up_the_pot():
    with pytest.raises(ValueError, match=r"line_share.* 10000, not 10001"):
        new_match("bingo90", seats=2, seed=b"", options={"line_share": 1501})


@pytest.mark.parametrize(("game", "balls"), [("bingo90", 90), ("bingo75", 75), ("bingo60", 60)])
def test_the_house_marks_for_everyone_when_the_last_balls_time_runs_out(game, balls):
    match = new_match(game, seats=3, seed=b"asleep")
    for _ in range(balls):
        match.expire()
    assert (sorted(match.view(0).called), winners(match)) == (list(range(1, balls + 1)), [[], [], []])
    match.expire()
    assert (winners(match), match.outcome().jackpot_seats) == ([[0, 1, 2]] * 3, ())


def full_on(game, number, **options):
    """Seat 0's card is completed by this call. Nobody has marked."""
    match = new_match(game, seats=2, seed=b"jackpot", options=options)
    view = match.view(0)
    card = [ball for ball in view.cards[0].numbers if ball]
    others = [ball for ball in range(1, view.balls + 1) if ball not in card]
    match.chance = Stacked([])
    call(match, *others[: number - len(card)], *card)
    return match


@pytest.mark.parametrize(("game", "limit"), [("bingo90", 60), ("bingo75", 45), ("bingo60", 42)])
def test_the_jackpot_needs_a_full_card_before_the_limit_and_not_on_it(game, limit):
    for number, jackpot_seats in (limit - 1, (0,)), (limit, ()):
        match = full_on(game, number)
        match.play(0, "auto on")
        match.expire()
        assert (match.outcome().winners, match.outcome().jackpot_seats) == ((0,), jackpot_seats)
        assert [award.jackpot for award in match.view(None).awards] == [False, False, bool(jackpot_seats)]


def test_a_card_that_was_full_in_time_but_marked_late_wins_no_jackpot():
    match = full_on("bingo90", 59)
    match.expire()
    match.play(0, "auto on")
    match.expire()
    assert (match.outcome().winners, match.outcome().jackpot_seats) == ((0,), ())


def test_a_jackpot_call_raised_to_the_last_ball_is_always_won_and_shared():
    match = full_on("bingo90", 90, jackpot_call=90)
    match.expire()
    assert match.outcome().jackpot_seats == (0, 1)


def lines_of(rows):
    if len(rows) == 3:
        return rows
    side = range(len(rows))
    diagonals = [[rows[place][place] for place in side], [rows[place][-1 - place] for place in side]]
    return [*rows, *zip(*rows, strict=True), *diagonals, [rows[0][0], rows[0][-1], rows[-1][0], rows[-1][-1]]]


def lacking(view):
    """Counted afresh from the seat's view."""
    counts = []
    for card in view.cards:
        lines = lines_of(rows_of(card, view))
        ways = {1: lines, 2: [[*one, *other] for one, other in combinations(lines, 2)]}
        counts += [len(set(way) - {0, *view.marked}) for way in ways.get(view.next_prize, [card.numbers])]
    return min(counts)


@pytest.mark.parametrize("game", BINGOS)
def test_the_running_counts_agree_with_a_fresh_count(game):
    for seed in range(4):
        match = new_match(game, seats=3, seed=bytes([seed]), entries=[1, 2, 4])
        for (step,) in random_steps(match, random.Random(seed)):
            if step.seat is None:
                assert list(match.view(None).scores) == [lacking(match.view(seat)) for seat in range(3)]
