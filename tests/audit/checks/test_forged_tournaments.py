"""Tournaments, forged by someone who holds the key and makes the sums good."""

from itertools import count

import pytest

from tapete_audit import audit
from tapete_audit.report.html_report import html_of
from tapete_log.entries import commitment_to
from tapete_log.tournaments import steps
from testkit.export_writer import KEYS
from testkit.simulated_deployment import DAY, MINUTE
from tests.audit.forger import Forgery, codes, only
from tests.audit.histories import FOUR
from tests.audit.tournament_histories import HOUR, Club, a_season, a_walkover

FINAL = "tournament_cup_4"


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    return a_season().export(tmp_path_factory.mktemp("season"))


@pytest.fixture(scope="module")
def periods(tmp_path_factory):
    root, numbers, folders = tmp_path_factory.mktemp("periods"), count(1), []

    def cut(club):
        folders.append(club.export(root / str(next(numbers))))

    cut(a_season(cut))
    return folders


@pytest.fixture
def forgery(season, tmp_path):
    return Forgery(season, tmp_path / "forged")


def records(forgery, kind, name="cup"):
    return [
        each for each in forgery.ledger if each.get("tournament") == name and each["step"]["kind"] == kind
    ]


def last(forgery, kind, name="cup"):
    return records(forgery, kind, name)[-1]["step"]


def drop(forgery, *gone):
    forgery.ledger = [each for each in forgery.ledger if not any(each is record for record in gone)]
    for seq, record in enumerate((each for each in forgery.ledger if each.get("tournament") == "cup"), 1):
        record["seq"] = seq


def pay(forgery, prizes):
    """In the last step and in its transfer alike."""
    last(forgery, "finished")["prizes"] = prizes
    forgery.transfer("prizes:cup")["postings"] = {
        "tournament:cup": -400,
        "rake": 40,
        "house": 360 - sum(prizes.values()),
        **{f"player:{player}": coins for player, coins in prizes.items()},
    }


def finalists(forgery):
    """The champion first."""
    return sorted(prizes := last(forgery, "finished")["prizes"], key=prizes.get, reverse=True)


def test_an_honest_season_is_clean_and_reported(season):
    report = audit(season, KEYS)
    assert report.findings == []
    assert [
        (row.tournament, row.state, row.entrants, row.matches, row.replayed, row.prizes, row.rake)
        for row in report.tournaments
    ] == [
        ("cup", "finished", 4, 3, 1, 400, 40),
        ("rain", "called off by olga: rain", 2, 0, 0, 0, 0),
        ("hour", "finished", 3, 1, 0, 270, 30),
    ]
    assert {row.kind: row.tournaments for row in report.coin_flow if row.tournaments} == {
        "entry": 1000,
        "entry_refund": -300,
        "tournament_prize": -700,
    }
    assert "called off by olga: rain" in html_of(report)


def test_its_periods_are_clean_in_a_row_and_each_alone(periods):
    assert len(periods) == 6
    whole = audit(periods, KEYS)
    assert (whole.findings, [row.prizes for row in whole.tournaments]) == ([], [400, 0, 270])
    for first in range(6):
        assert audit(periods[first], KEYS).findings == audit(periods[first:], KEYS).findings == []


def test_the_final_given_to_its_loser(forgery):
    champion, second = finalists(forgery)
    result = last(forgery, "played")["result"]
    result["winners"], result["scores"] = [1 - result["winners"][0]], result["scores"][::-1]
    pay(forgery, {second: 280, champion: 120})
    (finding,) = forgery.findings()
    assert (finding.code, finding.table) == ("wrong_result", FINAL)


def test_the_winner_said_to_have_left(forgery):
    champion, second = finalists(forgery)
    result = last(forgery, "played")["result"]
    result["absent"] = result["winners"]
    pay(forgery, {second: 280, champion: 120})
    assert codes(forgery.findings()) == {"wrong_result"}


@pytest.mark.parametrize("prizes", [(120, 280), (281, 119), (1280, 120), (279, 120)])
def test_other_prizes_than_the_standings_give(forgery, prizes):
    pay(forgery, dict(zip(finalists(forgery), prizes, strict=True)))
    assert codes(forgery.findings()) == {"wrong_prizes"}


