"""Mus."""

from collections.abc import Sequence

from tapete.games.v1 import mus_pb2 as pb
from tapete_terminal.choosing import Pick, Way, button, confirmed
from tapete_terminal.drawing import cards, seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import BRIGHT, PLAIN, QUIET, SHADE, Words
from tapete_terminal.drawing.packs import SPANISH
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene, enum_words

_ROUNDS = ("big", "small", "pairs", "game")


class Vying(Layout):
    pack = SPANISH
    aim = (
        "If all four say mus, each changes cards. Then the pairs bet on four rounds: Big (highest cards), Small "
        "(lowest), Pairs, and Game (a sum of 31 or more, figures counting 10; if nobody has it, Point).",
        "A refused bet pays at once. An ordago stakes the whole match.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: pb.MusView = scene.view
        seats.round_the_table(felt, scene, lambda seat: _note(view, seat), scores=False)
        seats.pair_scores(felt, scene)
        board = felt.window(Box(22, 3, 36, 6), SHADE)
        for row, name in enumerate(_ROUNDS):
            if row < len(view.rounds):
                betting = view.rounds[row]
                ink = BRIGHT if betting.state == pb.MUS_BETTING_STATE_OPEN else PLAIN
                board.put(
                    2, row + 1, f"{enum_words(betting, 'round').capitalize():<7}{_state(scene, betting)}", ink
                )
            else:
                board.put(2, row + 1, name.capitalize(), QUIET)
        cards.spread(felt, self.pack, sorted(view.hand, key=lambda code: -int(code[:-1])), verb="")

    def heading(self, scene: Scene) -> str:
        return f"Deal {scene.view.deal} · to {scene.view.target}"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        view: pb.MusView = scene.view
        if view.phase == pb.MUS_PHASE_MUS:
            return "Say mus to ask for new cards, or cut to start the betting."
        if view.phase == pb.MUS_PHASE_DISCARD:
            return "Choose one to four cards to change."
        if picked:
            return (
                "Stake the whole match on this round?" if picked[0].name == "Ordago…" else "How many points?"
            )
        betting = view.rounds[-1]
        name = enum_words(betting, "round").capitalize()
        if not betting.HasField("bettor"):
            return f"Will you bet on {name}?"
        bet = "the match" if betting.ordago else betting.stake
        return f"They bet {bet} on {name}. Refusing gives them {betting.if_refused}."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        match verb:
            case "discard":
                return [frozenset(map(cards.held, args)), button("Change these", deliberate=True)]
            case "bet" | "raise":
                return [button(f"{verb.capitalize()}…"), button(args[0], deliberate=True)]
            case "ordago":
                return confirmed("Ordago")
        return super().way(scene, verb, *args)

    def showdown(self, scene: Scene) -> list[tuple[int, Words]]:
        return [(seat, self.pack.chips(hand.cards)) for seat, hand in enumerate(scene.view.last_hands.hands)]


def _note(view: pb.MusView, seat: int) -> str:
    first = (view.dealer + 1) % 4
    notes = ["first"] * (seat == first)
    if view.phase == pb.MUS_PHASE_MUS and (seat - first) % 4 < (view.turn - first) % 4:
        notes.append("mus")
    elif view.rounds and view.rounds[-1].round in (pb.MUS_ROUND_PAIRS, pb.MUS_ROUND_GAME):
        notes.append(
            f"{'has' if seat in view.rounds[-1].seats else 'no'} {enum_words(view.rounds[-1], 'round')}"
        )
    elif view.discarded[seat]:
        notes.append(f"changed {view.discarded[seat]}")
    return " · ".join(notes)


def _state(scene: Scene, betting: pb.MusBetting) -> str:
    if not betting.HasField("bettor"):
        return {pb.MUS_BETTING_STATE_OPEN: "no bet yet", pb.MUS_BETTING_STATE_PASSED: "all passed"}.get(
            betting.state, "not contested"
        )
    side = "we" if (betting.bettor - scene.seat) % 2 == 0 else "they"
    fate = "" if betting.state == pb.MUS_BETTING_STATE_OPEN else f", {enum_words(betting, 'state')}"
    return f"{side} bet {'ordago' if betting.ordago else betting.stake}{fate}"
