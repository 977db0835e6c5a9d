"""Every check that an audit makes, as the report lists them. Each code of a finding belongs to one or more."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tapete_audit.report import rows

if TYPE_CHECKING:
    from tapete_audit.report.report import Report

PASSED, FAILED, NOT_MADE, UNKNOWN = "passed", "failed", "not made", "unknown"


class Check(NamedTuple):
    name: str
    holds: str
    """What is true if it passes."""
    codes: str
    """Of its findings, with spaces between."""
    is_made: Callable[["Report"], object] = lambda report: True
    unless: str = ""
    """Why it was not made."""


CHECKS = (
    Check(
        "Signatures",
        "Each file is as it was signed, and each match is sealed, by one of the keys.",
        "wrong_digest bad_signature bad_seal",
    ),
    Check(
        "Origin",
        "The signatures are by the keys that the auditor gave, and not just by the export's own.",
        "bad_signature bad_seal",
        lambda report: report.keys_given,
        "No keys were given.",
    ),
    Check(
        "Records",
        "The files belong together, and their records are well formed, in order and without gaps.",
        "bad_record wrong_header wrong_position wrong_time wrong_rulings",
    ),
    Check("Opening state", "What each period opens with adds up.", "wrong_carry"),
    Check(
        "Continuity",
        "Each period follows from the one before, and changes nothing of it.",
        "missing_period wrong_carry rewritten_period rewritten_match",
        lambda report: len(report.periods) > 1,
        "Only one period was audited.",
    ),
    Check(
        "Logs",
        "Each match's log is one unbroken chain, from allowed terms to an ending.",
        "broken_chain unfinished_log bad_opening bad_entry rewritten_match",
    ),
    Check(
        "Shuffles",
        "Every card, ball and die follows from secrets that were committed to before play.",
        "wrong_commitment wrong_chance",
    ),
    Check("Moves", "Every move was legal when it was made.", "illegal_move"),
    Check(
        "Clocks and the house",
        "The house moved only for a seat that was late or away, and made the rules' default move.",
        "early_timeout wrong_deadline time_runs_back not_late not_away wrong_house_move",
    ),
    Check(
        "Results", "Winners, scores, prizes and rake are those of the replay.", "wrong_outcome wrong_payout"
    ),
    Check(
        "Completeness",
        "No match is repeated, missing from a player's numbered matches, or left in play for a day.",
        "duplicate_match dropped_match wrong_number stuck_match",
    ),
    Check(
        "Jackpots",
        "Each staked match counted once, and each contribution and award is what the logs give.",
        "unearned_jackpot wrong_pool_entry missing_pool_entry counted_twice never_counted bad_arrival",
    ),
    Check(
        "Pool accounts",
        "Each pool's account in the ledger agrees with its journal at the last cut.",
        "wrong_pool_balance",
        lambda report: report.pools_reconciled,
        "It is made only if there is no other finding, on periods that begin with the first or span 20 minutes.",
    ),
    Check("Bookkeeping", "Every transfer sums to zero, and overdraws no player.", "unbalanced overdrawn"),
    Check(
        "Stakes",
        "Each staked seat had coins held for it, and none stayed held without a match.",
        "wrong_hold missing_hold hold_reused stuck_hold",
    ),
    Check(
        "Payments",
        "Everything won was paid once and in full, and every prize paid was won.",
        "wrong_amount wrong_transfer paid_twice never_paid no_such_match unearned_forfeit",
    ),
    Check(
        "Grants",
        "Each grant, reward and top-up keeps to the terms before it in the ledger, if there were any.",
        "unearned_grant unearned_reward wrong_terms",
    ),
    Check("Refunds", "Each refund is what its player lost in a match that was paid.", "unearned_refund"),
    Check(
        "Tournaments",
        "Draws, pairings, results and prizes follow from the terms and the logs.",
        "wrong_step wrong_pairing wrong_result missing_match wrong_prizes unearned_prize stuck_tournament",
        lambda report: report.tournaments,
        "There were none.",
    ),
    Check(
        "Public log",
        "Every match, transfer and entry of the journal has its leaf, and every leaf its records.",
        "not_logged rewritten_records rewritten_match rewritten_period dropped_match forked_log",
        lambda report: report.has_public_log,
        "These periods do not have it.",
    ),
    Check(
        "Checkpoints",
        "The public log has all that it had at each checkpoint that was given, unchanged.",
        "forked_log lost_leaves backdated bad_checkpoint no_checkpoint",
        lambda report: report.checkpoints_checked,
        "No checkpoint of these periods was given.",
    ),
    Check(
        "Players' seals",
        "Each match whose seal or proof a player kept is there, unchanged.",
        "bad_seal rewritten_match dropped_match",
        lambda report: report.seals_checked,
        "No seals of these periods were given.",
    ),
    Check(
        "Earlier copies",
        "History is as a copy that was taken earlier has it.",
        "rewritten_period rewritten_match dropped_match",
        lambda report: any(each.kind == rows.EARLIER for each in report.inputs),
        "None was given.",
    ),
)


def checklist(report: "Report") -> list[rows.Check]:
    """A finding counts against each check that was made and has its code. If none was, it counts against them all."""
    found = Counter(finding.code for finding in report.findings)
    of_made = {code for check in CHECKS if check.is_made(report) for code in check.codes.split()}
    listed = []
    for check in CHECKS:
        is_made = check.is_made(report)
        count = sum(found[code] for code in check.codes.split() if is_made or code not in of_made)
        result = (
            FAILED if count else NOT_MADE if not is_made else UNKNOWN if report.findings_left_out else PASSED
        )
        note = {NOT_MADE: check.unless, UNKNOWN: "There are more findings than are listed."}.get(result, "")
        listed.append(rows.Check(check.name, check.holds, result, count, note))
    return listed
