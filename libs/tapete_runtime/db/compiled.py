"""A statement as a driver takes it. SQLAlchemy compiles statements and pools connections, and the drivers run them.

Running one through SQLAlchemy as well costs over twice the CPU, and statements are most of what a lobby does.
"""

import functools
from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from weakref import WeakSet

from sqlalchemy.engine import Dialect

_MOST_KEPT = 1000
"""Compiled statements, for each kind of database."""
_C = TypeVar("_C", bound="Compiled")


class Compiled:
    """`names` are those of the parameters that it will be given, which decide the columns that it writes."""

    def __init__(self, statement: Any, dialect: Dialect, names: tuple[str, ...], **options: Any) -> None:
        self._compiled = compiled = statement.compile(dialect=dialect, column_keys=names, **options)
        self._converters = {
            name: convert
            for bind, name in compiled.bind_names.items()
            if not bind.expanding and (convert := bind.type.dialect_impl(dialect).bind_processor(dialect))
        }
        self.row: Any = None
        """The class of its rows, once it has been run and their columns are known."""

    def bound(self, params: Mapping[str, Any]) -> tuple[str, Any]:
        """Its text, and its values: by name or in order, as the dialect has them."""
        compiled, by_name = self._compiled, not self._compiled.positional
        if compiled.post_compile_params:
            expanded = compiled.construct_expanded_state(params, escape_names=by_name)
            text, values, order = expanded.statement, expanded.parameters, expanded.positiontup
        else:
            values = compiled.construct_params(params, escape_names=by_name)
            text, order = compiled.string, compiled.positiontup
        values |= {name: convert(values[name]) for name, convert in self._converters.items()}
        return text, values if by_name else [values[name] for name in order]


def kept_if_reused(compile_it: Callable[..., _C]) -> Callable[..., _C]:
    """Caches by a statement, and the arguments after it, from the second time that the statement is seen.

    One that is built for a single request would never be found again. It would push out those in use, and keep its
    values until it was old garbage, which is seldom collected.
    """
    kept, seen = functools.lru_cache(_MOST_KEPT)(compile_it), WeakSet[object]()

    def compiled(statement: object, *arguments: object) -> _C:
        if statement in seen:
            return kept(statement, *arguments)
        seen.add(statement)
        return compile_it(statement, *arguments)

    return compiled


@functools.cache
def row_class(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)
