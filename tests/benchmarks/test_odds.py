import hmac
import math
import struct
from collections import Counter
from itertools import cycle

import pytest

from benchmarks.odds import first_seat, house_edge, jackpots, stream, uniformity
from benchmarks.odds.__main__ import main
from benchmarks.odds.estimates import estimate
from benchmarks.odds.run import Run
from tapete_log.entries import match_seed
from tapete_rules import GAMES
from tapete_rules.core.chance import Chance


@pytest.mark.parametrize(
    ("game", "one_in", "digits"),
    [("bingo90", 1_147.9, 1), ("bingo75", 14_638_344, 0), ("bingo60", 1_451.4, 1)],
)
def test_the_calculated_chance_of_a_jackpot_is_the_published_one(game, one_in, digits):
    chance = jackpots.calculated(game, GAMES[game].complete(None)["jackpot_call"])
    assert round(float(1 / chance), digits) == one_in


def test_every_card_counts_as_a_jackpot_by_the_last_ball():
    assert jackpots.jackpot_cards("bingo60", 60, "seed") == jackpots.SEATS


def test_basic_strategy_loses_about_four_in_a_thousand():
    """Three standard errors of 20,000 rounds is 2.4%: enough to catch a wrong payout, and no more."""
    edges = [house_edge.match_edge(1000, f"test {number}") for number in range(20)]
    assert estimate(edges).mean == pytest.approx(0.004, abs=3 * 1.15 / math.sqrt(20_000))


def test_an_interval_is_two_standard_errors_either_way():
    assert estimate([0, 2] * 50) == pytest.approx((1, 1.96 * math.sqrt(100 / 99) / 10), rel=1e-4)


def test_a_die_is_judged_by_pearsons_statistic_on_five_degrees_of_freedom():
    """Ten of each face are expected: (25 + 4 + 1 + 4 + 0 + 100) / 10 is 13.4, and the printed 2% point is 13.39."""
    rolls = Counter({1: 5, 2: 8, 3: 9, 4: 8, 5: 10, 6: 20}).elements()
    assert uniformity.equally_likely("A die", rolls, range(1, 7)) == ("A die", "60", "13.4", "5", "0.020")


def test_a_loaded_source_fails_every_test_of_chance(monkeypatch):
    fair, loaded = Chance.below, cycle([False] * 6 + [True])
    monkeypatch.setattr(Chance, "below", lambda self, bound: 0 if next(loaded) else fair(self, bound))
    assert [row[-1] for row in uniformity.rows(Run(5_000, "test"))] == ["p", *["0.000"] * 5]


@pytest.mark.parametrize(("part", "rows"), [("bingo", 4), ("blackjack", 1), ("chance", 5)])
def test_a_part_prints_the_same_table_on_one_core_or_two(part, rows, capsys):
    tables = []
    for jobs in "12":
        main(["--part", part, "--size", "4", "--jobs", jobs])
        tables.append(capsys.readouterr().out)
    assert tables[0] == tables[1]
    assert len(tables[0].strip().splitlines()) == 2 + rows


def test_the_first_seat_is_measured_in_every_game_with_an_opponent():
    _, *rows = first_seat.rows(Run(2, "test"))
    assert {row[0].strip("`") for row in rows} == set(GAMES) - {"solitaire", "simon"}


def test_one_games_first_seat_can_be_measured_alone(capsys):
    main(["--part", "first-seat", "--game", "brisca", "--size", "2"])
    _, _, row = capsys.readouterr().out.strip().splitlines()
    assert row.startswith("| `brisca` | two pairs | 2 |")


@pytest.mark.parametrize(
    "flags", [["--size", "9"], ["--part", "bingo", "--size", "1"], ["--jobs", "0"], ["--game", "ludo"]]
)
def test_a_bad_flag_is_named(flags, capsys):
    with pytest.raises(SystemExit):
        main(flags)
    assert f"error: {flags[-2]}" in capsys.readouterr().err


def test_dieharder_is_given_the_stream_that_the_log_format_specifies():
    matches = stream.words_of_matches("any")
    for number in range(2):
        seed = match_seed(number.to_bytes(32), f"any-{number}", [f"{seat:064x}" for seat in range(4)])
        blocks = (hmac.digest(seed, b"tapete/chance/1" + block.to_bytes(8), "sha256") for block in range(32))
        assert struct.unpack("=256I", next(matches)) == struct.unpack(">256I", b"".join(blocks))
