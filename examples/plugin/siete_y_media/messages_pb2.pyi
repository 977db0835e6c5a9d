from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SieteView(_message.Message):
    __slots__ = ("scores", "hand", "rows", "turn", "deal", "last_showdown")
    SCORES_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    DEAL_FIELD_NUMBER: _ClassVar[int]
    LAST_SHOWDOWN_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    hand: _containers.RepeatedScalarFieldContainer[str]
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    turn: int
    deal: int
    last_showdown: HandsShown
    def __init__(self, scores: _Optional[_Iterable[int]] = ..., hand: _Optional[_Iterable[str]] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., turn: _Optional[int] = ..., deal: _Optional[int] = ..., last_showdown: _Optional[_Union[HandsShown, _Mapping]] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("cards", "bust")
    CARDS_FIELD_NUMBER: _ClassVar[int]
    BUST_FIELD_NUMBER: _ClassVar[int]
    cards: _containers.RepeatedScalarFieldContainer[str]
    bust: bool
    def __init__(self, cards: _Optional[_Iterable[str]] = ..., bust: _Optional[bool] = ...) -> None: ...

class CardTaken(_message.Message):
    __slots__ = ("seat", "card", "bust")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    BUST_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: str
    bust: bool
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[str] = ..., bust: _Optional[bool] = ...) -> None: ...

class SeatStood(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    def __init__(self, seat: _Optional[int] = ...) -> None: ...

class HandsShown(_message.Message):
    __slots__ = ("rows",)
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    def __init__(self, rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ...) -> None: ...
