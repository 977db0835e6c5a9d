"""A seat's action: checked, told from a repeat, and answered."""

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import Entry
from tapete_rules import IllegalMove
from tapete_rules.notation import LONGEST_MOVE
from tapete_runtime.fields import ID
from tapete_runtime.rates import RateLimit
from tapete_runtime.settings import Limits
from tapete_table import updates
from tapete_table.errors import set_aside
from tapete_table.host import Host
from tapete_table.house import Act
from tapete_table.tenure import table_moving
from tapete_table.watcher import Watcher

SHORTEST_SEED, LONGEST_SEED = 16, 64
_ENTRY_KINDS = {"move": kinds.MOVE, "ready": kinds.READY, "leave": kinds.LEFT, "back": kinds.BACK}


class Actions:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._actions = RateLimit(limits.actions_per_second, 2 * limits.actions_per_second)
        self._emotes = RateLimit(limits.emotes_per_minute / 60, limits.emotes_per_minute)

    def take(self, host: Host, seat: int, action: pb.Action, answer_to: Watcher) -> None:
        """A refusal waits for the commit like any answer, since it tells of the table as it now stands."""
        if not host.tenure.is_serving:
            raise table_moving()
        if host.past.fault:
            raise set_aside()
        try:
            self._take(host, seat, action, answer_to)
        except IllegalMove as refusal:
            host.say(answer_to, updates.refused(action.id[:64], refusal))

    def _take(self, host: Host, seat: int, action: pb.Action, answer_to: Watcher) -> None:
        action_id, kind = action.id, action.WhichOneof("kind")
        if action_id and not ID.fullmatch(action_id):
            raise IllegalMove("bad_action_id", "An action's id is up to 64 letters, digits, `-` or `_`.")
        if wait := self._actions.wait_for(host.log.opening.seats[seat].player):
            raise _too_fast("actions_per_second", self._limits.actions_per_second, wait)
        if kind == "emote":
            self._emote(host, seat, action.emote)
            host.say(answer_to, updates.accepted(action_id, None))
            return
        act = _act_of(seat, kind, action)
        if seq := host.past.actions.get((seat, action_id)):
            host.say(answer_to, updates.accepted(action_id, _repeated(host, act, seq)))
        elif _is_so_already(host, act):
            host.say(answer_to, updates.accepted(action_id, None))
        else:
            if act.kind == kinds.MOVE:
                _prepare_move(host, seat, action)
            host.append(act, action_id, answer_to)

    def _emote(self, host: Host, seat: int, phrase: pb.Phrase.ValueType) -> None:
        if phrase == pb.PHRASE_UNSPECIFIED or phrase not in pb.Phrase.values():
            raise IllegalMove("unknown_phrase", "That is not one of the set phrases.")
        if seat in host.log.left:
            raise IllegalMove("left", "You have left this table.")
        if wait := self._emotes.wait_for(host.log.opening.seats[seat].player):
            raise _too_fast("emotes_per_minute", self._limits.emotes_per_minute, wait)
        said = pb.PlayResponse(emote=pb.Emote(seat=seat, phrase=phrase)).SerializeToString()
        for watcher in host.audience.among():
            host.say(watcher, said)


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


def _repeated(host: Host, act: Act, seq: int) -> Entry:
    first = host.log.entries[seq - 1]
    is_move = first.kind == act.kind == kinds.MOVE
    if (first.kind, first.data) != (act.kind, _spelling(host, str(act.data)) if is_move else act.data):
        raise IllegalMove("action_id_reused", "You have used that id for another action.", seq=seq)
    return first


def _is_so_already(host: Host, act: Act) -> bool:
    log = host.log
    if act.kind == kinds.READY:
        return log.seeds.get(act.seat) == act.data
    if act.kind == kinds.LEFT:
        return act.seat in log.left
    return act.kind == kinds.BACK and act.seat not in log.away and act.seat not in log.left


def _prepare_move(host: Host, seat: int, action: pb.Action) -> None:
    """A move that the rules refuse anyway is left to them, since they say more than that its turn has gone."""
    log = host.log
    is_stale = action.HasField("seq") and action.seq < log.turn_seq
    if log.match is None or log.is_over or not (is_stale or seat in log.away):
        return
    if _spelling(host, action.move) in log.match.legal_moves(seat):
        if is_stale:
            raise IllegalMove(
                "turn_gone", "The turn that you decided this on has gone by.", turn_seq=log.turn_seq
            )
        host.append(Act(kinds.BACK, seat))


def _spelling(host: Host, move: str) -> str:
    return host.log.match.notation.spell(move) if host.log.match else move


def _too_fast(setting: str, value: int, wait: float) -> IllegalMove:
    sentence = f"That is past the limit {setting}, which is {value}."
    return IllegalMove("rate_limited", sentence, limit=setting, retry_ms=int(wait * 1000) + 1)
