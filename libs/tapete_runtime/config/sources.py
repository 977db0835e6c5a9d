"""Reading settings: flags win over the environment, and that over the TOML file."""

import codecs
import difflib
import json
import os
import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from tapete_rpc.addresses import check_address
from tapete_rules.catalogue import GAMES, PLUG_INS, find_game
from tapete_runtime.config.accounts import Provider
from tapete_runtime.config.economy import GameSettings
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.game_names import game_id
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.config.webhooks import Webhook

PREFIX = "TAPETE_"
CONFIG_VARIABLE = "TAPETE_CONFIG"
_NOT_SETTINGS = {CONFIG_VARIABLE, "TAPETE_PEERS_CACHE"}


class _Environment(Settings, BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_nested_delimiter="__", env_ignore_empty=True)


class _Variables(EnvSettingsSource):
    def decode_complex_value(self, field_name: str, field: FieldInfo, value: Any) -> Any:
        """Here and in the file a number keeps its spelling, so that `1.000` can be told from `1`."""
        try:
            return json.loads(value, parse_float=Decimal)
        except ValueError:
            if value.lstrip().startswith(("[", "{")):
                raise
            return value  # a list may have no brackets


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Raises SetupError, naming each bad setting. A flag that is None is left out."""
    if config is None and os.environ.get(CONFIG_VARIABLE):
        config = Path(os.environ[CONFIG_VARIABLE])
    values = _merged(
        _with_game_ids(_from_file(config)) if config else {}, _with_game_ids(_from_environment())
    )
    values = _merged(values, {name: value for name, value in flags.items() if value is not None})
    settings = _checked(values | _urls_in_files(_checked(values)))
    for address in {settings.address, *map(settings.address_of, SERVICES)}:
        try:
            check_address(address)
        except ValueError as error:
            raise SetupError(str(error)) from None
    for game, chosen in settings.games.items():
        if game not in GAMES and game in PLUG_INS.failures:
            continue  # it has been logged, and the other games play on
        setting = f"games.{game}.options" if game in GAMES else f"games.{game}"
        try:
            find_game(game).from_numbers(chosen.options)
        except ValueError as error:
            raise SetupError(f"The setting {setting} is wrong: {error}") from None
    return settings


def with_values(settings: Settings, values: Mapping[str, str]) -> Settings:
    """With these in place of its own. Each is by its dotted name, and written as in a variable. Raises SetupError."""
    sections = {name.partition(".")[0] for name in values}
    merged = settings.model_dump(include=sections)
    for name, text in values.items():
        try:
            value = json.loads(text, parse_float=Decimal)
        except (ValueError, RecursionError):
            value = text
        for part in reversed(name.split(".")):
            value = {part: value}
        merged = _merged(merged, value)
    checked = _checked(merged)
    return settings.model_copy(update={section: getattr(checked, section) for section in sections})


def _checked(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise SetupError(" ".join(map(_sentence, error.errors()))) from None


def _urls_in_files(settings: Settings) -> dict[str, str]:
    urls = {}
    for name in ("database_url", "nats_url"):
        if path := getattr(settings, f"{name}_file"):
            if getattr(settings, name):
                raise SetupError(f"Both {name} and {name}_file are set. Keep one.")
            urls[name] = text_of(path).strip()
            if not urls[name]:
                raise SetupError(f"The setting {name}_file is wrong: {path} is empty.")
            if "\n" in urls[name]:
                raise SetupError(
                    f"The setting {name}_file is wrong: {path} must have one line, with commas between hosts."
                )
    return urls


def _from_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text_of(path), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"The settings file {path} is not valid TOML: {error}.") from None


def text_of(path: Path) -> str:
    try:
        raw = path.read_bytes()
        is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return raw.decode("utf-16" if is_wide else "utf-8-sig")
    except OSError as error:
        raise SetupError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"The settings file {path} is not UTF-8 text. Save it as UTF-8.") from None


def _from_environment() -> dict[str, Any]:
    for variable in os.environ.keys() - _NOT_SETTINGS:
        name = variable.removeprefix(PREFIX).lower().replace("__", ".")
        if variable.startswith(PREFIX) and name.partition(".")[0] not in Settings.model_fields:
            raise SetupError(f"{variable} is not a setting.{_suggestion(name)}")
    source = _Variables(_Environment)
    own = {name: text for name, text in source.env_vars.items() if name.startswith(PREFIX.lower())}
    values: dict[str, Any] = {}
    for variable in sorted(own):  # one at a time, since the library's error does not say which
        source.env_vars = {variable: own[variable]}
        try:
            values = _merged(values, source())
        except SettingsError:
            raise SetupError(f"{variable.upper()} is not JSON. Write a list like this: [0, 100].") from None
    if isinstance(values.get("games"), dict):  # a variable's name cannot hold the hyphen of `domino-express`
        values["games"] = {game.replace("_", "-"): chosen for game, chosen in values["games"].items()}
    return values


def _with_game_ids(values: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(values.get("games"), dict):
        return values
    games: dict[str, Any] = {}
    for typed, chosen in values["games"].items():
        games = _merged(games, {game_id(typed): chosen})
    return values | {"games": games}


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for name, value in over.items():
        both_nest = isinstance(value, dict) and isinstance(under.get(name), dict)
        merged[name] = _merged(under[name], value) if both_nest else value
    return merged


def _sentence(error: ErrorDetails) -> str:
    """It never repeats the value, which may be a password."""
    name = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"{name} is not a setting.{_suggestion(name)}"
    return f"The setting {name} is wrong: {error['msg'].removeprefix('Value error, ')}."


def _suggestion(name: str) -> str:
    known = [*setting_names(Settings)]
    if name.startswith("games."):
        known = [*setting_names(GameSettings, f"games.{name.split('.')[1]}.")]
    if name.startswith("webhooks."):
        known = [*setting_names(Webhook, f"webhooks.{name.split('.')[1]}.")]
    if name.startswith("sign_in.providers."):  # the items of a list have no variables
        close = difflib.get_close_matches(name.rpartition(".")[2], Provider.model_fields, n=1)
        return f" Did you mean {close[0]}?" if close else ""
    close = difflib.get_close_matches(name, known, n=1, cutoff=0.7)
    return f" Did you mean {close[0]} ({variable_of(close[0])})?" if close else ""


def setting_names(section: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from setting_names(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name


def variable_of(name: str) -> str:
    return PREFIX + name.upper().replace(".", "__").replace("-", "_")
