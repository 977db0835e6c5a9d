"""A script that prints, as JSON, the public surface of the Tapete that its Python has installed.

Its one argument is `MODULE:FUNCTION`, the function that loads the settings. It names no other internal module, so
it runs on any release. Only promises are printed, so a compatible release prints all that an older one does.
"""

import ast
import enum
import importlib
import inspect
import json
import os
import pkgutil
import sys
import textwrap
import typing
from pathlib import Path

import typer.main

from tapete_cli.main import app
from tapete_rules import GAMES

PACKAGES = ("tapete_rules", "tapete_bots", "tapete_client", "tapete_audit")
PROTOCOLS = {"__aenter__", "__aexit__", "__enter__", "__exit__", "__iter__", "__len__", "__call__"}


def literal(value):
    """A default as text. That of an arbitrary object would hold an address, or the name of an internal class."""
    if isinstance(value, enum.Enum):
        return literal(value.value)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value) if isinstance(value, str | bytes | int | float | dict | Path | None) else "an object"


def signature(function):
    parameters, required = {}, []
    listed = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(listed):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            parameters[each.kind.description] = {}
            continue
        facts = parameters[each.name] = {}
        if each.kind is not each.KEYWORD_ONLY:
            facts["position"] = position
        if each.kind is not each.POSITIONAL_ONLY:
            facts["by_keyword"] = True
        if each.default is each.empty:
            required.append(each.name)
        else:
            facts["default"] = literal(each.default)
    return {"parameters": parameters, "required": required, "awaited": inspect.iscoroutinefunction(function)}


def is_ours(cls):
    return cls.__module__.startswith("tapete")


def assigned_attributes(cls):
    """The names that a class's own methods assign on `self`."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(cls)))
    stores = [node for node in ast.walk(tree) if isinstance(getattr(node, "ctx", None), ast.Store)]
    return {
        node.attr for node in stores if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"
    }


def class_surface(cls):
    """Fields, properties and attributes look alike, since a caller cannot tell them apart."""
    names = set()
    for ancestor in filter(is_ours, cls.__mro__):
        names |= {*vars(ancestor), *inspect.get_annotations(ancestor), *assigned_attributes(ancestor)}
    members = {}
    for name in names - {"model_config"}:
        if not name.startswith("_") or name in PROTOCOLS:
            member = getattr(cls, name, None)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            members[name] = signature(member) if is_method else {"is_data": True}
    bases = [base.__name__ for base in cls.__mro__ if base.__module__ == "builtins"]
    if issubclass(cls, enum.Enum):
        values = {name: literal(member) for name, member in cls.__members__.items()}
        return {"members": members, "bases": bases, "values": values}
    is_plain_exception = issubclass(cls, Exception) and not inspect.isfunction(cls.__init__)
    return {"members": members, "bases": bases} | ({} if is_plain_exception else signature(cls))


def package_surface(package):
    def surface(value):
        if inspect.isclass(value):
            return class_surface(value)
        return signature(value) if callable(value) else {}

    return {name: surface(getattr(package, name)) for name in package.__all__}


def choices(annotation):
    if isinstance(annotation, enum.EnumType):
        return [member.value for member in annotation]
    return [choice for part in typing.get_args(annotation) for choice in choices(part)]


def command_surface(command):
    """An option is known by each of its flags, and an argument by its position."""
    parameters, required, position = {}, [], 0
    for each in command.params:
        facts = {"values": each.nargs, "choices": choices(typing.get_type_hints(command.callback)[each.name])}
        if each.param_type_name == "argument":
            position += 1
            names = [f"argument {position}"]
        else:
            names = [*each.opts, *each.secondary_opts]
            facts |= {"is_flag": each.is_flag, "repeats": each.multiple}
        if each.required:
            required.append(names[0])
        else:
            facts["default"] = literal(each.default)
        parameters |= dict.fromkeys(names, facts)
    commands = {name: command_surface(each) for name, each in getattr(command, "commands", {}).items()}
    return {"parameters": parameters, "required": required, "commands": commands}


def settings_surface(load):
    """Each setting's value as JSON text, by dotted name: its default, unless the environment sets it."""

    def flattened(section, prefix):
        for name, value in section.items():
            if isinstance(value, dict) and value and name != "options":
                yield from flattened(value, f"{prefix}{name}.")
            else:
                yield prefix + name, json.dumps(value)

    os.environ["TAPETE_GAMES"] = '{"domino_express": {}}'  # so that the settings of one game are listed
    return dict(flattened(load().model_dump(mode="json"), ""))


def game_surface(game):
    def option_surface(option):
        allowed = range(option.low, option.high + 1) if hasattr(option, "low") else (False, True)
        return {"default": option.default, "lowest": allowed[0], "highest": allowed[-1]}

    return {
        "seats": game.seats,
        "rules_versions": [*game.rules],
        "stake": game.stake,
        "jackpot": game.jackpot,
        "entry": option_surface(game.entry),
        "options": {option.name: option_surface(option) for option in game.options},
    }


if __name__ == "__main__":
    whole = {name: package_surface(importlib.import_module(name)) for name in PACKAGES}
    whole["tapete"] = command_surface(typer.main.get_command(app))
    whole["settings"] = settings_surface(pkgutil.resolve_name(sys.argv[1]))
    whole["games"] = {name: game_surface(game) for name, game in GAMES.items()}
    print(json.dumps(whole, indent=1, sort_keys=True))
