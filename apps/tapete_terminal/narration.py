"""What just happened, in words."""

from collections.abc import Callable
from operator import attrgetter
from string import Formatter
from typing import Any

from tapete_client import events_of
from tapete_terminal.drawing.colours import Words, counted, joined
from tapete_terminal.drawing.packs import Pack
from tapete_terminal.drawing.pictures import KITTENS, SYMBOLS
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene, enum_words

Sentence = str | Callable[[Any], str]
"""`{field:how}` stands for a field of the event, shown as a `who`, `card`, `suit` and so on. Empty says nothing."""

_HAND_PLAYS = {"hit": "hit", "stand": "stood", "double": "doubled", "split": "split"}
_SOLITAIRE_ENDINGS = {
    "won": "Every card is home!",
    "resigned": "You resigned.",
    "blocked": "No card can move.",
    "move limit": "The moves ran out.",
    "late": "Time ran out.",
}


def _drew(event: Any) -> str:
    if event.count > 2 or not event.pieces:
        return "{seat:who} drew " + ("one." if event.count == 1 else "{count}.")
    return "{seat:who} drew {pieces:cards}."


def _spoke(event: Any) -> str:
    said = {"mus": "said mus", "pass": "passed", "bet": "bet {amount}", "raise": "raised by {amount}"}
    said |= {"ordago": "called ordago", "see": "saw the bet"}
    return "{seat:who} " + said.get(enum_words(event, "word"), "cut") + "."


def _pile(name: str) -> str:
    return "its foundation" if name == "f" else f"column {name[-1]}"


_SENTENCES: dict[str, Sentence] = {
    "Dealt": "Deal {deal} begins.",
    "Drew": _drew,
    "SeatPassed": "{seat:who} could not play.",
    "Reshuffled": "The discards became a new stock.",
    "CardPlayed": "{seat:who} played {card:card}.",
    "TrickWon": lambda e: "{seat:who} took the trick" + f", worth {e.points}" * bool(e.points) + ".",
    "TrumpSwapped": "{seat:who} gave {given:card} for {taken:card}.",
    "TrumpCardShown": "{card:card} was turned up.",
    "MarriageDeclared": "{seat:who} declared {cards:cards} for {points}.",
    "TuteDeclared": "{seat:who} declared tute: {cards:cards}!",
    "BelotePassed": "{seat:who} passed.",
    "BeloteTaken": "{seat:who} made {trump:suit} trumps.",
    "BeloteAnnounced": "{seat:who} announced {combinations:combinations}.",
    "BeloteRebelote": "{seat:who} scored belote, for {points}.",
    "HeartsCardsChosen": "{seat:who} chose three cards.",
    "HeartsCardsPassed": lambda e: "{giver:who} passed {cards:cards} to {receiver:whom}." * bool(e.cards),
    "SpadesBid": lambda e: "{seat:who} bid " + f"{e.tricks or 'Nil'}.",
    "EscobaCardLaid": "{seat:who} laid down {card:card}.",
    "EscobaCaptured": lambda e: "{seat:who} took {taken:cards} with {card:card}." + " A sweep!" * e.sweep,
    "EscobaLeftoversTaken": lambda e: "{seat:who} took the rest: {cards:cards}." * bool(e.cards),
    "MusSpoke": _spoke,
    "MusDiscarded": "{seat:who} changed {count}.",
    "MusRoundBegan": lambda e: (
        f"Holding {enum_words(e, 'round')}: {{seats:all}}."
        if enum_words(e, "round") in ("pairs", "game")
        else f"Betting on {enum_words(e, 'round').capitalize()}."
    ),
    "UpcardTaken": "{seat:who} took {card:card}.",
    "UpcardLaid": "{seat:who} discarded {card:card}.",
    "HandClosed": "{seat:who} closed!",
    "RejoinOffered": "{seats:all} may rejoin, with {total}.",
    "SeatRejoined": "{seat:who} rejoined, with {total}.",
    "SeatEliminated": "{seat:who} went out.",
    "CinquilloCardLaid": "{seat:who} laid {card:card}.",
    "Draw2CardPlayed": lambda e: (
        "{seat:who} played {card:card}" + " for {colour:suit}" * (e.card in ("wild", "+4")) + "."
    ),
    "Draw2Skipped": "{seat:who} lost a turn.",
    "Draw2Reversed": "Play changed direction.",
    "Draw2Kept": "{seat:who} kept the card.",
    "Draw2LastCalled": "{seat:who} called last!",
    "Draw2Caught": "{catcher:who} caught {seat:whom}!",
    "DominoPlayed": lambda e: "{seat:who} played {placed.tile:card}" + " on the {end}" * bool(e.end) + ".",
    "DominoShowdown": lambda e: "Nobody can play." if e.blocked else "{winners:all} played out!",
    "BingoBallCalled": "Ball {call}: number {number}.",
    "BingoMarked": lambda e: "Marked {numbers:numbers}." * bool(e.numbers),
    "BingoAutoMarkSet": lambda e: "The house marks for you." if e.on else "You mark by hand.",
    "BingoAward": lambda e: f"{enum_words(e, 'prize').capitalize()} for {{seats:all}}!",
    "BlackjackBetPlaced": "{seat:who} bet {amount}.",
    "BlackjackSatOut": "{seat:who} sat the round out.",
    "BlackjackInsuranceChosen": lambda e: "{seat:who} " + ("insured." if e.amount else "took no insurance."),
    "BlackjackHandPlayed": lambda e: f"{{seat:who}} {_HAND_PLAYS.get(e.move, 'moved')}.",
    "BlackjackRound": "The dealer had {dealer.total}. {payouts:payouts}.",
    "BlackjackCashedOut": "{seat:who} cashed out {chips} chips.",
    "RaceRolled": "{seat:who} rolled {dice:numbers}.",
    "RacePieceMoved": lambda e: (
        "{seat:who} brought a piece out."
        if e.from_step < 0
        else f"{{seat:who}} moved {counted(e.to_step - e.from_step, 'step')}."
    ),
    "RacePieceCaptured": "{by_seat:who} captured {seat:whose} piece!",
    "RaceCountLost": "No piece could use {counts:numbers}.",
    "RaceBonusEarned": "That earns {steps} more.",
    "RaceThirdDouble": lambda e: (
        "A third double ends the turn" + ", and costs a piece" * e.HasField("piece") + "."
    ),
    "SolitaireDrew": "You drew {card:card}.",
    "SolitaireWasteTurned": "The waste is the stock again.",
    "SolitaireMoved": lambda e: f"{{cards:cards}} went to {_pile(e.target)}.",
    "SolitaireUncovered": "{card:card} turned up.",
    "SolitaireEnded": lambda e: _SOLITAIRE_ENDINGS.get(enum_words(e, "ending"), ""),
    # Flips and presses go untold: a record of them would do the remembering.
    "MemoryPairFound": lambda e: f"{{seat:who}} found the pair of {KITTENS[e.kitten]}!",
    "MemoryMissed": "{seat:who} missed.",
    "SimonLengthened": lambda e: f"Right! Now {e.length} colours." * (e.length > 1),
    "SimonFailed": lambda e: (
        "It was {expected}, not {pressed}." if e.pressed else "Too slow: it was {expected}."
    ),
    "DobbleTaken": lambda e: f"{{seat:who}} took the card, with {SYMBOLS[e.symbol]}.",
    "DobbleMiscalled": lambda e: f"{{seat:who}} called {SYMBOLS[e.symbol]}, wrongly.",
    "DobbleSetAside": "Nobody took the card.",
}


