"""What commands print. Results go to standard output, and progress and errors to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tapete_log.text import printable

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


class Failure(Exception):
    """Ends a command with this sentence."""

    def __init__(self, sentence: str, exit_code: int = 1) -> None:
        super().__init__(sentence)
        self.exit_code = exit_code


def sentence_for(error: Exception) -> str:
    if isinstance(error, ExceptionGroup):
        return sentence_for(error.exceptions[0])
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    is_ours = type(error).__module__.startswith("tapete") or isinstance(error, OSError)
    return str(error) if is_ours and str(error) else f"An unexpected error: {error!r}"


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns of numbers are set to the right. Nothing is cut short, since ids get copied from here."""
    listed = list(rows)
    is_number = [any(type(row[place]) in (int, float) for row in listed) for place in range(len(headings))]
    columns = (
        Column(heading, justify="right" if right else "left", overflow="fold")
        for heading, right in zip(headings, is_number, strict=True)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in listed:
        table.add_row(*(Text(f"{cell:,}" if type(cell) is int else printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[str], None]]:
    """A spinner, on a terminal. Gives a function that changes its text."""
    with Console(stderr=True).status(Text(doing)) as status:
        yield lambda text: status.update(Text(printable(text)))
