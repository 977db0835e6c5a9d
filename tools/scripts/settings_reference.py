"""Prints docs/settings.md, from the settings themselves."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from tapete_runtime.config.accounts import Provider
from tapete_runtime.config.economy import GameSettings
from tapete_runtime.config.settings import Settings
from tapete_runtime.config.webhooks import Webhook

HEAD = """\
# Settings

<!-- Made by `make docs` from libs/tapete_runtime/config/settings.py. -->

Settings come from a TOML file, named by `--config` or `TAPETE_CONFIG`, and from the environment. A flag wins over a
variable, and a variable over the file.

```toml
log_level = "warning"

[money]
stakes = [0, 50, 200]
rake = 300 # basis points, or "3%"

[games.bingo90]
options = { jackpot_call = 45 }

[games.domino-express]
offered = false
```

A variable is `TAPETE_` and the name in capitals, with `__` for a dot and `_` for a hyphen. A list is JSON, or has
commas between its items. Where a comma could be part of a number, as in `100,500`, put a space after it.

```sh
export TAPETE_MONEY__STAKES=0,50,200 TAPETE_GAMES__DOMINO_EXPRESS__OFFERED=false
```

- A misspelt key or a value out of range stops the program, with a sentence that names it.
- Settings are read at the start. Give every service the same ones, and restart the replicas one by one.
- Stakes, rake, grants and what is offered can also be [changed without a restart](console.md#changing-settings). Such a
  change wins over all of the above.
- A match keeps the stake, rake, jackpot share, options and clocks with which it opened, whatever changes later.
"""


def sections() -> Iterator[tuple[str, type[BaseModel]]]:
    yield "General", Settings
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield f"`[{name}]`", type(field.default)
    yield "`[[sign_in.providers]]`", Provider
    yield "`[games.ID]`", GameSettings
    yield "`[webhooks.NAME]`", Webhook


def rows(section: type[BaseModel]) -> Iterator[str]:
    schemas, defaults = (
        section.model_json_schema()["properties"],
        section.model_construct().model_dump(mode="json", warnings=False),
    )
    for name, field in section.model_fields.items():
        if not (isinstance(field.default, BaseModel) or name in ("games", "webhooks")):
            if not field.description:
                raise SystemExit(f"{section.__name__}.{name} has no description.")
            default = "" if defaults.get(name) in (None, "", {}) else f"`{json.dumps(defaults[name])}`"
            yield f"| `{name}` | {default} | {allowed(schemas[name])} | {' '.join(field.description.split())} |"


def allowed(schema: dict[str, Any]) -> str:
    match schema:
        case {"anyOf": [given, {"type": "null"}]}:
            return allowed(given)
        case {"items": {"$ref": _}}:
            return "a list of tables"
        case {"items": item}:
            return f"a list, each {allowed(item)}"
        case {"enum": choices}:
            return ", ".join(f"`{choice}`" for choice in choices)
        case {"minimum": low, "maximum": high}:
            return f"{low:,} to {high:,}"
        case {"exclusiveMinimum": low, "maximum": high}:
            return f"over {low:,}, up to {high:,}"
        case {"pattern": pattern}:
            return f"`{pattern}`"
        case {"format": "path"}:
            return "a path"
    return {"string": "text", "boolean": "`true`, `false`", "object": "a table"}[schema["type"]]


if __name__ == "__main__":
    print(HEAD, end="")
    for title, section in sections():
        print(f"\n## {title}\n\n| Setting | Default | Values | Meaning |\n| --- | --- | --- | --- |")
        print("\n".join(rows(section)))
