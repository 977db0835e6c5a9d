"""Logs forged by someone who holds the key."""

import json

import pytest

from tapete_audit import audit
from tapete_log.entries import commitment_to
from testkit.export_writer import KEYS
from tests.audit.forger import codes, only


def test_an_honest_export_and_a_forgery_that_changes_nothing_are_clean(honest, forgery):
    report = audit([honest.folder], KEYS)
    assert (report.findings, report.matches, report.jackpots_paid) == ([], 6, 1)
    assert forgery.findings() == []


def test_a_card_that_the_seat_does_not_hold(honest, forgery):
    first, second = [entry for entry in forgery.log(honest.brisca.table) if entry["kind"] == "move"][:2]
    first["data"] = second["data"]
    (finding,) = forgery.findings()
    assert (finding.code, finding.table) == ("illegal_move", honest.brisca.table)
    assert (finding.file, finding.line) == forgery.where("tables", first)
    assert finding.found == second["data"]
    assert finding.expected.count("play") == 3


def test_a_deal_that_is_not_the_seeds(honest, forgery):
    opening, *_, end = forgery.log(honest.brisca.table)
    end["data"]["secret"] = "11" * 32
    assert codes(forgery.findings()) == {"wrong_commitment"}
    opening["data"]["commitment"] = commitment_to(b"\x11" * 32)
    assert codes(forgery.findings()) == {"illegal_move"}


def test_a_ball_that_is_not_the_seeds(honest, forgery):
    first, second = [entry for entry in forgery.log(honest.bingo.table) if entry["kind"] == "house"][:2]
    drawn, first["data"], second["data"] = first["data"], second["data"], first["data"]
    finding = only(forgery.findings(), "wrong_chance")
    assert (finding.expected, finding.found) == (drawn, first["data"])


def test_a_seed_that_is_not_the_one_committed_to(honest, forgery):
    forgery.log(honest.brisca.table)[1]["data"] = "22" * 32
    assert codes(forgery.findings()) == {"wrong_commitment"}


def test_a_timeout_before_its_deadline(honest, forgery):
    move = next(entry for entry in forgery.log(honest.brisca.table) if entry["kind"] == "move")
    move["kind"] = "late"
    finding = only(forgery.findings(), "early_timeout")
    assert int(finding.expected) - int(finding.found) == 20_000 - 10


def test_a_wrong_winner_who_is_paid_as_one(honest, forgery):
    table = honest.brisca.table
    end, settlement = forgery.log(table)[-1]["data"], forgery.transfer(f"settle:{table}")
    assert end["winners"] == [0, 2]
    end["winners"], end["payout"]["seats"] = [1, 3], [0, 190, 0, 190]
    settlement["postings"] = {"held": -400, "player:ben": 190, "player:dee": 190, "rake": 20}
    findings = forgery.findings()
    assert (only(findings, "wrong_outcome").expected, only(findings, "wrong_outcome").found) == (
        "[0, 2]",
        "[1, 3]",
    )
    assert json.loads(only(findings, "wrong_amount").expected) == {"player:ana": 190, "player:cai": 190}


@pytest.mark.parametrize("in_log_too", [False, True])
def test_a_coin_moved_from_a_prize_to_the_rake(honest, forgery, in_log_too):
    settlement = forgery.transfer(f"settle:{honest.brisca.table}")
    settlement["postings"] |= {"player:ana": 189, "rake": 21}
    if in_log_too:
        forgery.log(honest.brisca.table)[-1]["data"]["payout"] |= {"seats": [189, 0, 190, 0], "rake": 21}
    findings = forgery.findings()
    assert codes(findings) == ({"wrong_amount", "wrong_payout"} if in_log_too else {"wrong_amount"})
    finding = only(findings, "wrong_amount")
    assert (finding.file, finding.line) == forgery.where("ledger", settlement)
    assert json.loads(finding.expected) == {"player:ana": 190, "rake": 20}
    assert json.loads(finding.found) == {"player:ana": 189, "rake": 21}


def test_a_jackpot_past_its_call(honest, forgery):
    forgery.log(honest.bingo.table)[0]["data"]["options"]["jackpot_call"] = 16
    findings = forgery.findings()
    assert codes(findings) == {"wrong_outcome", "unearned_jackpot"}
    assert only(findings, "unearned_jackpot").table == honest.bingo.table


def test_the_audit_goes_on_after_a_finding(honest, forgery):
    for log in (honest.brisca, honest.last):
        next(entry for entry in forgery.log(log.table) if entry["kind"] == "move")["data"] = "fly away"
    assert [finding.table for finding in forgery.findings()] == [honest.brisca.table, honest.last.table]


def test_one_hold_cannot_back_two_matches(honest, forgery):
    forgery.log(honest.last.table)[0]["data"]["seats"][0]["hold"] = honest.brisca.opening.seats[0].hold
    assert {"hold_reused", "missing_hold"} <= codes(forgery.findings())


def test_a_match_erased_with_all_its_coins_leaves_a_gap_in_its_players_numbers(honest, forgery):
    forgery.erase(honest.voided.table)
    findings = forgery.findings()
    assert codes(findings) == {"dropped_match"}
    assert len(findings) == 4


def test_matches_renumbered_out_of_the_order_in_which_they_opened(honest, forgery):
    one, other = (forgery.log(log.table)[0]["data"]["seats"][0] for log in (honest.brisca, honest.last))
    one["number"], other["number"] = other["number"], one["number"]
    assert codes(forgery.findings()) == {"wrong_number"}


def test_a_match_logged_twice(honest, forgery):
    start = forgery.find("tables", type="match", table=honest.unstaked.table)
    forgery.tables += [
        start,
        *forgery.log(start["table"]),
        forgery.find("tables", type="seal", table=start["table"]),
    ]
    assert codes(forgery.findings()) == {"duplicate_match"}


def test_a_match_passed_off_as_an_earlier_periods(honest, forgery):
    forgery.find("tables", type="match", table=honest.last.table)["carried"] = True
    assert codes(forgery.findings()) == {"wrong_carry"}


def test_a_match_dated_after_the_cut_to_keep_it_in_flight(honest, forgery):
    forgery.log(honest.last.table)[-1]["at"] += 10**9
    assert codes(forgery.findings()) == {"wrong_time"}
