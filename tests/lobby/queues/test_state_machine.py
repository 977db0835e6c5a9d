"""Whatever players and operators do, in any order, tickets and stakes end where a plain model has them."""

from dataclasses import dataclass

from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tests.lobby.running_lobby import GRANT, Attending, becomes, one_table, reason_of, serving
from tests.state_machines import AsyncMachine, on_loop

WAITING, SEATED, FINISHED = pb.TICKET_STATE_WAITING, pb.TICKET_STATE_SEATED, pb.TICKET_STATE_FINISHED
CANCELLED, EXPIRED = pb.TICKET_STATE_CANCELLED, pb.TICKET_STATE_EXPIRED
DEAR = 2 * GRANT
TERMS = {
    "pair": {"game": "domino", "stake": 100, "seats": 2},
    "never full": {"game": "tute", "stake": 500},  # it takes four, and there are three players
    "too dear": {"game": "domino", "stake": DEAR, "seats": 2},
}
PLAYERS, GAMES = st.integers(0, 2), st.sampled_from(["domino", "tute"])
JOINS = st.lists(st.tuples(PLAYERS, st.sampled_from(["pair", *TERMS])), min_size=1, max_size=2)


@dataclass
class Ticket:
    """What the model knows of one."""

    id: str
    player: int
    request: dict
    stream: Attending
    state: int = WAITING
    table_id: str = ""


