"""Blackjack between the deals: limits, bets, sitting out, and leaving with one's chips."""

from abc import abstractmethod
from collections.abc import Mapping

from tapete.games.v1 import blackjack_pb2 as pb
from tapete_rules.core.match import Match
from tapete_rules.core.options import Number, Setup
from tapete_rules.core.outcome import Chips, Outcome
from tapete_rules.core.refusal import IllegalMove, not_now, outside_limits
from tapete_rules.families.blackjack.hands import Hand, Player

BET_SECONDS = 15
MOST_ROUNDS_MISSED = 3
HIGHEST_BET = 1_000
"""Every bet is listed among the legal moves, so their number has to stay small."""

BUY_IN = Number("buy_in", "The chips that a seat brings.", default=1_000, low=2, high=10**12)
MIN_BET = Number("min_bet", "The lowest bet, an even number.", default=2, low=2, high=HIGHEST_BET)
MAX_BET = Number("max_bet", "The highest bet, an even number.", default=100, low=2, high=HIGHEST_BET)
ROUNDS = Number("rounds", "The match ends after this many rounds.", default=50, low=1, high=1_000)

_BETS = [f"bet {amount}" for amount in range(0, HIGHEST_BET + 1, 2)]


def check_limits(options: Mapping[str, int]) -> None:
    for limit in (MIN_BET.name, MAX_BET.name):
        if options[limit] % 2:
            raise ValueError(f"{limit} must be even, not {options[limit]}.")
    if (low := options[MIN_BET.name]) > (high := options[MAX_BET.name]):
        raise ValueError(f"min_bet ({low}) must not be above max_bet ({high}).")


class BettingTable(Match):
    """Takes each round's bets from all seats at once, until the seats or the rounds run out."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.min_bet, self.max_bet = setup.number(MIN_BET), setup.number(MAX_BET)
        self.round, self.rounds = 0, setup.number(ROUNDS)
        self.players = [Player(buy_in) for buy_in in setup.entries]
        self.phase = pb.BLACKJACK_PHASE_BETTING
        self.asked: list[int] = []
        self._next_round()

    @abstractmethod
    def _deal(self) -> None:
        """The bets are in, and there is at least one."""

    def parting_move(self, seat: int) -> str | None:
        return "leave" if "leave" in self.legal_moves(seat) else self.default_move(seat)

    def cashed_out(self) -> Mapping[int, int]:
        return {seat: player.chips for seat, player in enumerate(self.players) if player.exit}

    def standing_chips(self) -> Mapping[int, int]:
        return {seat: player.chips for seat, player in enumerate(self.players)}

    def _waiting(self) -> list[int]:
        return self.asked.copy()

    def _ask(self, phase: pb.BlackjackPhase.ValueType, seats: list[int], seconds: int) -> None:
        self.phase, self.asked = phase, seats
        self._restart_clock(seconds)

    def _bettors(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.hands]

    def _bets(self, seat: int) -> list[str]:
        return _BETS[self.min_bet // 2 : min(self.max_bet, self.players[seat].chips) // 2 + 1]

    def _why_not_bet(self, seat: int, amount: int) -> IllegalMove:
        player, low, high = self.players[seat], self.min_bet, self.max_bet
        if player.hands:
            return IllegalMove("already_bet", "You have already bet on this round.")
        if seat not in self.asked:
            return not_now("bet")
        if not low <= amount <= high:
            return outside_limits(low, high)
        if amount % 2:
            return IllegalMove("must_bet_even", "A bet must be an even number.")
        return too_few_chips(amount, player)

    def _bet(self, seat: int, amount: int) -> None:
        player = self.players[seat]
        player.hands, player.rounds_missed = [Hand(amount)], 0
        self._tell(pb.BlackjackBetPlaced(seat=seat, amount=amount))
        self._decided(seat)

    def _leave(self, seat: int) -> None:
        self._cash_out(seat, pb.BLACKJACK_EXIT_LEFT)
        if seat in self.asked:
            self._decided(seat)

    def _time_out(self, seat: int) -> None:
        player = self.players[seat]
        player.rounds_missed += 1
        self._tell(pb.BlackjackSatOut(seat=seat, rounds_missed=player.rounds_missed))
        if player.rounds_missed == MOST_ROUNDS_MISSED:
            self._cash_out(seat, pb.BLACKJACK_EXIT_ABSENT)
        self._decided(seat)

    def _decided(self, seat: int) -> None:
        self.asked.remove(seat)
        if self.asked:
            return
        if self._bettors():
            self._deal()
        else:
            self._next_round()

    def _cash_out(self, seat: int, why: pb.BlackjackExit.ValueType) -> None:
        self.players[seat].exit = why
        self._tell(pb.BlackjackCashedOut(seat=seat, chips=self.players[seat].chips, exit=why))

    def _next_round(self) -> None:
        for seat, player in enumerate(self.players):
            if not player.exit and player.chips < self.min_bet:
                self._cash_out(seat, pb.BLACKJACK_EXIT_CANNOT_BET)
        seated = [seat for seat, player in enumerate(self.players) if not player.exit]
        if seated and self.round < self.rounds:
            self.round += 1
            self._tell(pb.BlackjackRoundOpened(round=self.round))
            self._ask(pb.BLACKJACK_PHASE_BETTING, seated, BET_SECONDS)
            return
        self.phase = pb.BLACKJACK_PHASE_UNSPECIFIED
        chips = tuple(player.chips for player in self.players)
        winners = tuple(seat for seat, player in enumerate(self.players) if player.chips > player.buy_in)
        self._finish(Outcome(winners, chips, tuple(Chips(*held) for held in enumerate(chips))))


def too_few_chips(needed: int, player: Player) -> IllegalMove:
    sentence = f"That takes {needed} chips, and you have {player.spare}."
    return IllegalMove("too_few_chips", sentence, needed=needed, chips=player.spare)
