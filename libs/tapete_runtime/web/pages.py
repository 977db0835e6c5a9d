"""Serving the client and the console, built from `apps/web`, with the operator's name, logo and colours."""

import gzip
import hashlib
import html
import mimetypes
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from starlette.responses import Response

from tapete_runtime.config.colours import text_colour_on
from tapete_runtime.config.web import Web

BUILT = Path(__file__).with_name("built")
_CLIENT, _CONSOLE = "/index.html", "/console/index.html"
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",  # an invitation's code is in its URL
    "vary": "accept-encoding",
}
_NOT_BUILT = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Tapete</title>
<h1>The server is up, but its pages were not built</h1>
<p>Install Node.js 20.19 or later. Then run <code>make run</code> again, or build and install the wheel again.</p>
"""


class _File:
    def __init__(self, name: str, content: bytes) -> None:
        self._content = content
        self._type = mimetypes.guess_type(name)[0]
        is_named_for_content = name.startswith("/assets/")
        self._headers = _HEADERS | {
            "cache-control": "public, max-age=31536000, immutable" if is_named_for_content else "no-cache",
            "etag": f'W/"{hashlib.sha256(content).hexdigest()[:20]}"',
        }

    @cached_property
    def _packed(self) -> bytes:
        return gzip.compress(self._content, 6)

    def response(self, asked: Mapping[str, str]) -> Response:
        if asked.get("if-none-match") == self._headers["etag"]:
            return Response(status_code=304, headers=self._headers)
        if "gzip" in asked.get("accept-encoding", ""):
            return Response(self._packed, 200, self._headers | {"content-encoding": "gzip"}, self._type)
        return Response(self._content, 200, self._headers, self._type)


def _branded(page: str, web: Web) -> str:
    page = page.replace('"sign-in-url" content=""', f'"sign-in-url" content="{html.escape(web.sign_in_url)}"')
    return page.replace("<title>Tapete</title>", f"<title>{html.escape(web.name)}</title>")


class Pages:
    """All are read once, so no request names a file on disk."""

    def __init__(self, web: Web) -> None:
        found = {
            f"/{path.relative_to(BUILT).as_posix()}": path for path in BUILT.rglob("*") if path.is_file()
        }
        self._files = {name: _File(name, path.read_bytes()) for name, path in found.items()}
        for name in (_CLIENT, _CONSOLE):
            page = found[name].read_text("utf-8") if name in found else _NOT_BUILT
            self._files[name] = _File(name, _branded(page, web).encode())
        colours = f":root{{--accent:{web.accent};--on-accent:{text_colour_on(web.accent)};--felt:{web.felt}}}"
        self._files["/brand/colours.css"] = _File("colours.css", colours.encode())
        if logo := web.logo or found.get("/logo.svg"):
            self._files["/brand/logo"] = _File(logo.name, logo.read_bytes())

    def response(self, path: str, headers: Mapping[str, str]) -> Response:
        """Each screen has a URL of its own, and is the client's one page or the console's."""
        page = _CONSOLE if f"{path}/".startswith("/console/") else _CLIENT
        file = self._files.get(path, None if "." in path else self._files[page])
        return (
            file.response(headers)
            if file
            else Response("There is no such file.\n", 404, _HEADERS, "text/plain")
        )
