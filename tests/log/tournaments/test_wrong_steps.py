"""Steps that no honest lobby takes."""

import pytest

from tapete_log.faults import LogFault
from tapete_log.tournaments.steps import (
    Absent,
    CalledOff,
    Entered,
    Finished,
    Paired,
    Played,
    Started,
    Withdrawn,
)
from tapete_log.tournaments.terms import BadTerms
from tapete_log.tournaments.tournament import Tournament
from tests.log.tournaments.cups import (
    ARENA,
    CALL_MS,
    LASTS_MS,
    PAIRS,
    SECRET,
    START,
    Cup,
    opened,
    result,
    terms,
)

TABLE = "tournament_cup_1"


def waiting(players="ab", **changes):
    return Cup(players, **changes)


def called(players="ab"):
    return Cup(players).start()


def arena(players="abc", **changes):
    return Cup(players, **ARENA, **changes).start()


def playing():
    (cup := arena()).seat("ab")
    return cup


def decided():
    (cup := called()).miss_call("b")
    return cup


def finished():
    (cup := decided()).finish()
    return cup


def entry(player="z", partner="", hold="h", at=START):
    return Entered(at=at, player=player, partner=partner, hold=hold)


def start(at=START, secret=SECRET):
    return Started(at=at, secret=secret.hex())


def pairing(players, at=START, table=TABLE):
    return Paired(at=at, table=table, players=list(players))


def played(outcome):
    return Played(at=START, table=TABLE, result=outcome)


def prizes(rake=0, **won):
    return Finished(at=START + CALL_MS, barred=[], prizes=won, rake=rake, added=0)


def off(why, by="", at=START + CALL_MS):
    return CalledOff(at=at, by=by, why=why)


ONE, OTHER = called().calls[0].players
SEMI, OTHER_SEMI = (match.players for match in called("abcd").calls)
WRONG = {
    "wrong_step": {
        "opened twice": (waiting(), opened()),
        "entered twice": (waiting(), entry("a")),
        "entered by nobody": (waiting(), entry("")),
        "entered when full": (waiting(most_entrants=2), entry()),
        "entered after the start": (called(), entry()),
        "entered after an arena's time": (arena(), entry(at=START + LASTS_MS)),
        "entered unpaid": (waiting(), entry(hold="")),
        "paid though free": (waiting(entry=0), entry()),
        "a partner in singles": (waiting(), entry(partner="a")),
        "their own partner": (waiting(**PAIRS), entry(partner="z")),
        "a stranger refunded": (waiting(), Withdrawn(at=0, player="z", hold="hold-a")),
        "another's hold refunded": (waiting(), Withdrawn(at=0, player="b", hold="hold-a")),
        "withdrawn after the start": (called(), Withdrawn(at=START, player="a", hold="hold-a")),
        "started early": (waiting(), start(START - 1)),
        "started before it is full": (waiting(starts_at=0, most_entrants=3), start()),
        "a full arena started early": (waiting(most_entrants=2, **ARENA), start(START - 1)),
        "started twice": (called(), start()),
        "started with too few": (waiting(fewest_entrants=3), start()),
        "started with an odd one": (waiting("abcde", **PAIRS), start()),
        "a result of no table": (called(), played(result(2, [0]))),
        "absent from an arena": (arena(), Absent(at=START + CALL_MS, players=["a"])),
        "too few, with enough": (waiting(), off("too_few")),
        "too few, before the time": (waiting("a"), off("too_few", at=START - 1)),
        "unplayed, with a call out": (called(), off("unplayed")),
        "voids, with none": (called(), off("voids")),
        "an operator with no reason": (called(), off("", by="olga")),
        "a step after the end": (finished(), entry(at=START + CALL_MS)),
    },
    "time_runs_back": {"dated earlier": (arena(), entry(at=START - 1))},
    "wrong_commitment": {
        "another secret": (waiting(), start(secret=b"x" * 32)),
        "no secret": (waiting(), Started(at=START, secret="not hex")),
    },
    "wrong_pairing": {
        "before the start": (waiting(), pairing("ab")),
        "nobody": (called(), pairing("")),
        "seats swapped": (called(), pairing([OTHER, ONE])),
        "against a bot": (called(), pairing([ONE, ""])),
        "across the bracket": (called("abcd"), pairing([SEMI[0], OTHER_SEMI[0]])),
        "decided already": (decided(), pairing([ONE, OTHER], at=START + CALL_MS)),
        "absent from two matches": (called("abcd"), Absent(at=START + CALL_MS, players=SEMI + OTHER_SEMI)),
        "at two tables": (playing(), pairing("ac", table="tournament_cup_2")),
        "a stranger": (arena(), pairing("az")),
        "against themselves": (arena(), pairing("aa")),
        "too many seats": (arena(), pairing("abc")),
        "after the time": (arena(), pairing("ab", at=START + LASTS_MS)),
        "partners parted": (arena("abcd", partners={"a": "b", "b": "a"}, **PAIRS), pairing("abcd")),
    },
    "early_timeout": {"a call cut short": (called(), Absent(at=START + CALL_MS - 1, players=["a"]))},
    "wrong_result": {
        "three scores": (playing(), played(result(3, [0]))),
        "a winner with no seat": (playing(), played(result(2, [2]))),
        "a leaver with no seat": (playing(), played(result(2, [0], absent=[-1]))),
    },
    "missing_match": {
        "a table skipped": (arena(), pairing("ab", table="tournament_cup_2")),
        "paid before the final": (called(), prizes(a=200)),
    },
    "wrong_prizes": {
        "to the loser": (decided(), prizes(b=200)),
        "a coin too many": (decided(), prizes(a=201)),
        "rake that the terms lack": (decided(), prizes(a=190, rake=10)),
    },
    "paid_twice": {
        "prizes again": (finished(), prizes(a=200)),
        "refunds after prizes": (finished(), off("rain", by="olga")),
    },
}


