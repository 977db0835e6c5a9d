"""Names and connections, for the streams that ask."""

import asyncio

from tapete.v1 import table_pb2 as pb
from tapete_log.opening import playable_opening
from tapete_table.streams import names
from tapete_table.streams.broadcaster import Broadcaster
from tapete_table.streams.names import DisplayNames
from tapete_table.streams.people import People
from tapete_table.streams.subscriber import Subscriber
from testkit.harness import eventually, seated, tapete
from tests.table.opened_tables import make_moves, plan, sit_down, table_service, void


class Listener(Subscriber):
    def __init__(self, seat):
        super().__init__(seat)
        self.heard = []

    def push(self, message):
        self.heard.append(list(pb.PlayResponse.FromString(message).people))


class WatchedTable:
    """Seat 0 has asked for people, and seat 1 has not. The looks are taken by hand."""

    def __init__(self, game="chinchon", seats=3):
        self.opening = playable_opening(plan(game, seats, bots=1), "")
        self.broadcaster, self.people = Broadcaster(1), People(names=None)
        self.asker, self.other = self.connect(0), self.connect(1)
        first = self.people.introduce(self.opening, self.broadcaster, self.asker, ["Ana", "Ben", ""])
        self.first = list(pb.PlayResponse.FromString(first).people)

    def connect(self, seat):
        listener = Listener(seat)
        self.broadcaster.add(listener)
        return listener

    async def look(self, times=1):
        for _ in range(times):
            await self.people.tell_changes()


def ben(connected):
    return pb.Person(seat=1, display_name="Ben", connected=connected)


async def test_a_drop_is_told_once_it_has_lasted_and_then_the_return():
    table = WatchedTable()
    assert table.first == [
        pb.Person(seat=0, display_name="Ana", connected=True),
        ben(True),
        pb.Person(seat=2),
    ]
    table.broadcaster.remove(table.other)
    await table.look()
    assert table.asker.heard == []
    await table.look(5)
    assert table.asker.heard == [[ben(False)]]
    back = table.connect(1)
    await table.look(5)
    assert table.asker.heard == [[ben(False)], [ben(True)]]
    assert back.heard == [], "it did not ask"


async def test_a_pest_who_comes_and_goes_under_new_names_causes_one_message_a_look():
    table = WatchedTable()
    for look in range(3):
        for number in range(100):
            pest = table.connect(1)
            table.people.introduce(table.opening, table.broadcaster, pest, ["Ana", f"{look}-{number}", ""])
            table.broadcaster.remove(pest)
        await table.look()
    assert [[person.display_name for person in heard] for heard in table.asker.heard] == [
        ["0-99"],
        ["1-99"],
        ["2-99"],
    ]


async def test_a_room_has_names_and_no_word_of_connections():
    table = WatchedTable("bingo90")
    table.broadcaster.remove(table.other)
    await table.look(3)
    assert (table.first[1], table.asker.heard) == (pb.Person(seat=1, display_name="Ben"), [])


async def test_a_table_is_forgotten_with_its_last_listener():
    table = WatchedTable()
    table.broadcaster.remove(table.asker)
    await table.look()
    assert not table.people._tables


async def test_players_see_each_others_names_and_drops_and_a_deleted_name_goes(store, tmp_path):
    async with tapete(store) as system:
        watched = system.server.runtimes["table"].apis[0][1]._people
        ana, ben = await system.guest(people=True), await system.guest()
        await asyncio.gather(ana.set_display_name("Ana <b>"), ben.set_display_name("Benedicta"))
        anas, bens = await seated([ana, ben], "chinchon")
        changes = []
        anas.on_person = changes.append

        async def shows(name, connected):
            async def is_so():
                await watched.renew_names()
                await watched.tell_changes()
                return anas.people[bens.seat] == pb.Person(
                    seat=bens.seat, display_name=name, connected=connected
                )

            await eventually(is_so)

        await shows("Benedicta", connected=True)
        assert (anas.people[anas.seat].display_name, bens.people) == ("Ana <b>", {})
        bens.close()
        await shows("Benedicta", connected=False)
        await ben.delete_account()
        await shows("", connected=False)
        assert changes[-1] == anas.people[bens.seat]

        await void(system, pb.TablePlan(table_id=anas.id))
        first, *_ = [response async for response in ana.replay(anas.id)]
        assert {person.seat: person.display_name for person in first.people} == {
            anas.seat: "Ana <b>",
            bens.seat: "",
        }
        assert (await ana.resume(anas.id)).people[anas.seat].display_name == "Ana <b>"
        exported = b"".join(
            path.read_bytes() for path in (await system.export(tmp_path / "export")).iterdir()
        )
    assert anas.id.encode() in exported
    assert b"Benedicta" not in exported
    assert b"Ana <b>" not in exported


async def test_a_lobby_that_hangs_keeps_nobody_from_their_seat(sqlite_store, monkeypatch):
    answered = asyncio.Event()

    async def hang(self, tables):
        await answered.wait()
        return [["Late"] * len(players) for players in tables]

    monkeypatch.setattr(DisplayNames, "_look_up", hang)
    monkeypatch.setattr(names, "LONGEST_WAIT_SECONDS", 0.01)
    async with table_service(sqlite_store) as system:
        tables = await sit_down(system, plan(), people=True)
        await make_moves(tables, 1)
        assert [person.display_name for person in tables[0].people.values()] == [""] * 4
        answered.set()
        watched = system.server.runtimes["table"].apis[0][1]._people

        async def has_names():
            await watched.renew_names()
            await watched.tell_changes()
            return tables[0].people[3].display_name == "Late"

        await eventually(has_names)
