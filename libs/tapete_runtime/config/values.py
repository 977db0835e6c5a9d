"""The kinds of value that settings have, and what every section of them shares."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
)

from tapete_log.accounts import MOST_COINS
from tapete_runtime.config.amounts import items_in, refuse_separators


def _without_separators(value: object) -> object:
    refuse_separators(value)
    return value


def _as_a_list(value: object) -> object:
    return items_in(str(value)) if isinstance(value, str | int | Decimal) else value


def _from_percent(value: object) -> object:
    if not (isinstance(value, str) and "%" in value):
        return value
    if not (typed := re.fullmatch(r"\s*([0-9]{1,3})(?:[.,]([0-9]{1,2}))?\s*%\s*", value)):
        raise ValueError("write a percentage with two decimals at most, such as 2.5%")
    return int(typed[1] + (typed[2] or "").ljust(2, "0"))


LISTED = BeforeValidator(_as_a_list)
UNGROUPED = BeforeValidator(_without_separators)
Coins = Annotated[int, Field(ge=0, le=MOST_COINS), UNGROUPED]
HIGHEST_STAKE = 10**9
Stake = Annotated[int, Field(ge=0, le=HIGHEST_STAKE), UNGROUPED]
BasisPoints = Annotated[int, Field(ge=0, le=5000), UNGROUPED, BeforeValidator(_from_percent)]
Percent = Annotated[int, Field(ge=1, le=10_000), UNGROUPED]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Wait = Annotated[float, Field(ge=0.01, le=86_400)]
Count = Annotated[int, Field(ge=1, le=10**9), UNGROUPED]
Port = Annotated[int, Field(ge=0, le=65_535), UNGROUPED]
Stakes = Annotated[list[Stake], LISTED]
Words = Annotated[list[Annotated[str, Field(max_length=64, pattern=r"[\p{L}\p{N}]")]], LISTED]
Texts = Annotated[list[Annotated[str, Field(min_length=1)]], LISTED]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, str_strip_whitespace=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _only_a_flag_is_true_or_false(cls, value: object, info: ValidationInfo) -> object:
        """Or `rake = true` would be read as 1."""
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation is not bool:
            raise ValueError("it cannot be true or false")
        return value
