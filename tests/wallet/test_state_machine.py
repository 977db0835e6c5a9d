"""Any order of calls and events, with any repeats, leaves the wallet where a plain model is."""

import uuid

from hypothesis import strategies as st
from hypothesis.stateful import Bundle, initialize, invariant, precondition, rule

from tapete.v1 import wallet_pb2 as pb
from tapete.v1.events_pb2 import MatchEnded
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role
from tests.money import cashed_out, ended
from tests.state_machines import AsyncMachine, on_loop

NAMES = st.sampled_from(["ana", "ben", "cai"])
KEYS = st.sampled_from("abcdef")
AGES = st.lists(st.integers(0, 3), max_size=3)
"""A batch of events, each counted back from the newest."""
MISFIT = "EVENT_DOES_NOT_FIT"


class Model:
    """Each method gives what the wallet should answer: a number, a refusal's reason, or None."""

    def __init__(self):
        self.available, self.granted_today, self.answers = {}, set(), {}
        self.open_holds, self.released = {}, set()

    def balance(self, player):
        if player not in self.available:
            return "UNKNOWN_PLAYER"
        return self.available[player], sum(coins for who, coins in self.open_holds.values() if who == player)

    def claim(self, player):
        if player not in self.available:
            return "UNKNOWN_PLAYER"
        coins = 0 if player in self.granted_today else 500
        self.granted_today.add(player)
        self.available[player] += coins
        return coins

    def adjust(self, key, player, amount):
        if key not in self.answers:
            self.answers[key] = (player, amount), self._add(player, amount)
        request, answer = self.answers[key]
        return answer if request == (player, amount) else "KEY_REUSED"

    def hold(self, hold, player, amount):
        is_new = hold not in self.answers
        if is_new and hold in self.released:
            return "HOLD_RELEASED"
        if isinstance(answer := self.adjust(hold, player, -amount), str):
            return answer
        if is_new:
            self.open_holds[hold] = player, amount
        return "HOLD_RELEASED" if hold in self.released else ""

    def release(self, hold):
        if hold in self.open_holds:
            self._add(*self.open_holds.pop(hold))
            self.released.add(hold)
        elif hold not in self.answers:
            self.released.add(hold)

    def take(self, event):
        is_end = isinstance(event, MatchEnded)
        seats = event.seats if is_end else [event]
        if is_end and any(seat.hold_id in self.released for seat in seats):
            return MISFIT
        for seat in seats:
            if self.open_holds.pop(seat.hold_id, None):
                self._add(seat.player_id, seat.paid)
        return None

    def _add(self, player, amount):
        if player not in self.available:
            return "UNKNOWN_PLAYER"
        if self.available[player] + amount < 0:
            return "INSUFFICIENT_COINS"
        self.available[player] += amount
        return self.available[player]


async def answer_of(call):
    try:
        return await call
    except TapeteError as error:
        return error.reason


class Wallet(AsyncMachine):
    adjustments, stakes = Bundle("adjustments"), Bundle("stakes")

    def __init__(self, loop, money):
        super().__init__(loop)
        self.money, self.model, self.run, self.tables = money, Model(), uuid.uuid4().hex[:12], 0
        self.events = []

    def id(self, name):
        return f"{self.run}-{name}"

    @initialize()
    def open_two_accounts(self):
        self.open(name="ana")
        self.open(name="ben")

    @rule(name=NAMES)
    @on_loop
    async def open(self, name):
        await self.money.open(self.id(name))
        self.model.available.setdefault(self.id(name), 10_000)

    @rule(name=NAMES, is_next_day=st.booleans())
    @on_loop
    async def claim_daily_grant(self, name, is_next_day):
        if is_next_day:
            self.money.clock.advance(86_400)
            self.model.granted_today.clear()
        money, player = self.money, self.id(name)
        claim = money.call(money.wallet.ClaimDailyGrant, pb.ClaimDailyGrantRequest(), Role.PLAYER, player)
        answer = await answer_of(claim)
        assert getattr(answer, "granted", answer) == self.model.claim(player)

    @rule(target=adjustments, asked=st.tuples(KEYS, NAMES, st.sampled_from([1, 700, -1, -10_000, -10_001])))
    @on_loop
    async def adjust(self, asked):
        key, name, amount = asked
        request = self.id(f"key-{key}"), self.id(name), amount
        assert await answer_of(self.money.adjust(*request)) == self.model.adjust(*request)
        return asked

    @rule(asked=adjustments, is_richer=st.booleans())
    def adjust_again(self, asked, is_richer):
        """A refusal stands, even if the coins are there by now."""
        if is_richer:
            self.adjust(asked=(uuid.uuid4().hex[:12], asked[1], 20_000))
        self.adjust(asked=asked)

    @rule(target=stakes, stake=st.tuples(KEYS, NAMES, st.sampled_from([100, 6000, 10_001])))
    @on_loop
    async def hold(self, stake):
        await self._hold(*stake)
        return stake

    @rule(name=NAMES)
    def hold_after_its_release(self, name):
        self.release(hold="late")
        self.hold(stake=("late", name, 100))

    @rule(stake=stakes)
    def hold_again(self, stake):
        self.hold(stake=stake)

    @rule(hold=KEYS | st.just("t1-ben"))
    @on_loop
    async def release(self, hold):
        """Perhaps before it is placed, or under a match that is yet to be paid."""
        await self.money.release(self._hold_id(hold))
        self.model.release(self._hold_id(hold))

    @rule(prize=st.sampled_from([0, 95, 190]), is_banked=st.booleans(), ages=AGES)
    @on_loop
    async def play(self, prize, is_banked, ages):
        """Two seats stake 100. The wallet may hear of their match now, later or never."""
        self.tables += 1
        table, ana, ben = map(self.id, (f"t{self.tables}", "ana", "ben"))
        if any([await self._hold(f"t{self.tables}-{name}", name, 100) for name in ("ana", "ben")]):
            return
        if is_banked:
            self.events += [cashed_out(table, ana, prize), ended(table, {ana: prize, ben: 250}, banked=True)]
        else:
            self.events.append(ended(table, {ana: prize, ben: 190 - prize}, rake=10))
        await self._deliver(ages)

    @precondition(lambda self: self.events)
    @rule(ages=AGES)
    @on_loop
    async def deliver(self, ages):
        await self._deliver(ages)

    @invariant()
    @on_loop
    async def balances_are_the_models(self):
        for player in map(self.id, ("ana", "ben", "cai")):
            assert await answer_of(self.money.balance(player)) == self.model.balance(player)

    async def _deliver(self, ages):
        if batch := [self.events[-1 - age % len(self.events)] for age in ages]:
            expected = MISFIT if MISFIT in [self.model.take(event) for event in batch] else None
            assert await answer_of(self.money.tell_wallet(*batch)) == expected

    def _hold_id(self, hold):
        """A seat's hold, such as `t1-ben`, is named as `ended` names it."""
        return "-".join(map(self.id, hold.split("-")))

    async def _hold(self, hold, name, amount):
        stake = self._hold_id(hold), self.id(name), amount
        (reason,) = await self.money.hold(stake)
        assert reason == self.model.hold(*stake)
        return reason


async def test_the_wallet_answers_and_pays_as_a_plain_model_does(money, server_clock):
    server_clock.stop()
    money.clock = server_clock
    await Wallet.check(money, runs=8, steps=25)
