"""The error reasons, refusal codes and score lines that the source can give, found by reading it."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tapete_rules.games import escoba, remigio, spades

ROOT = Path(__file__).parents[1]
WORKED_OUT = {
    # A code that is passed on from a Duty, Question, Closing or `refusals`, and so is found there.
    ("duties.py", "duty.code"): (),
    ("question.py", "self.code"): (),
    ("showdown.py", "closing.code"): (),
    ("race.py", "code"): (),
    ("tally.py", "code"): (),
    ("belote.py", "code"): (),
    # The lobby passes on the wallet's refusal of a stake, with other values.
    ("ticket_service.py", "ticket.reason"): ["INSUFFICIENT_COINS"],
    # Why a tournament has no seat is also a reason for which its tickets are closed.
    ("join_terms.py", "str(reason)"): ["NOT_ENTERED", "KNOCKED_OUT", "TOURNAMENT_OVER"],
    # A code that comes from a table of the game's.
    ("escoba.py", "code"): escoba.MAJORITIES,
    ("remigio.py", "code"): remigio.MULTIPLIERS,
    ("spades.py", "f'{name}_made'"): [f"{name}_made" for name, _ in spades.BONUS_BIDS.values()],
    ("spades.py", "f'{name}_failed'"): [f"{name}_failed" for name, _ in spades.BONUS_BIDS.values()],
}


class Use(NamedTuple):
    """One place where a code is given, with the names of the values that go with it."""

    code: str
    values: frozenset[str]
    where: str
    status: str = ""


@cache
def statements_in(folder):
    kinds = ast.Call | ast.FunctionDef | ast.Assign
    found = ((path, ast.walk(ast.parse(path.read_text()))) for path in sorted(ROOT.glob(f"{folder}/**/*.py")))
    return {
        path.relative_to(ROOT): [node for node in walk if isinstance(node, kinds)] for path, walk in found
    }


def nodes(kind, *folders):
    files = (file for folder in folders for file in statements_in(folder).items())
    return [(path, node) for path, found in files for node in found if isinstance(node, kind)]


def callee(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def keywords(call):
    return {keyword.arg: keyword.value for keyword in call.keywords}


def codes_in(path, node):
    if isinstance(node, ast.IfExp):
        return [*codes_in(path, node.body), *codes_in(path, node.orelse)]
    if isinstance(node, ast.Constant):
        return [node.value]
    assert (path.name, ast.unparse(node)) in WORKED_OUT, (
        f"{path}:{node.lineno} works out its code. Write the code out, or add to WORKED_OUT in tests/source_codes.py."
    )
    return WORKED_OUT[path.name, ast.unparse(node)]


def uses(folders, with_values, without_values):
    """The calls of these functions. The first kind take the values as keywords."""
    for path, call in nodes(ast.Call, *folders):
        name = callee(call)
        if name == "add" and ast.unparse(call.func).endswith("tally.add"):
            name = "tally.add"
        if name in (*with_values, *without_values):
            values = frozenset(keywords(call) if name in with_values else ())
            for code in codes_in(path, keywords(call).get("code") or call.args[0]):
                yield Use(code, values, f"{path}:{call.lineno}")


def refusals(*folders):
    yield from uses(folders, ("IllegalMove",), ("Duty", "Question"))
    for path, assigned in nodes(ast.Assign, *folders):
        if ast.unparse(assigned.targets[0]).lower().endswith("refusals"):
            for table in (node for node in ast.walk(assigned.value) if isinstance(node, ast.Dict)):
                yield from (Use(key.value, frozenset(), f"{path}:{key.lineno}") for key in table.keys)


def score_lines():
    return uses(["libs/tapete_rules"], ("score_line", "tally.add"), ("Closing", "Combination"))


def errors():
    """Whether a reason is given to TapeteError, or to a function that passes it on."""
    folders = "services", *(f"libs/tapete_{name}" for name in ("rpc", "runtime", "client"))
    found = nodes(ast.Call | ast.FunctionDef | ast.Assign, *folders)
    assigned = [(path, node) for path, node in found if isinstance(node, ast.Assign)]
    constants = {ast.unparse(node.targets[0]): node.value for _, node in assigned}
    makers = {
        node.name: status[1]
        for _, node in found
        if isinstance(node, ast.FunctionDef)
        and "reason" in (each.arg for each in node.args.args)
        and (status := re.search(r"TapeteError\(StatusCode\.(\w+), reason,", ast.unparse(node)))
    }

    def metadata(path, call):
        given = keywords(call).get("metadata")
        if isinstance(given, ast.Name):
            earlier = [node for file, node in assigned if file == path and node.lineno < call.lineno]
            given = [node.value for node in earlier if ast.unparse(node.targets[0]) == given.id][-1]
        return [key.value for key in getattr(given, "keys", ()) if key]

    for path, call in ((path, node) for path, node in found if isinstance(node, ast.Call)):
        is_direct = callee(call) in ("TapeteError", "__init__") and call.args
        if is_direct and "StatusCode." in ast.unparse(call.args[0]):
            status, reason = ast.unparse(call.args[0]).removeprefix("StatusCode."), call.args[1]
        elif callee(call) in makers:
            status, reason, is_direct = makers[callee(call)], call.args[0], False
        else:
            continue
        if isinstance(reason, ast.Name) and reason.id.isupper():
            reason = constants[reason.id]
        if isinstance(reason, ast.Constant) or (path.name, ast.unparse(reason)) in WORKED_OUT:
            values = metadata(path, call) if is_direct else keywords(call).keys() - {"retry_after"}
            for code in codes_in(path, reason):
                yield Use(code, frozenset(values), f"{path}:{call.lineno}", status)
