"""One language's messages: the SDK's own, a plug-in's, or an app's."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any, Literal

from pydantic import BaseModel

from tapete_client.words.icu import parsed
from tapete_rules.plug_ins import PlugIns

LANGUAGES = ("en", "es")


class Catalogue(BaseModel, extra="forbid"):
    format: Literal[1]
    locale: str = ""
    """Whose plurals, numbers and lists to use. Only a language's main catalogue needs it."""
    packs: dict[str, str] = {}
    """By game, the pack whose names its cards have."""
    messages: dict[str, str]


def checked(catalogue: Mapping[str, Any]) -> Catalogue:
    """Raises ValueError, naming the field or message that is wrong."""
    read = Catalogue.model_validate(catalogue)
    for key, message in read.messages.items():
        try:
            parsed(message)
        except ValueError as error:
            raise ValueError(f"The message {key} is wrong. {error}") from None
    return read


@cache
def built_in(language: str) -> Catalogue:
    return Catalogue.model_validate_json((files(__package__) / f"{language}.json").read_bytes())


def _by_language(game: str, package: ModuleType) -> dict[str, Catalogue]:
    found = (path for path in files(package).iterdir() if path.name.endswith(".json"))
    return {path.name.removesuffix(".json"): checked(json.loads(path.read_bytes())) for path in found}


PLUG_INS = PlugIns("tapete.words", _by_language)
