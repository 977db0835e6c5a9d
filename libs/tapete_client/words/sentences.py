"""Turning what a server says into sentences."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.lists import format_list
from google.protobuf.message import Message

from tapete.games.v1.common_pb2 import ScoreLine
from tapete.v1.notifications_pb2 import Notification
from tapete.v1.table_pb2 import TableInfo
from tapete.v1.wallet_pb2 import StatementLine
from tapete_client.joining import TicketClosed
from tapete_client.table import MoveRefused, plain_params
from tapete_client.words.catalogue import LANGUAGES, PLUG_INS, Catalogue, built_in, checked
from tapete_client.words.fields import fields_of
from tapete_client.words.icu import filled, parsed
from tapete_rpc.errors import TapeteError

_MOST_NAMED = 4
_SOUND_OF_I = re.compile("i|hi(?![ae])", re.IGNORECASE)
"""Before it the Spanish "y" is "e". ICU knows that, and Babel does not."""


class Words:
    """What to tell a player, in one language. A sentence is plain text, and can hold other players' names.

    `table` tells which pack the cards are from and which seat is "you", and `names` has each seat's display name.
    `extra` catalogues come before the SDK's own. Where there is no message, or the server has not sent what it needs,
    each method falls back on English or on the code, and never raises.
    """

    def __init__(
        self,
        language: str = "en",
        table: TableInfo | None = None,
        names: Sequence[str] = (),
        *,
        extra: Iterable[Mapping[str, Any]] = (),
    ) -> None:
        self.language = re.split("[-_]", language.lower())[0]
        self._table, self._names = table or TableInfo(), names
        self._extra = [checked(catalogue) for catalogue in extra]
        self._own = [built_in(self.language)] if self.language in LANGUAGES else []
        locale = next((each.locale for each in (*self._extra, *self._own) if each.locale), "")
        if not locale:
            raise ValueError(f"There are no words in {language!r}. The languages are {', '.join(LANGUAGES)}.")
        try:
            self._locale = Locale.parse(locale, sep="-")
        except UnknownLocaleError:
            raise ValueError(f"There is no locale called {locale!r}.") from None

    def game(self, game: str, fallback: str = "") -> str:
        """A game's name."""
        return self._say(game, f"game.{game}", {}, fallback or game)

    def option(self, game: str, name: str, fallback: str = "") -> str:
        """What an option, or the game's `entry`, means."""
        return self._say(game, f"option.{name}", {}, fallback or name)

    def refusal(self, refusal: MoveRefused) -> str:
        return self.say(f"refusal.{refusal.code}", refusal.params, refusal.sentence)

    def error(self, error: TapeteError) -> str:
        return self.say(
            f"error.{error.reason}", {**error.metadata, "sentence": error.sentence}, error.sentence
        )

    def event(self, event: Message) -> str:
        """For one of `events_of(update)`. Empty for an event that has no message."""
        return self.say(
            f"event.{event.DESCRIPTOR.full_name.removeprefix('tapete.games.v1.')}", fields_of(event)
        )

    def score_line(self, line: ScoreLine) -> str:
        """Its label, to show beside its points."""
        values = {"points": line.points, "seats": list(line.seats), **plain_params(line.params)}
        return self.say(f"score.{line.code}", values, _as_words(line.code))

    def ticket_closed(self, closed: TicketClosed) -> str:
        """Why a wait for a table ended without one."""
        return self.say(f"cancelled.{closed.ticket.cancel_reason or 'other'}", {}, str(closed))

    def called_off(self, reason: str) -> str:
        """For a tournament's `called_off_reason`."""
        return self.say(f"called_off.{reason}", {}, _as_words(reason))

    def notification(self, notification: Notification, sender: str = "") -> str:
        """`sender` is the display name of its `from_player_id`. Empty for a kind that has no message."""
        if not (kind := notification.WhichOneof("kind")):
            return ""
        return self.say(f"notification.{kind}", {**fields_of(getattr(notification, kind)), "sender": sender})

    def statement_line(self, line: StatementLine) -> str:
        """Its label, to show beside its amount."""
        return self.say(f"statement.{line.kind}", {"tournament_id": line.tournament_id}, _as_words(line.kind))

    def say(self, key: str, values: Mapping[str, Any] | None = None, fallback: str = "") -> str:
        """Any message, such as one of an app's own."""
        return self._say(self._table.game, key, values or {}, fallback)

    def cards(self, codes: Sequence[str]) -> str:
        """Cards or tiles, as they are named within a sentence: "the ace of cups and the 5 of golds"."""
        return self._listed(map(self._card, codes))

    def suit(self, letter: str) -> str:
        return self.say(f"suit.{self._pack()}.{letter}", {}, letter)

    def _catalogues(self, game: str) -> list[Catalogue]:
        plugged = PLUG_INS.get(game, {}).get(self.language) if game else None
        return [*self._extra, *filter(None, [plugged]), *self._own]

    def _message(self, game: str, key: str) -> str | None:
        names = f"{game}/{key}", key
        found = (
            each.messages[name] for each in self._catalogues(game) for name in names if name in each.messages
        )
        return next(found, None)

    def _has(self, key: str) -> bool:
        return self._message(self._table.game, key) is not None

    def _say(self, game: str, key: str, values: Mapping[str, Any], fallback: str) -> str:
        if (message := self._message(game, key)) is not None:
            with suppress(KeyError, TypeError, ValueError):  # another release's server can send other values
                return filled(parsed(message), partial(self._argument, values), self._locale)
        return fallback

    def _argument(self, values: Mapping[str, Any], argument: str) -> Any:
        """A value as it is, or in the form that ends the argument's name: `piece_card` is `piece` named as a card."""
        if argument in values:
            return values[argument]
        name, _, form = argument.rpartition("_")
        if form == "set":
            return values.get(name, "") not in ("", [])
        value = values[name]
        items = _as_list(value)
        if form == "who" or self._has(f"seats.{form}"):
            seats = self._seats(items)
            return seats["who"] if form == "who" else self.say(f"seats.{form}", seats)
        forms: dict[str, Callable[[], Any]] = {
            "card": lambda: self.cards(items),
            "suit": lambda: self.suit(value),
            "game": lambda: self.game(value),
            "count": lambda: len(items),
            "list": lambda: self._listed(map(str, items)),
            "signed": lambda: f"{value:+}",
            "each": lambda: self._listed(self.say(f"each.{name}", item) for item in items),
        }
        return forms[form]() if form in forms else self.say(f"{form}.{value}", {}, str(value))

    def _seats(self, seats: Sequence[int]) -> dict[str, Any]:
        has_own = self._table.HasField("your_seat") and self._table.your_seat in seats
        others = [self._name(seat) for seat in seats if not (has_own and seat == self._table.your_seat)]
        who = ("you", "we", "we") if has_own else ("nobody", "one", "they")
        named = others if len(others) <= _MOST_NAMED else [self.say("seats.many", {"count": len(others)})]
        return {"who": who[min(len(others), 2)], "others": self._listed(named), "count": len(named)}

    def _name(self, seat: int) -> str:
        if 0 <= seat < len(self._names) and self._names[seat]:
            return self._names[seat]
        is_bot = 0 <= seat < len(self._table.seats) and self._table.seats[seat].bot
        return self.say("seats.bot" if is_bot else "seats.unnamed", {"number": seat + 1})

    def _pack(self) -> str:
        game = self._table.game
        return next((each.packs[game] for each in self._catalogues(game) if game in each.packs), "")

    def _card(self, code: str) -> str:
        """A suit's letter ends a card's code, or in Draw 2 begins it."""
        pack = self._pack()
        if self._has(f"card.{pack}.{code}"):
            return self.say(f"card.{pack}.{code}")
        for rank, letter in ((code[:-1], code[-1:]), (code[1:], code[:1])):
            if self._has(f"suit.{pack}.{letter}"):
                return self.say(f"card.{pack}", {"rank": rank, "suit": self.suit(letter)}, code)
        return self.say("card.other", {"code": code}, code)

    def _listed(self, items: Iterable[str]) -> str:
        listed = list(items)
        text = format_list(listed, locale=self._locale)
        if self._locale.language == "es" and len(listed) > 1 and _SOUND_OF_I.match(listed[-1]):
            return f"{text.removesuffix(f' y {listed[-1]}')} e {listed[-1]}"
        return text


def _as_words(code: str) -> str:
    return code.replace("_", " ").capitalize()


def _as_list(value: Any) -> list[Any]:
    """A refusal or a score line has no lists, and gives several cards with spaces between."""
    if isinstance(value, list):
        return value
    return value.split() if isinstance(value, str) else [value]
