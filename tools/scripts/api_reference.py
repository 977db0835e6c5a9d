"""Writes the API reference, from the protos and their comments, into the folder given: `make docs` gives docs."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    ServiceDescriptorProto,
)

PROTOS = Path(__file__).parents[2] / "protos"

Place = tuple[int, ...]
"""The path by which protoc names a part of a file: field numbers of the descriptors, and indexes."""


class Page(NamedTuple):
    name: str
    title: str
    about: str


PAGES = {
    "tapete.v1": Page(
        "api.md",
        "API reference",
        "Read [Concepts](concepts.md) first. [Views and events](api-games.md) has each game's own messages.",
    ),
    "tapete.games.v1": Page(
        "api-games.md",
        "Views and events",
        "Each game's part of an [Update](api.md#update). Its moves and codes are on its page in [games](games).",
    ),
}


class Section:
    """The part of a page that one file gives."""

    def __init__(self, file: FileDescriptorProto) -> None:
        self._file = file
        self._comments = {
            tuple(location.path): " ".join((location.leading_comments + location.trailing_comments).split())
            for location in file.source_code_info.location
        }

    def blocks(self) -> Iterator[str]:
        file = self._file
        yield f"## {Path(file.name).name}"
        for index, service in enumerate(file.service):
            yield from self._service(service, (file.SERVICE_FIELD_NUMBER, index))
        for index, message in enumerate(file.message_type):
            yield from self._message(message, message.name, (file.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(file.enum_type):
            yield from self._enum(enum, enum.name, (file.ENUM_TYPE_FIELD_NUMBER, index))

    def _service(self, service: ServiceDescriptorProto, place: Place) -> Iterator[str]:
        rows = [
            (
                f"`{method.name}`",
                "stream of " * method.client_streaming + self._link(method.input_type),
                "stream of " * method.server_streaming + self._link(method.output_type),
                self._comments[*place, service.METHOD_FIELD_NUMBER, index],
            )
            for index, method in enumerate(service.method)
        ]
        return self._entry(service.name, place, ("Method", "Request", "Response", "Description"), rows)

    def _message(self, message: DescriptorProto, name: str, place: Place) -> Iterator[str]:
        rows = [
            (
                f"`{field.name}`",
                self._type(message, field),
                self._comments[*place, message.FIELD_FIELD_NUMBER, index],
            )
            for index, field in enumerate(message.field)
        ]
        choices = [
            f"`{oneof.name}` is at most one of the fields so marked. {comment}"
            for index, oneof in enumerate(message.oneof_decl)
            if (comment := self._comments.get((*place, message.ONEOF_DECL_FIELD_NUMBER, index)))
        ]
        yield from self._entry(name, place, ("Field", "Type", "Description"), rows)
        yield from choices
        for index, nested in enumerate(message.nested_type):
            if not nested.options.map_entry:
                within = (*place, message.NESTED_TYPE_FIELD_NUMBER, index)
                yield from self._message(nested, f"{name}.{nested.name}", within)
        for index, enum in enumerate(message.enum_type):
            yield from self._enum(
                enum, f"{name}.{enum.name}", (*place, message.ENUM_TYPE_FIELD_NUMBER, index)
            )

    def _enum(self, enum: EnumDescriptorProto, name: str, place: Place) -> Iterator[str]:
        rows = [
            (f"`{value.name}`", str(value.number), self._comments[*place, enum.VALUE_FIELD_NUMBER, index])
            for index, value in enumerate(enum.value)
        ]
        return self._entry(name, place, ("Value", "Number", "Description"), rows)

    def _entry(
        self, name: str, place: Place, head: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> Iterator[str]:
        yield f"### {name}"
        yield self._comments[place]
        if rows:
            yield "\n".join(map(_row, (head, ["---"] * len(head), *rows)))

    def _type(self, message: DescriptorProto, field: FieldDescriptorProto) -> str:
        for nested in message.nested_type:
            if nested.options.map_entry and field.type_name.endswith(f".{nested.name}"):
                return "map of " + " to ".join(self._type(nested, part) for part in nested.field)
        scalar = field.Type.Name(field.type).removeprefix("TYPE_").lower()
        plain = self._link(field.type_name) if field.type_name else scalar
        if field.proto3_optional:
            return f"optional {plain}"
        if field.HasField("oneof_index"):
            return f"{plain}, one of `{message.oneof_decl[field.oneof_index].name}`"
        return f"list of {plain}" if field.label == field.LABEL_REPEATED else plain

    def _link(self, full_name: str) -> str:
        if full_name.startswith(".google."):
            return f"`{full_name[1:]}`"
        (package,) = (package for package in PAGES if full_name.startswith(f".{package}."))
        name, page = full_name.removeprefix(f".{package}."), PAGES[package].name
        return f"[{name}]({page * (package != self._file.package)}#{name.replace('.', '').lower()})"


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def compiled() -> Sequence[FileDescriptorProto]:
    """The generated Python has no comments, so protoc is asked again."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "descriptors")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", "--include_source_info"]
        subprocess.run([*protoc, f"--descriptor_set_out={out}", *PROTOS.rglob("*.proto")], check=True)
        return sorted(FileDescriptorSet.FromString(out.read_bytes()).file, key=lambda file: file.name)


def text_of(package: str, files: Sequence[FileDescriptorProto]) -> str:
    page = PAGES[package]
    contents = []
    for file in files:
        name = Path(file.name).name
        services = "".join(f": `{service.name}`" for service in file.service)
        contents.append(f"- [{name}](#{name.replace('.', '')}){services}")
    blocks = [
        f"# {page.title}",
        f"The package `{package}`. `make docs` generates this page from `protos/`.\n{page.about}",
        "\n".join(contents),
        *(block for file in files for block in Section(file).blocks()),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def main(folder: Path) -> None:
    files = compiled()
    for package, page in PAGES.items():
        own = [file for file in files if file.package == package]
        (folder / page.name).write_text(text_of(package, own), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
