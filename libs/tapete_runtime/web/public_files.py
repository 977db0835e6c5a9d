"""Serving the files that a service makes for anyone, such as the public log's."""

from collections.abc import Mapping

from starlette.responses import PlainTextResponse, Response

from tapete_rpc.errors import TapeteError
from tapete_runtime.service import FileSource

_HEADERS = {"x-content-type-options": "nosniff", "cache-control": "no-store"}


async def public_file(sources: Mapping[str, FileSource], path: str) -> Response | None:
    """None if the path is no service's."""
    for prefix, source in sources.items():
        if path.startswith(prefix):
            try:
                file = await source(path.removeprefix(prefix))
            except TapeteError as error:
                return PlainTextResponse(f"{error.sentence}\n", 503, _HEADERS | {"retry-after": "1"})
            if file is None:
                return PlainTextResponse("There is no such file.\n", 404, _HEADERS)
            kept = {"cache-control": f"public, max-age={file.cache_seconds}"} if file.cache_seconds else {}
            return Response(file.content, 200, _HEADERS | kept, file.content_type)
    return None
