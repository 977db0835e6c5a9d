"""Finding what other packages add through entry points: games, bots and terminal layouts."""

import logging
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

Part = TypeVar("Part")

_log = logging.getLogger(__name__)


class PlugIns(Mapping[str, Part]):
    """The entry points of one group, by game id. Each is loaded when first used, and listing them uses them all.

    One that fails to load, or for which `accept` raises, is logged once and left out.
    """

    def __init__(self, group: str, accept: Callable[[str, Any], Part]) -> None:
        self._group = group
        self._accept = accept
        self._loaded: dict[str, Part] = {}
        self.failures: dict[str, str] = {}
        """A sentence for each that has been tried and left out."""

    def __getitem__(self, name: str) -> Part:
        if name not in self._loaded and name not in self.failures and name in _installed(self._group):
            self._load(name, _installed(self._group)[name])
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in _installed(self._group) if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self, name: str, points: "list[EntryPoint]") -> None:
        try:
            if len(points) > 1:
                raise ValueError("Two packages give this name.")
            self._loaded[name] = self._accept(name, points[0].load())
        except (Exception, SystemExit) as error:
            sources = " and ".join(point.value for point in points)
            self.failures[name] = (
                f"The plug-in {name} ({sources}, in {self._group}) failed to load. {type(error).__name__}: {error}"
            )
            _log.error(self.failures[name])


@cache
def _installed(group: str) -> "dict[str, list[EntryPoint]]":
    points = _entry_points().select(group=group)
    return {name: list(points.select(name=name)) for name in sorted(points.names)}


@cache
def _entry_points() -> Any:
    """It reads every installed package's metadata, which a program that names only built-in games need not wait for."""
    from importlib.metadata import entry_points

    return entry_points()
