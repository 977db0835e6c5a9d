"""`tapete admin`: keys, tokens and migrations, which need no server, and changes to a running one."""

import typer

from tapete_cli.admin import access, matches, stores

app = typer.Typer(help="Keys, tokens, migrations, and changes to a running system.", no_args_is_help=True)
app.add_typer(access.keys, name="keys")
app.command()(access.token)
app.command()(stores.migrate)
app.command()(matches.void)