def test_a_transfer_that_pays_another_than_the_step_names(forgery):
    postings = forgery.transfer("prizes:cup")["postings"]
    postings["player:eva"] = postings.pop(f"player:{finalists(forgery)[0]}")
    assert codes(forgery.findings()) == {"wrong_amount"}


@pytest.mark.parametrize(("key", "code"), [("prizes:cup", "paid_twice"), ("prizes:cup2", "unearned_prize")])
def test_a_prize_paid_again_by_the_house(forgery, key, code):
    again = {"key": key, "postings": {f"player:{finalists(forgery)[0]}": 280, "house": -280}}
    forgery.ledger.append(forgery.transfer("prizes:cup") | again)
    assert codes(forgery.findings()) == {code}


def test_a_tournament_finished_twice(forgery):
    (end,) = records(forgery, "finished")
    forgery.ledger.append(end | {"seq": end["seq"] + 1})
    assert codes(forgery.findings()) == {"paid_twice"}


def test_a_result_with_no_log(forgery):
    forgery.replace_log(FINAL, [])
    (finding,) = forgery.findings()
    assert (finding.code, finding.table) == ("missing_match", FINAL)


def test_prizes_given_with_no_final(forgery):
    forgery.replace_log(FINAL, [])
    drop(forgery, records(forgery, "paired")[-1], records(forgery, "played")[-1])
    assert codes(forgery.findings()) == {"missing_match"}


def test_a_played_final_passed_off_as_a_no_show(forgery):
    champion, second = finalists(forgery)
    drop(forgery, records(forgery, "paired")[-1])
    played, end = records(forgery, "played")[-1], records(forgery, "finished")[0]
    played["at"] = end["at"] = end["step"]["at"] = end["at"] + MINUTE
    played["step"] = {"kind": "absent", "at": played["at"], "players": [champion]}
    pay(forgery, {second: 280, champion: 120})
    (finding,) = forgery.findings()
    assert (finding.code, finding.table) == ("wrong_pairing", FINAL)


def test_a_pairing_that_the_bracket_does_not_give(forgery):
    seats = last(forgery, "paired")["players"]
    seats[1] = min(set(FOUR) - set(seats))
    assert codes(forgery.findings()) == {"wrong_pairing"}


def test_an_arenas_match_credited_to_one_who_did_not_play_it(forgery):
    last(forgery, "paired", "hour")["players"] = ["ana", "cai"]
    prizes, postings = (
        last(forgery, "finished", "hour")["prizes"],
        forgery.transfer("prizes:hour")["postings"],
    )
    prizes["cai"], postings["player:cai"] = prizes.pop("ben"), postings.pop("player:ben")
    assert codes(forgery.findings()) == {"wrong_pairing"}


def test_tables_on_other_terms_than_their_tournaments(forgery):
    last(forgery, "opened")["terms"]["clock_percent"] = 200
    assert codes(forgery.findings()) == {"wrong_pairing"}


def test_another_secret_breaks_the_commitment_or_else_the_draw(forgery):
    last(forgery, "started")["secret"] = "07" * 32
    assert codes(forgery.findings()) == {"wrong_commitment"}
    last(forgery, "opened")["commitment"] = commitment_to(b"\7" * 32)
    assert codes(forgery.findings()) == {"wrong_pairing"}


def test_an_entry_that_is_never_refunded(forgery):
    refund = forgery.transfer("refund:rain:4")
    refund["postings"]["house"] = refund["postings"].pop("player:eva")
    assert codes(forgery.findings()) == {"wrong_amount"}
    drop(forgery, refund)
    assert only(forgery.findings(), "never_paid").transfer == "refund:rain:4"
    drop(forgery, *records(forgery, "called_off", "rain"))
    assert forgery.findings() == []
    assert [row.state for row in audit(forgery.folder).tournaments] == ["finished", "open", "finished"]