@pytest.mark.parametrize(("code", "case"), [(code, case) for code in WRONG for case in WRONG[code]])
def test_a_wrong_step_is_named_and_changes_nothing(code, case):
    cup, step = WRONG[code][case]

    def state():
        return cup.seq, cup.at, cup.end, cup.standings(), dict(cup.tables), dict(cup.holds), cup.next_table

    before = state()
    with pytest.raises(LogFault) as raised:
        cup.apply(step)
    assert (raised.value.code, state()) == (code, before)


@pytest.mark.parametrize(
    ("first", "code"),
    [
        (entry(), "wrong_step"),
        (opened().model_copy(update={"by": ""}), "wrong_step"),
        (opened(rake=9000), "wrong_terms"),
    ],
)
def test_it_begins_with_sound_terms_and_who_set_them(first, code):
    with pytest.raises(LogFault) as raised:
        Tournament("cup", first)
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        *(("seats", {"table_sizes": sizes}) for sizes in ([], [1], [3, 2])),
        ("seats", {"in_pairs": True}),
        *((coins, {coins: amount}) for coins in ("entry", "added") for amount in (-1, 10**12 + 1)),
        *(("rake", {"rake": rake}) for rake in (-1, 5001)),
        *(
            ("prizes", {"prizes": shares})
            for shares in ([], [9999], [4000, 6000], [10_000, 0], [11_000, -1000], [20] * 500)
        ),
        ("fewest_entrants", {"fewest_entrants": 1}),
        ("fewest_entrants", PAIRS | {"fewest_entrants": 2}),
        ("most_entrants", {"most_entrants": 2049}),
        ("most_entrants", {"fewest_entrants": 5, "most_entrants": 4}),
        ("most_entrants", PAIRS | {"most_entrants": 5}),
        ("most_entrants", ARENA | {"most_entrants": 1}),
        ("starts_ms", {"starts_at": -1}),
        ("starts_ms", ARENA | {"starts_at": 0}),
        ("seconds", {"lasts_ms": 1000}),
        *(("seconds", ARENA | {"lasts_ms": lasts}) for lasts in (0, 86_400_001)),
        *(("call_seconds", {"call_ms": call}) for call in (0, 600_001)),
    ],
)
def test_terms_that_no_tournament_may_have(field, changes):
    with pytest.raises(BadTerms) as raised:
        terms(**changes).check()
    assert raised.value.field == field
