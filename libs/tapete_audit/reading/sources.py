"""Finding an export's files in a folder or a zip, and reading their lines within the limits."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from tapete_audit.findings import UnusableInput
from tapete_audit.limits import LONGEST_LINE, MIB, UNPACKED_ALLOWANCE, UNPACKED_RATIO
from tapete_log.export_format import PARTS, Part

_NAMES: dict[str, Part] = {f"{part}.jsonl{ending}": part for ending in ("", ".gz") for part in PARTS}
_DEEPEST_FOLDER = 3
_BLOCK = 256 * 1024
_DAMAGE = (OSError, zipfile.BadZipFile, zlib.error, UnicodeError, NotImplementedError, ValueError)

Line = tuple[int, str]


class Source(NamedTuple):
    path: Path
    member: str = ""
    """Its name inside the zip at `path`."""

    @property
    def name(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)


def find_exports(path: Path) -> list[dict[Part, Source]]:
    """The export at `path`, or those in the nearest level of folders below it that has any."""
    try:
        if path.is_file() and path.name.lower() in _NAMES:
            path = path.parent
        found = _in_folder(path) if path.is_dir() else _in_zip(path)
    except _DAMAGE as error:
        raise _unreadable(str(path), error) from None
    if not found:
        raise UnusableInput(f"{path} holds no export: there is no {', '.join(list(_NAMES)[:3])} in it.")
    nearest = min(len(inside.parts) for inside in found)
    exports: dict[PurePosixPath, dict[Part, Source]] = {}
    for inside in sorted(inside for inside in found if len(inside.parts) == nearest):
        exports.setdefault(inside.parent, {}).setdefault(_NAMES[inside.name.lower()], found[inside])
    for folder, export in exports.items():
        if missing := [f"{part}.jsonl" for part in PARTS if part not in export]:
            raise UnusableInput(f"{path / folder} is not a whole export: it has no {' or '.join(missing)}.")
    return list(exports.values())


def _in_folder(folder: Path) -> dict[PurePosixPath, Source]:
    for depth in range(_DEEPEST_FOLDER):
        files = [file for file in folder.glob("*/" * depth + "*") if file.name.lower() in _NAMES]
        if files := [file for file in files if file.is_file()]:
            return {PurePosixPath(file.relative_to(folder).as_posix()): Source(file) for file in files}
    return {}


def _in_zip(path: Path) -> dict[PurePosixPath, Source]:
    path.stat()
    if not (path.is_file() and zipfile.is_zipfile(path)):
        raise UnusableInput(f"{path} is neither a folder nor a whole zip. Unpack it, or copy it again.")
    found = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            inside = PurePosixPath(member.filename.replace("\\", "/"))
            if inside.name.lower() not in _NAMES:
                continue
            if inside in found:
                raise UnusableInput(f"{path} has two files called {inside}.")
            # Python unpacks the other methods with no bound on memory.
            if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UnusableInput(
                    f"{path} is encrypted, or packed otherwise than by deflate. Unpack it first."
                )
            found[inside] = Source(path, member.filename)
    return found


def lines_of(source: Source) -> Iterator[Line]:
    """Each line that is not blank, with its number."""
    number, rest = 1, ""
    for block in blocks_of(source):
        *lines, rest = pieces = (rest + block).split("\n")
        if len(pieces[0]) > LONGEST_LINE:
            limit = f"the limit of {LONGEST_LINE:,} characters"
            raise UnusableInput(f"{source.name}, line {number}: the line is longer than {limit}.")
        yield from [line for line in enumerate(lines, number) if line[1] and not line[1].isspace()]
        number += len(lines)
    if rest.strip():
        yield number, rest


def blocks_of(source: Source) -> Iterator[str]:
    """Its text, however it is packed or encoded."""
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(source.path.open("rb"))
            packed = stream
            if source.member:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(stream)).open(source.member))
            tell = packed.tell if packed.seekable() else lambda: 0  # a pipe has only the allowance
            start, unpacked = tell(), 0
            text = stack.enter_context(_as_text(stream))
            while block := text.read(_BLOCK):
                unpacked += len(block)
                if unpacked > max(UNPACKED_ALLOWANCE, UNPACKED_RATIO * (tell() - start + _BLOCK // 4)):
                    raise UnusableInput(
                        f"{source.name} unpacks to more than the limit: {UNPACKED_ALLOWANCE // MIB} MiB, "
                        f"or {UNPACKED_RATIO} times its packed size."
                    )
                yield block
    except EOFError:
        raise UnusableInput(f"{source.name} is cut off: it ends in the middle of its packed data.") from None
    except _DAMAGE as error:
        raise _unreadable(source.name, error) from None


def _as_text(stream: IO[bytes]) -> IO[str]:
    """A byte that is not UTF-8 is let through as a surrogate, so that the line that holds it can be named."""
    if _opening_of(stream) == b"\x1f\x8b":
        stream = gzip.GzipFile(fileobj=stream)  # type: ignore[assignment]
    if _opening_of(stream) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return io.TextIOWrapper(stream, encoding="utf-16")
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")


def _opening_of(stream: IO[bytes]) -> bytes:
    return bytes(stream.peek(2)[:2])  # type: ignore[attr-defined]


def _unreadable(name: str, error: Exception) -> UnusableInput:
    return UnusableInput(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.")
