"""`tapete play` as a process, on a pseudo-terminal."""

import asyncio
import json
import os
import pty
import re
import socket
import stat
import sys
import termios
from contextlib import asynccontextmanager

import pytest
from typer.testing import CliRunner

from tapete_cli.device_secrets import device_secret
from tapete_cli.main import app
from tapete_commands.output import Failure
from testkit.harness import eventually, tapete
from tests.transports import each_store_and_transport

COMMAND = (sys.executable, "-m", "tapete_cli", "play")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    for name, value in {"HOME": "", "XDG_CONFIG_HOME": "config", "TMPDIR": "tmp"}.items():
        monkeypatch.setenv(name, str(tmp_path / value))


@asynccontextmanager
async def on_a_terminal(*arguments):
    """Gives the process, a function for all that it has written, and one to type with."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    process = await asyncio.create_subprocess_exec(
        *COMMAND, *arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    written, loop = bytearray(), asyncio.get_running_loop()
    loop.add_reader(ours, lambda: written.extend(os.read(ours, 65536)))
    try:
        yield (
            process,
            lambda: re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", written.decode(errors="replace")),
            lambda typed: os.write(ours, typed),
        )
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)


async def test_one_command_seats_a_newcomer_and_leaves_nothing_behind(tmp_path):
    async with on_a_terminal("hearts") as (process, written, type_in):
        await eventually(lambda: "Choose three cards to pass to Bot" in written(), 60)
        assert re.search(r"Your turn  1:[0-3]\d", written())  # three times the usual 30 seconds
        type_in(b"q")
        await eventually(lambda: "Leave the table for good?" in written())
        type_in(b"y")
        assert await process.wait() == 0
        assert not re.search("Traceback|warning|level", written())
    assert [path.name for path in tmp_path.rglob("*")] == ["tmp"]


@each_store_and_transport
async def test_at_a_server_a_stopped_client_keeps_its_player_and_seat(store):
    async with tapete(store) as system:
        address = system.client().addresses.lobby
        async with on_a_terminal("solitaire", "--address", address) as (process, written, _):
            await eventually(lambda: "0 of 52" in written(), 60)
            process.terminate()
            await process.wait()
        client = system.client()
        await client.sign_in_guest(device_secret(address))
        assert [ticket.game for ticket in await client.tickets()] == ["solitaire"]


async def test_a_host_and_a_guest_meet_by_the_code_as_it_is_typed(sqlite_store, tmp_path, monkeypatch):
    async with tapete(sqlite_store) as system:
        at = ("chinchon", "--address", system.client().addresses.lobby, "--stake", "100")
        async with on_a_terminal(*at, "--private", "--seats", "3") as (_, host, _):
            code = (await eventually(lambda: re.search(r"code is (\w{6})\.", host()), 60))[1]
            monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "guest"))
            for _ in range(2):  # the first is killed, and leaves its ticket behind
                async with on_a_terminal(*at, "--code", f"{code[:3]}-{code[3:]}".lower()) as (_, guest, _):
                    await eventually(lambda guest=guest: "Players here: 2 of 3." in guest(), 60)


async def test_an_unreachable_server():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        async with on_a_terminal("brisca", "--address", address) as (process, written, _):
            assert await process.wait() == 1
            await eventually(
                lambda: f"tapete: Tapete does not answer at {address}. Is it running?" in written()
            )


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["briska"], "There is no game called briska. Did you mean brisca?"),
        (["brisca"], "This needs a terminal."),
        (["brisca", "--stake", "100"], "Bots play for no coins."),
        (["brisca", "--private"], "A private table needs a server."),
        (["brisca", "--address", "127.0.0.1:1", "--stake", "100", "--code", " "], "--code is empty."),
        (["brisca", "--code", "K7M2QX", "--seats", "2"], "The table's host chooses its size."),
        (["brisca", "--address", "127.0.0.1:1", "--code", "K7M2QX", "--private"], "Choose one of"),
    ],
)
def test_what_cannot_be_played_gets_a_sentence(arguments, sentence):
    failure = CliRunner().invoke(app, ["play", *arguments]).exception
    assert (str(failure)[: len(sentence)], failure.exit_code) == (sentence, 2)


def test_each_server_has_a_secret_of_its_own_that_only_the_user_can_read(tmp_path):
    assert device_secret("one:1") == device_secret("one:1") != device_secret("../two:2")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [(path.parent.name, stat.S_IMODE(path.stat().st_mode)) for path in files] == [
        ("devices", 0o600)
    ] * 2
    assert [json.loads(path.read_text())["version"] for path in files] == [1, 1]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "damaged"),
        (b"\xff", "damaged"),
        (b"[]", "damaged"),
        (b'{"version": 1, "device_secret": 5}', "damaged"),
        (b'{"version": 2}', "another version"),
    ],
)
def test_a_secret_that_cannot_be_read_is_left_alone(tmp_path, content, why):
    device_secret("one:1")
    (path,) = tmp_path.rglob("*.json")
    path.write_bytes(content)
    with pytest.raises(Failure, match=why):
        device_secret("one:1")
    assert path.read_bytes() == content
