"""What is not HTTP is refused and its connection closed, with no error inside the server."""

import asyncio
import contextlib

import pytest

from testkit.harness import tapete

CALL = b" /tapete.v1.WalletService/GetBalance HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\n"
CHUNKED = b"transfer-encoding: chunked\r\n\r\n"
NO_CHUNK = b"not a length\r\n"


@pytest.fixture
async def connection(sqlite_store):
    async with tapete(sqlite_store, services=["wallet"]) as system:
        reader, writer = await asyncio.open_connection("127.0.0.1", system.server.web_port)
        with contextlib.closing(writer):
            yield reader, writer


@pytest.mark.parametrize(
    "sent",
    [
        b"hello\r\n\r\n",
        *(verb + CALL + CHUNKED + NO_CHUNK for verb in (b"POST", b"GET", b"HEAD", b"OPTIONS", b"CONNECT")),
    ],
)
async def test_it_gets_status_400(connection, caplog, sent):
    reader, writer = connection
    writer.write(sent)
    assert (await reader.read()).startswith(b"HTTP/1.1 400 Bad Request\r\n")
    assert not [record for record in caplog.records if record.exc_info]


@pytest.mark.parametrize("verb", [b"GET", b"HEAD", b"PUT"])
async def test_a_body_that_breaks_after_its_answer_gets_no_second_one(connection, caplog, verb):
    reader, writer = connection
    writer.write(verb + CALL + CHUNKED)
    assert (await reader.readline()).startswith(b"HTTP/1.1 4")
    writer.write(NO_CHUNK)
    assert b"HTTP/1.1" not in await reader.read()
    assert not [record for record in caplog.records if record.exc_info]