class Tickets(AsyncMachine):
    def __init__(self, loop, lobby):
        super().__init__(loop)
        self.lobby, self.operator = lobby, lobby.operator
        self.players, self.tickets, self.joins = [], [], 0
        self.dodgers = set()

    def having(self, *states):
        return [ticket for ticket in self.tickets if ticket.state in states]

    def live(self, player):
        return [ticket for ticket in self.having(WAITING, SEATED) if ticket.player == player]

    def pick(self, data, tickets):
        return tickets[data.draw(st.integers(0, len(tickets) - 1))]

    @initialize(is_seated=st.booleans())
    @on_loop
    async def start_with_two_in_a_queue_or_at_a_table(self, is_seated):
        self.players = await self.lobby.guests(3)
        await self._join([(0, "pair"), (1, "pair" if is_seated else "never full")])

    @rule(joins=JOINS)
    @on_loop
    async def join(self, joins):
        await self._join(joins)

    @precondition(lambda self: self.tickets)
    @rule(data=st.data())
    def repeat(self, data):
        self._repeat(ticket=self.pick(data, self.tickets))

    @precondition(lambda self: self.tickets)
    @rule(data=st.data())
    def cancel(self, data):
        self._cancel(ticket=self.pick(data, self.tickets[::-1]))

    @precondition(lambda self: self.having(WAITING))
    @rule(data=st.data())
    def walk_away(self, data):
        self._walk_away(ticket=self.pick(data, self.having(WAITING)))

    @precondition(lambda self: self.having(SEATED))
    @rule(data=st.data(), by_leaving=st.booleans())
    def void(self, data, by_leaving):
        self._void(ticket=self.pick(data, self.having(SEATED)), by_leaving=by_leaving)

    @rule(player=PLAYERS, before=JOINS, during=JOINS)
    @on_loop
    async def suspend_for_a_while(self, player, before, during):
        await self._join(before)
        await self.operator.suspend_player(self.players[player].player_id, "a test")
        await self._closed([t for t in self.having(WAITING) if t.player == player], reason="PLAYER_SUSPENDED")
        await self._join(during, suspended=player)
        await self.operator.reinstate_player(self.players[player].player_id, "a test")

    @rule(game=GAMES, before=JOINS, during=JOINS)
    @on_loop
    async def pause_for_a_while(self, game, before, during):
        await self._join(before)
        waiting = [ticket for ticket in self.having(WAITING) if ticket.request["game"] == game]
        assert await self.operator.pause_game(game, "a test") == len(waiting)
        await self._closed(waiting, reason="GAME_PAUSED")
        await self._join(during, paused=game)
        await self.operator.resume_game(game, "a test")

    @invariant()
    @on_loop
    async def tickets_and_coins_are_the_models(self):
        for number, player in enumerate(self.players):
            live = self.live(number)
            listed = [(each.id, each.state, each.table_id) for each in await player.tickets()]
            assert listed == [(each.id, each.state, each.table_id) for each in live]
            held = sum(ticket.request["stake"] for ticket in live)
            await becomes(player.coins, (GRANT - held, held))

    @on_loop
    async def teardown(self):
        """The next run starts with empty, open queues."""
        for game in ("domino", "tute"):
            await self.operator.pause_game(game, "a test")
            await self.operator.resume_game(game, "a test")

    async def _join(self, joins, suspended=None, paused=None):
        for player, terms in joins:
            self.joins += 1
            request = TERMS[terms] | {"request_id": f"r{self.joins}"}
            joining = self.players[player].queue(**request)
            if reason := self._refusal(player, request, suspended, paused):
                assert await reason_of(joining) == reason
            else:
                stream = await joining
                self.tickets.append(Ticket(stream.ticket.id, player, request, stream))
                await self._seat_a_pair()

    def _refusal(self, player, request, suspended, paused):
        reasons = {
            "PLAYER_SUSPENDED": player == suspended,
            "ALREADY_SEATED": self.live(player),
            "GAME_PAUSED": request["game"] == paused,
            "INSUFFICIENT_COINS": request["stake"] == DEAR,
        }
        return next((reason for reason, applies in reasons.items() if applies), None)

    async def _seat_a_pair(self):
        pair = [ticket for ticket in self.having(WAITING) if ticket.request["game"] == "domino"]
        if len(pair) == 2:
            table_id = await one_table([ticket.stream for ticket in pair])
            assert set(self.lobby.seated_at(table_id)) == {self.players[t.player].player_id for t in pair}
            for ticket in pair:
                ticket.state, ticket.table_id = SEATED, table_id

    @on_loop
    async def _repeat(self, ticket):
        again = await self.players[ticket.player].queue(**ticket.request)
        again.stream.cancel()
        assert (again.ticket.id, again.ticket.state) == (ticket.id, ticket.state)

    @on_loop
    async def _cancel(self, ticket):
        cancelling = self.players[ticket.player].cancel(ticket.id)
        if ticket.table_id:
            assert await reason_of(cancelling) == "TICKET_SEATED"
            return
        answer = await cancelling
        await self._closed([ticket] if ticket.state == WAITING else [])
        assert answer.state == ticket.state

    @on_loop
    async def _walk_away(self, ticket):
        """Only this ticket expires: the others are attended."""

        async def is_gone():
            return not await self.players[ticket.player].tickets()

        ticket.stream.stream.cancel()
        await self.lobby.clock.advance_until(is_gone, step=2)
        ticket.state = EXPIRED

    @on_loop
    async def _void(self, ticket, by_leaving):
        """A seat that leaves before the start voids its table, as an operator can. Only its first dodge is free."""
        if by_leaving and ticket.player not in self.dodgers:
            self.dodgers.add(ticket.player)
            await self.players[ticket.player].act(ticket.table_id, leave=table_pb2.Leave())
        else:
            await self.lobby.void(ticket.table_id)
        for each in self.tickets:
            if each.table_id == ticket.table_id:
                each.state = FINISHED

    async def _closed(self, tickets, reason=""):
        for ticket in tickets:
            last = await ticket.stream.last()
            assert (last.state, last.cancel_reason) == (CANCELLED, reason)
            ticket.state = CANCELLED


async def test_tickets_and_their_stakes_follow_a_plain_model(store, server_clock):
    settings = {"money": {"stakes": [100, 500, DEAR]}, "limits": {"calls_per_second": 10_000}}
    async with serving(store, clocks={"ticket": 1}, **settings) as lobby:
        lobby.clock = server_clock
        await Tickets.check(lobby, runs=6, steps=15)
