from tapete.v1.table_pb2 import TableInfo
from tapete_client import MoveRefused
from tapete_client.words import Words
from tapete_rules import new_match


def test_a_plug_in_brings_its_own_words_for_its_own_tables(install):
    match = new_match("siete-y-media", seats=2, seed=b"")
    (seat,) = match.waiting_for()
    stood = match.play(seat, "stand")[0].events[0].message
    words = Words("es", TableInfo(game="siete-y-media", your_seat=seat))
    assert (words.event(stood), words.cards(["12e"])) == ("Te has plantado.", "el rey de espadas")
    assert Words("es").game("siete-y-media") == "Siete y media"

    refusal = MoveRefused("at_the_limit", "In English.")
    assert words.refusal(refusal).startswith("Tienes siete y media")
    assert Words("es", TableInfo(game="tute")).refusal(refusal) == "In English."


def test_words_that_fail_to_load_are_named_and_left_out(install, caplog):
    install(words={"siete-y-media": "siete_y_media.no_words"})
    assert Words("es").game("siete-y-media", "Siete y Media") == "Siete y Media"
    assert "siete_y_media.no_words, in tapete.words" in caplog.text