def test_an_entry_paid_by_another_players_hold(forgery):
    forgery.transfer("hold:cup-dee")["postings"] = {"player:eva": -100, "held": 100}
    assert codes(forgery.findings()) == {"wrong_hold"}


def test_the_house_calls_off_a_tournament_for_no_cause(forgery):
    last(forgery, "called_off", "rain").update(by="", why="too_few")
    assert codes(forgery.findings()) == {"wrong_step"}


def test_a_prize_held_back_so_that_its_winner_looks_broke(forgery):
    prizes = forgery.transfer("prizes:cup")
    drop(forgery, prizes)
    forgery.ledger.append(prizes)
    assert codes(forgery.findings()) == {"wrong_position"}


def test_a_tournament_that_is_not_carried_in_shows_even_in_a_period_alone(periods, tmp_path):
    forgery = Forgery(periods[1], tmp_path)
    forgery.ledger = [each for each in forgery.ledger if each.get("tournament") != "rain"]
    assert codes(forgery.findings()) == codes(forgery.findings(periods[0])) == {"wrong_carry"}


def test_terms_changed_as_they_are_carried_in(periods, tmp_path):
    forgery = Forgery(periods[1], tmp_path)
    last(forgery, "opened")["terms"]["prizes"] = [10_000]
    assert codes(forgery.findings(periods[0])) == {"wrong_carry"}


def test_what_is_in_flight_becomes_a_finding_in_time(tmp_path):
    club = Club()
    club.announce("cup")
    club.enter("cup", *FOUR)
    club.begin("cup")
    club.finish(club.seat("cup"))
    del club.live[club.seat("cup").table]
    folders, found = [], []
    for wait in (MINUTE, HOUR, DAY):
        club.now += wait
        folders.append(club.export(tmp_path / str(wait)))
        found.append(codes(audit(folders, KEYS).findings))
    late = {"never_counted", "missing_match"}
    assert found == [set(), late, {*late, "stuck_tournament"}]


def test_a_forfeit_before_the_call_has_run_out(tmp_path):
    club = Club()
    club.announce("cup", most_entrants=2)
    club.enter("cup", "ana", "ben")
    club.begin("cup")
    club.now += MINUTE
    club.step("cup", steps.Absent, players=["ben"])
    club.end("cup")
    forgery = Forgery(club.export(tmp_path / "export"), tmp_path / "forged")
    assert forgery.findings() == []
    last(forgery, "absent")["at"] -= 1
    assert codes(forgery.findings()) == {"early_timeout"}


ODD = {
    int: [-1, 2**63 - 1],
    str: ["", "a:b\n"],
    bool: [False, True],
    list: [[], [-1], [2**62], [""], ["zoe", "zoe"]],
    dict: [{}, {"": -1}],
}


def places(value):
    for key, inner in value.items():
        yield value, key
        if type(inner) is dict:
            yield from places(inner)


def unnoticed_odd_values(forgery):
    """Tries each in each field of one step of each kind, and gives the fields in which one made no finding."""
    passed = set()
    for record in {each["step"]["kind"]: each for each in forgery.ledger if "step" in each}.values():
        for holder, key in list(places(record)):
            honest = holder[key]
            for odd in ODD[type(honest)] if key not in ("position", "type") else ():
                holder[key] = odd
                if odd != honest and not forgery.findings():
                    passed.add(key)
            holder[key] = honest
    return passed


def test_no_odd_value_in_a_step_stops_the_audit(tmp_path):
    club = a_walkover()
    forgery = Forgery(club.export(tmp_path / "export"), tmp_path / "forged")
    # The operator's own words and choices, a start that was never reached, and the times of taking and of opening.
    assert unnoticed_odd_values(forgery) == {"name", "by", "why", "linked_only", "starts_at", "at"}


def test_nor_does_one_in_an_arena_that_is_carried_in(periods, tmp_path):
    forgery = Forgery(periods[-1], tmp_path)
    forgery.tables = forgery.tables[:1]
    assert forgery.findings() == []
    assert not {"tournament", "seq", "kind", "entry", "prizes", "secret"} & unnoticed_odd_values(forgery)
