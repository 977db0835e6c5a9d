"""The settings of the web port and its pages."""

from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    Field,
    FilePath,
)

from tapete_runtime.config.colours import checked_background, checked_colour
from tapete_runtime.config.values import LISTED, Port, Section


def _checked_logo(file: Path) -> Path:
    if file.suffix.lower() not in (".svg", ".png", ".jpg", ".jpeg", ".webp") or file.stat().st_size > 2**20:
        raise ValueError("A logo is an SVG, PNG, JPEG or WebP file of up to 1 MiB")
    return file


class Web(Section):
    port: Port | None = None
    """The port for browsers: pages, the socket, Connect and gRPC-Web. By default, the gRPC port plus 100."""
    url: Annotated[str, Field(pattern="^(https?://.+)?$")] = ""
    """Where browsers reach the server, if that is through a gateway. Links to the console begin with it."""
    origins: Annotated[list[str], LISTED] = ["*"]
    """The origins whose pages may call. Calls carry tokens and never cookies, so any may by default."""
    name: Annotated[str, Field(min_length=1, max_length=40)] = "Tapete"
    """What the browser client is called."""
    logo: Annotated[FilePath, AfterValidator(_checked_logo)] | None = None
    """An SVG, PNG, JPEG or WebP file of up to 1 MiB, shown beside the name and as the tab's icon."""
    accent: Annotated[str, AfterValidator(checked_colour)] = "#e9b949"
    """The colour of the client's main buttons, in hex."""
    felt: Annotated[str, AfterValidator(checked_background)] = "#175a42"
    """The colour of its tables. It must be dark enough for white text."""
    sign_in_url: Annotated[str, Field(pattern="^(https?://.+)?$")] = ""
    """Your own sign-in page, which sends a player back to the client's `/#jwt=TOKEN`."""
