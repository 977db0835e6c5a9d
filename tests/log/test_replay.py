import pytest

from tapete_log.canonical import canonical
from tapete_log.entries import entry_of
from tapete_log.export_format import Digest
from tapete_log.faults import LogFault
from tapete_log.replay import replay
from tapete_log.signing import PublicKeys, Signer, seal
from tests.log import test_format_page as page
from tests.log.tables import SECRET, finished, started

LOG = finished(started())


def fault_in(entries, table="t"):
    with pytest.raises(LogFault) as fault:
        replay(table, entries)
    return fault.value.code, fault.value.seq


def test_a_log_replays_to_the_same_entries_and_an_unfinished_one_needs_its_secret():
    assert replay("t", LOG.entries).entries == LOG.entries
    assert replay("t", LOG.entries[:9], SECRET).entries == LOG.entries[:9]
    assert fault_in(LOG.entries[:9]) == ("unfinished_log", 9)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"seq": 99}, "broken_chain"),
        ({"hash": "0" * 64}, "broken_chain"),
        ({"at": 5}, "time_runs_back"),
        ({"deadline": 5}, "wrong_deadline"),
        ({"data": "play 99x"}, "illegal_move"),
        ({"data": LOG.entries[7].data.upper()}, "illegal_move"),
        ({"seat": LOG.entries[6].seat}, "illegal_move"),
        ({"kind": "auto"}, "not_away"),
    ],
)
def test_a_changed_field_is_a_fault_at_its_entry(change, code):
    entries = list(LOG.entries)
    entries[7] = entries[7]._replace(**change)
    assert fault_in(entries) == (code, change.get("seq", 8))


def test_a_log_belongs_to_its_table_and_nothing_follows_its_end():
    assert fault_in(LOG.entries, table="other") == ("broken_chain", 1)
    assert fault_in([*LOG.entries, LOG.last])[0] == "illegal_move"


def test_false_does_not_pass_for_zero():
    payout = {**LOG.last.data["payout"], "jackpot": False}
    assert (
        fault_in([*LOG.entries[:-1], LOG.last._replace(data={**LOG.last.data, "payout": payout})])[0]
        == "wrong_payout"
    )
    assert entry_of(LOG.last.record()) == LOG.last
    with pytest.raises(ValueError, match="wrong type"):
        entry_of({**LOG.last.record(), "deadline": False})


@pytest.mark.parametrize("value", [None, 1.0, b"x", {"a": [None]}])
def test_only_text_whole_numbers_and_truth_have_a_canonical_form(value):
    with pytest.raises(ValueError, match="A record holds"):
        canonical(value)


def test_a_seal_holds_for_its_own_entry_and_key_only():
    signer = Signer(b"k" * 32)
    keys, sealed = PublicKeys([signer.public]), seal(signer, "t", LOG.last)
    assert sealed.is_signed_by(keys)
    assert sealed.is_on("t", LOG.last)
    assert not sealed.is_on("t", LOG.entries[-2])
    assert not sealed.is_signed_by(PublicKeys([Signer(b"x" * 32).public]))
    for change in (
        {"table": "u"},
        {"seq": 1},
        {"at": 1},
        {"hash": "00"},
        {"signature": sealed.signature.upper()},
    ):
        assert not sealed.model_copy(update=change).is_signed_by(keys)


def test_the_format_pages_vectors_are_what_the_library_makes():
    signer, digest = Signer(b"\7" * 32), Digest()
    entries = [entry_of(record) for record in page.ENTRIES]
    dealt = replay("t1", entries[:3], page.SECRET).match
    assert [" ".join(dealt.view(seat).hand) for seat in range(4)] == page.VALUES["hands"]
    assert seal(signer, "t1", replay("t1", entries).last).model_dump() == page.SEAL
    for record in page.RECORDS[:-1]:
        digest.add(record)
    assert digest.signed(signer, PublicKeys([signer.public])).model_dump() == page.SIGNATURE
