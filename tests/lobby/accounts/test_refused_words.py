# ruff: noqa: RUF001
import pytest

from tapete_lobby.accounts.refused_words import RefusedWords

WORDS = RefusedWords(["admin", "Rat", "cunt", "ass", "pero", "cabrón", "вор"], ["moderator", "管理员"])


@pytest.mark.parametrize(
    "name",
    [
        *(
            "ADMIN",
            "Ádmín",
            "a d.m-i n",
            "4dm1n",
            "@dm!n",
            "aaadmin",
            "TheAdmin99",
            "the_admin",
            "aDmIn",
            "Ra T.",
        ),
        *("аdmіn", "ΑDΜΙΝ", "ａｄｍｉｎ", "𝐚𝐝𝐦𝐢𝐧", "ᴀᴅᴍɪɴ", "🅰🅳🅼🅸🅽", "ad\u200dmin", "ađmin", "admln"),
        *("a$$", "asssss", "CABRON", "ВОР", "Bop", "supermoderators", "xm0d erat0rx", "我是管理员啊"),
    ],
)
def test_a_word_is_found_however_it_is_spelt(name):
    assert WORDS.are_in(name)


@pytest.mark.parametrize(
    "name",
    [
        *("Scunthorpe", "SCUNTHORPE", "Badminton", "Pirate", "Ratna", "rats", "Sara Torres", "Cassandra"),
        *("As", "Perro", "Player 455", "Ворон", "", "🙂", "!" * 32, "ﷺ" * 32),
    ],
)
def test_an_innocent_name_is_allowed(name):
    assert not WORDS.are_in(name)
