"""The base of every stored or exported record."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Record(BaseModel):
    """Read strictly, so that a value has one spelling and nothing rides along unchecked."""

    model_config = ConfigDict(strict=True, extra="forbid")


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    return f"{field}{': ' if field else ''}{problem['msg']}."
