"""What the table sends follows the same rule as `Event.seen_by`, by which the games are checked for leaks."""

import pytest

from tapete.v1.table_pb2 import Update
from tapete_rules import Event
from tapete_table.streams.serialised_events import seen_by, serialised

SECRET, COVER, NOTHING_SET = Update(seq=1), Update(seq=2), Update()


@pytest.mark.parametrize(
    ("event", "to_seat_0", "to_others"),
    [
        (Event(SECRET), SECRET, SECRET),
        (Event(SECRET, {0}), SECRET, None),
        (Event(SECRET, [0], COVER), SECRET, COVER),
        (Event(SECRET, [0], NOTHING_SET), SECRET, NOTHING_SET),
        (Event(SECRET, ()), None, None),
    ],
)
def test_a_seat_is_sent_only_what_the_event_shows_it(event, to_seat_0, to_others):
    for seat, expected in ((0, to_seat_0), (1, to_others), (None, to_others)):
        sent = Update.FromString(seen_by(serialised([event]), seat)).events
        assert [Update.FromString(each.plug_in.value) for each in sent] == (
            [] if expected is None else [expected]
        )
        assert event.seen_by(seat) == expected
