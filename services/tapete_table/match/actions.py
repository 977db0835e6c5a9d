"""A seat's action: checked, told from a repeat, and answered."""

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import Entry
from tapete_rules import IllegalMove
from tapete_rules.core.notation import LONGEST_MOVE
from tapete_runtime.config.settings import Limits
from tapete_runtime.limits.rate_limit import RateLimit
from tapete_runtime.rpc.fields import ID
from tapete_table.errors import set_aside
from tapete_table.match.house import Act
from tapete_table.match.runner import MatchRunner
from tapete_table.shards import table_moving
from tapete_table.streams import updates
from tapete_table.streams.emotes import Emotes
from tapete_table.streams.subscriber import Subscriber

SHORTEST_SEED, LONGEST_SEED = 16, 64
_ENTRY_KINDS = {"move": kinds.MOVE, "ready": kinds.READY, "leave": kinds.LEFT, "back": kinds.BACK}


class Actions:
    def __init__(self, limits: Limits, audience: Emotes) -> None:
        self._audience = audience
        self._limits = limits
        self._actions = RateLimit(limits.actions_per_second, 2 * limits.actions_per_second)
        self._emotes = RateLimit(limits.emotes_per_minute / 60, limits.emotes_per_minute)

    def take(self, runner: MatchRunner, seat: int, action: pb.Action, answer_to: Subscriber) -> None:
        """A refusal waits for the commit like any answer, since it tells of the table as it now stands."""
        if not runner.lease.is_serving:
            raise table_moving()
        if runner.state.fault:
            raise set_aside()
        try:
            self._take(runner, seat, action, answer_to)
        except IllegalMove as refusal:
            runner.send(answer_to, updates.refused(action.id[:64], refusal))

    def _take(self, runner: MatchRunner, seat: int, action: pb.Action, answer_to: Subscriber) -> None:
        action_id, kind = action.id, action.WhichOneof("kind")
        if action_id and not ID.fullmatch(action_id):
            raise IllegalMove("bad_action_id", "An action's id is up to 64 letters, digits, `-` or `_`.")
        if wait := self._actions.wait_for(runner.log.opening.seats[seat].player):
            raise _too_fast("actions_per_second", self._limits.actions_per_second, wait)
        if kind == "emote":
            self._emote(runner, seat, action.emote)
            runner.send(answer_to, updates.accepted(action_id, None))
            return
        act = _act_of(seat, kind, action)
        if seq := runner.state.actions.get((seat, action_id)):
            runner.send(answer_to, updates.accepted(action_id, _repeated(runner, act, seq)))
        elif _is_so_already(runner, act):
            runner.send(answer_to, updates.accepted(action_id, None))
        else:
            if act.kind == kinds.MOVE:
                if runner.moves_within_turns[seat] >= self._limits.moves_out_of_turn:
                    self._refuse_if_needless(runner, seat, action.move)
                _prepare_move(runner, seat, action)
            runner.append(act, action_id, answer_to)

    def _refuse_if_needless(self, runner: MatchRunner, seat: int, move: str) -> None:
        """The rules bound the moves that a seat is waited for, and those that the house would make for it.

        Others, such as switching bingo's marking on and off, could make a log of any length.
        """
        match, most = runner.log.match, self._limits.moves_out_of_turn
        if match is None or runner.log.is_over or seat in match.waiting_for():
            return
        if _spelling(runner, move) != match.default_move(seat):
            sentence = f"You have made {most} moves out of turn in this match, and that is the most."
            raise IllegalMove("too_many_moves", sentence, limit="moves_out_of_turn")

    def _emote(self, runner: MatchRunner, seat: int, phrase: pb.Phrase.ValueType) -> None:
        if phrase == pb.PHRASE_UNSPECIFIED or phrase not in pb.Phrase.values():
            raise IllegalMove("unknown_phrase", "That is not one of the set phrases.")
        if seat in runner.log.left:
            raise IllegalMove("left", "You have left this table.")
        player = runner.log.opening.seats[seat].player
        if wait := self._emotes.wait_for(player):
            raise _too_fast("emotes_per_minute", self._limits.emotes_per_minute, wait)
        self._audience.say(
            runner.broadcaster, runner.log.last.seq, player, pb.Emote(seat=seat, phrase=phrase)
        )


def _act_of(seat: int, kind: str | None, action: pb.Action) -> Act:
    if kind is None:
        raise IllegalMove("no_action", "An action is a move, ready, leave, back or an emote.")
    if kind == "move":
        if len(action.move) > LONGEST_MOVE:
            raise IllegalMove(
                "too_long", f"A move has at most {LONGEST_MOVE} characters.", limit=LONGEST_MOVE
            )
        return Act(kinds.MOVE, seat, action.move)
    seed = action.ready.seed
    if seed and not SHORTEST_SEED <= len(seed) <= LONGEST_SEED:
        raise IllegalMove("bad_seed", f"A seed has {SHORTEST_SEED} to {LONGEST_SEED} bytes.")
    return Act(_ENTRY_KINDS[kind], seat, seed.hex())


def _repeated(runner: MatchRunner, act: Act, seq: int) -> Entry:
    first = runner.log.entries[seq - 1]
    is_move = first.kind == act.kind == kinds.MOVE
    if (first.kind, first.data) != (act.kind, _spelling(runner, str(act.data)) if is_move else act.data):
        raise IllegalMove("action_id_reused", "You have used that id for another action.", seq=seq)
    return first


def _is_so_already(runner: MatchRunner, act: Act) -> bool:
    log = runner.log
    if act.kind == kinds.READY:
        return log.seeds.get(act.seat) == act.data
    if act.kind == kinds.LEFT:
        return act.seat in log.left
    return act.kind == kinds.BACK and act.seat not in log.away and act.seat not in log.left


def _prepare_move(runner: MatchRunner, seat: int, action: pb.Action) -> None:
    """A move that the rules refuse anyway is left to them, since they say more than that its turn has gone."""
    log = runner.log
    is_stale = action.HasField("seq") and action.seq < log.turn_seq
    if log.match is None or log.is_over or not (is_stale or seat in log.away):
        return
    if _spelling(runner, action.move) in log.match.legal_moves(seat):
        if is_stale:
            raise IllegalMove(
                "turn_gone", "The turn that you decided this on has gone by.", turn_seq=log.turn_seq
            )
        runner.append(Act(kinds.BACK, seat))


def _spelling(runner: MatchRunner, move: str) -> str:
    return runner.log.match.notation.spell(move) if runner.log.match else move


def _too_fast(setting: str, value: int, wait: float) -> IllegalMove:
    sentence = f"That is past the limit {setting}, which is {value}."
    return IllegalMove("rate_limited", sentence, limit=setting, retry_ms=int(wait * 1000) + 1)
