"""Commands about the staff's named tokens, and their links to the console."""

import secrets
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from tapete_cli.admin.formatting import Most, first_of, print_listing
from tapete_cli.admin.operator_command import Why, as_operator
from tapete_cli.admin.system.access import Hours, Name, token_for
from tapete_cli.options import (
    SOCKET_SCHEMES,
    Address,
    Config,
    Data,
    connected,
    run,
    settings_from,
    with_address,
)
from tapete_commands.output import Failure, Json, say, warn
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete.v1.staff_pb2 import AddStaffTokenResponse, StaffToken
    from tapete_client import Client
    from tapete_runtime.config.settings import Settings

app = typer.Typer(help="Named tokens, which can be listed and revoked one by one.", no_args_is_help=True)


class NamedRole(StrEnum):
    OPERATOR = "operator"
    SUPPORT = "support"
    BACK_END = "back-end"
    AUDITOR = "auditor"


class ConsoleRole(StrEnum):
    OPERATOR = "operator"
    SUPPORT = "support"


@app.command()
def add(
    role: Annotated[NamedRole, typer.Argument(case_sensitive=False)],
    why: Why,
    name: Name = None,
    hours: Hours = 24 * 30,
    address: Address = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print a new named token. It needs the key file, and is shown only this once."""
    settings = settings_from(config, address=address, data=data)
    token, added = _added(settings, role.replace("-", "_"), name, hours, why, as_link=False)
    warn(f"Token {added.token.id} is for {added.token.name}, until {moment(added.token.expires_ms)}.")
    say(token)


def console(
    role: Annotated[ConsoleRole, typer.Option(case_sensitive=False)] = ConsoleRole.OPERATOR,
    name: Name = None,
    hours: Hours = 12,
    url: Annotated[
        str, typer.Option(help="Where browsers reach the server. By default, the setting web.url.")
    ] = "",
    why: Why = "To use the console",
    address: Address = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print a link that signs in to the console once. It needs the key file."""
    settings = settings_from(config, address=address, data=data)
    if (url := url.strip() or settings.web.url) and not url.startswith(("http://", "https://")):
        raise Failure("--url begins with https:// or http://.", 2)
    _, added = _added(settings, role, name, hours, why, as_link=True)
    until = moment(added.token.link_expires_ms)
    warn(f"This link signs {added.token.name} in as {role}. It works once, until {until}.")
    site = (url or _own_site(settings, added.web_port)).rstrip("/").removesuffix("/console")
    say(f"{site}/console/#code={added.link_code}")


@app.command("list")
@as_operator
async def list_tokens(client: "Client", most: Most = 200, as_json: Json = False) -> None:
    """List the named tokens that have not expired. It shows no secret."""
    print_listing(
        await first_of(client.staff.tokens(), most),
        as_json,
        ["Token", "Name", "Role", "State", "Expires", "Added by", "Why"],
        lambda each: (
            each.id,
            each.name,
            each.role,
            _state(each),
            moment(each.expires_ms),
            each.added_by,
            each.why,
        ),
    )


@app.command()
@as_operator
async def revoke(client: "Client", token: str, why: Why) -> None:
    """End one named token, by its id. Every replica refuses it within seconds."""
    await client.staff.revoke(token, why)
    say(f"Token {token} is revoked.")


def _added(
    settings: "Settings", role: str, name: str | None, hours: float, why: str, *, as_link: bool
) -> "tuple[str, AddStaffTokenResponse]":
    from tapete.v1.staff_pb2 import AddStaffTokenRequest

    token = token_for(settings, role, name, hours, token_id=secrets.token_hex(8))

    async def put_on_the_list() -> "AddStaffTokenResponse":
        async with connected(settings, "operator") as client:
            request = AddStaffTokenRequest(token=token, why=why.strip(), as_link=as_link)
            return await client.call(client.staff.stub.AddStaffToken, request)

    return token, run(put_on_the_list())


def _own_site(settings: "Settings", web_port: int) -> str:
    """The lobby's web port, on the host by which this command reached it."""
    address = with_address(settings).address_of("lobby").split(",")[0].strip()
    if address.startswith(SOCKET_SCHEMES):
        return "http" + address.removeprefix("ws")
    host = urlsplit(f"//{address}").netloc.rpartition(":")[0]
    return f"{'https' if settings.tls.certificate else 'http'}://{host}:{web_port}"


def _state(token: "StaffToken") -> str:
    return "revoked" if token.revoked_ms else "link not used" if token.link_expires_ms else "good"
