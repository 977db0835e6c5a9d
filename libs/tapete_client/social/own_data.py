"""`client.own_data`."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import TextIO

from tapete.v1.own_data_pb2 import DownloadOwnDataRequest
from tapete.v1.own_data_pb2_grpc import OwnDataServiceStub
from tapete_client.connection import Connection


class OwnData:
    """All that the server keeps about a player, as one JSON document. Only an operator names one, and says why."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = OwnDataServiceStub(connection.channel("lobby"))

    async def pieces(self, player_id: str = "", why: str = "") -> AsyncIterator[str]:
        """If it raises, discard what it gave."""
        request = DownloadOwnDataRequest(player_id=player_id, why=why)
        async with aclosing(self._connection.once(self.stub.DownloadOwnData, request)) as responses:
            async for response in responses:
                yield response.text

    async def save(self, file: Path | str, player_id: str = "", why: str = "") -> None:
        """The file appears only once it is whole, and only its owner can read it."""
        with _written_whole(Path(file)) as draft:
            async for piece in self.pieces(player_id, why):
                draft.write(piece)


@contextmanager
def _written_whole(file: Path) -> Iterator[TextIO]:
    descriptor, name = mkstemp(dir=file.parent, suffix=".partial")
    try:
        with open(descriptor, "w", encoding="utf-8") as draft:
            yield draft
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
