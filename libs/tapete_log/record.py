"""The base of every stored or exported record."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Read strictly, so that a value has one spelling and nothing rides along unchecked."""

    model_config = ConfigDict(strict=True, extra="forbid")