def narrate(scene: Scene, layout: Layout) -> Words:
    """The events of one update. Dealing, and the other seats' drawing after a trick, go without saying."""
    events = events_of(scene.update, scene.info)
    kinds = [event.DESCRIPTOR.name for event in events]
    is_dealing = kinds.count("Drew") > 1
    sentences = []
    for kind, event in zip(kinds, events, strict=True):
        if event.DESCRIPTOR.file.package != "tapete.games.v1":
            sentences.append(layout.narrate(scene, event))
            continue
        if kind == "Drew" and is_dealing and not (event.pieces and event.count == 1):
            continue
        sentence = _SENTENCES.get(kind, "")
        if template := sentence(event) if callable(sentence) else sentence:
            sentences.append(_filled(template, event, scene, layout.pack))
    return joined(filter(None, sentences))


def _filled(template: str, event: Any, scene: Scene, pack: Pack) -> Words:
    shows: dict[str, Callable[[Any], Words]] = {
        "": str,
        "who": lambda seat: scene.names[seat],
        "whom": lambda seat: "you" if seat == scene.seat else scene.names[seat],
        "whose": lambda seat: "your" if seat == scene.seat else f"{scene.names[seat]}'s",
        "all": scene.named,
        "card": lambda code: [pack.chip(code)],
        "cards": pack.chips,
        "suit": lambda letter: [pack.suit(letter)],
        "numbers": lambda numbers: (" and " if len(numbers) == 2 else ", ").join(map(str, numbers)),
        "combinations": lambda made: joined(([*pack.chips(m.cards), f" for {m.points}"] for m in made), ", "),
        "payouts": lambda payouts: ", ".join(f"{scene.names[paid.seat]} {paid.net:+}" for paid in payouts),
    }
    parts: list[Words] = []
    for text, field, how, _ in Formatter().parse(template):
        parts.append(text)
        if field:
            parts.append(shows[how or ""](attrgetter(field)(event)))
    return joined(parts, "")
