"""A display name must show something, in whatever script."""

import pytest

from tapete_client import TapeteError
from tapete_lobby.accounts.names import checked_name
from tests.lobby.running_lobby import reason_of

BLANK = {
    "Hangul filler": "\u3164",
    "halfwidth Hangul filler": "\uffa0",
    "Hangul choseong and jungseong fillers": "\u115f\u1160",
    "blank Braille pattern": "\u2800\u2800",
    "null notehead": "\U0001d159",
    "fillers between spaces and joiners": " \u3164\u200d\u3000\u3164",
    "a filler with a variation selector": "\u3164\ufe0f",
    "tags": "\U000e0041\U000e0042",
    "reserved to be ignored": "\u2065",
    "private use": "\ue000",
    "noncharacter": "\uffff",
}
REAL = [
    "김민준",
    "محمد",
    "प्रिया",
    "สมชาย",
    "ბექა",
    "ሰላም",
    "བསོད་ནམས",
    "ᠪᠠᠲᠤ",
    "Nguyễn",
    "O'Neil",
    "⠁⠝⠁",
    "❤️",
    "7",
]


@pytest.mark.parametrize("name", BLANK.values(), ids=BLANK)
def test_a_name_that_shows_nothing_is_refused(name):
    with pytest.raises(TapeteError, match="can be seen"):
        checked_name(name)


@pytest.mark.parametrize("name", REAL)
def test_a_real_name_passes(name):
    assert checked_name(name) == name


async def test_a_player_who_asks_for_a_blank_name_keeps_the_one_they_had(lobby):
    ana = await lobby.guest()
    await ana.set_display_name("Ana")
    assert await reason_of(ana.set_display_name("\u3164")) == "display_name"
    assert (await ana.account()).display_name == "Ana"
