"""`tapete admin`: changes to a running system, and keys, migrations and backups, which need no server."""

import typer

from tapete_cli.admin.people import players, reports
from tapete_cli.admin.play import announcements, games, matches, tournaments
from tapete_cli.admin.system import access, launch_checks, retention, services, stores, upgrade

app = typer.Typer(help="Look after a running system, its keys and its stores.", no_args_is_help=True)
for command in (
    services.health,
    launch_checks.check,
    matches.tables,
    matches.table,
    matches.void,
    players.player,
    players.player_data,
    players.credit,
    players.debit,
    players.suspend,
    players.reinstate,
    reports.reports,
    reports.report,
    reports.close_report,
    players.reset_name,
    announcements.announce,
    announcements.announcements,
    announcements.withdraw_announcement,
    games.pause,
    games.resume,
    games.pools,
    games.set_pool,
    games.rebuild_leaderboards,
    services.parked,
    services.retry,
    services.changes,
    access.token,
    stores.migrate,
    stores.backup,
    stores.restore,
    stores.restored,
    retention.prune,
):
    app.command()(command)
app.add_typer(access.keys, name="keys")
app.add_typer(tournaments.app, name="tournament")
app.add_typer(upgrade.app, name="upgrade")
